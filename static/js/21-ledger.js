// Reads the ledger from the table that site/internal/compact describes. An entry
// is put together only when it is asked for, so no ledger holds up the page.
(dp => {
  "use strict";
  const [STEM, KEY, VALUE, TEXT, LABEL, TAIL, INPUTS, IMAGE] = "\x01\x02\x03\x04\x05\x06\x07\x08";
  const marks = /[\x01-\x08]/g;

  const unquoted = json => (json.includes("\\") ? JSON.parse(json) : json.slice(1, -1));
  const fieldsOf = line => JSON.parse(line.slice(line.indexOf('":{"value":') + 2, line.lastIndexOf("}") + 1));

  const readTable = table => {
    const [forms, numbers, ...columns] = table.split("\0").map(column => column.slice(0, -1).split("\n"));
    for (const column of [numbers, ...columns]) {
      for (let i = 1; i < column.length; i++) column[i] ||= column[i - 1];
    }
    const cell = (mark, i) => columns[mark.charCodeAt(0) - 1][i];
    const line = (i, nextImage = () => "") => forms[numbers[i]].replace(marks, mark => (mark === IMAGE ? nextImage() : cell(mark, i)));
    return { forms, numbers, cell, line };
  };

  // wholeResults returns the text of results.json.
  dp.wholeResults = (table, images) => {
    const { numbers, line } = readTable(table);
    const pictures = images.split("\n");
    return numbers.map((_, i) => line(i, () => pictures.shift())).join("\n");
  };

  dp.readLedger = async table => {
    const { forms, numbers, cell, line } = readTable(table);
    const { analysis, methods, glossary = {}, sources } = JSON.parse(line(0) + '"values":0}');

    // rows holds the line of each key. The head takes two lines, and the end two.
    const rows = new Map();
    for (let i = 2; i < numbers.length - 2; i++) {
      rows.set(unquoted(cell(STEM, i) + cell(KEY, i)), i);
      if (i % 20_000 === 0) await new Promise(resume => setTimeout(resume));
    }

    const withMethod = fields => ({ ...methods[fields.method], ...fields });
    const entry = dp.once(key => (rows.has(key) ? { key, ...withMethod(fieldsOf(line(rows.get(key)))) } : undefined));

    // A shape is what the entries of one form have in common: their kind, their lines of source and so on.
    const standIn = mark => ({ [VALUE]: "0", [TEXT]: "", [INPUTS]: "", [IMAGE]: "" })[mark] ?? '"';
    const shapeOf = dp.once(number => withMethod(fieldsOf(forms[number].replace(marks, standIn))));

    const keysWhere = test => {
      const passes = dp.once(number => test(shapeOf(number)));
      return [...rows.keys()].filter(key => passes(numbers[rows.get(key)]));
    };

    // catalogue lists each key with its number, its printed text and the folded words by which it can be found.
    const catalogue = dp.once(() => {
      const head = dp.once(json => dp.fold(unquoted(json + '"'))), tail = dp.once(json => dp.fold(unquoted('"' + json)));
      const file = dp.once(({ url, sha256, columns = [] }) => dp.fold([url?.split("/").pop(), sha256, ...columns].filter(Boolean).join(" ")));
      return Array.from(rows, ([key, i]) => {
        const shape = shapeOf(numbers[i]), isNumber = typeof shape.value === "number";
        const words = `${key.toLowerCase()} ${head(cell(LABEL, i))}${tail(cell(TAIL, i))} ${file(shape)}`;
        return { key, shape, words, text: isNumber ? unquoted(`"${cell(TEXT, i)}"`) : shape.text, value: isNumber ? Number(cell(VALUE, i)) : NaN };
      });
    });

    // The inputs of a script's value are all that it could have read, and not the steps that led to it.
    const fromScripts = analysis === "scripts";
    return { entry, keysWhere, catalogue, fromScripts, glossary: new Map(Object.entries(glossary)), checksums: sources ?? {} };
  };
})(window.driftpress);
