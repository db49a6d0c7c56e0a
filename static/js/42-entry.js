// What the panel says about an entry of the ledger, or about a line of source.
(dp => {
  "use strict";
  const { h } = dp;
  const kinds = { param: "Parameter", file: "Input file", step: "Intermediate step" };

  const section = (title, aside, ...content) => h("section", null, h("div.sheet-heading", null, h("h3", null, title), aside), content);
  const fact = (name, ...value) => [h("dt", null, name), h("dd", null, value)];
  const entries = (data, keys, first) => dp.growingList("ul.rows", keys.filter(key => data.lines.has(key)), key => dp.entryRow(data.entry(key)), first);
  const sourceLink = ({ file, line }) => h("a.where", { href: dp.sourceHref(file, line), title: file }, `${file.split("/").pop()}:${line}`);

  // excerpt shows lines of a file, which driftpress has already highlighted and escaped.
  const excerpt = (file, first, last, marked) => {
    const lines = file.lines.slice(first - 1, last);
    const tabs = line => /^\t*/.exec(line)[0].length;
    const indent = Math.min(...lines.filter(Boolean).map(tabs));
    const list = h("ol.code", { start: first, style: `counter-reset: line ${first - 1}` });
    lines.forEach((line, i) => {
      const item = h(first + i === marked ? "li.marked" : "li");
      item.innerHTML = line.slice(indent);
      item.style.setProperty("--depth", tabs(line) - indent);
      list.append(item);
    });
    for (const link of list.querySelectorAll("a")) {
      link.setAttribute("href", dp.href(...link.getAttribute("href").split("#")));
    }
    return list;
  };

  const callingLine = (data, at, title) => {
    const file = data.source[at.file];
    if (!file) return null;
    const around = file.functions.find(f => f.line <= at.line && at.line <= f.last);
    let first = Math.max(around?.line ?? 1, at.line - 2), last = Math.min(around?.last ?? file.lines.length, at.line + 2);
    while (first < at.line && !file.lines[first - 1]) first++;
    while (last > at.line && !file.lines[last - 1]) last--;
    return section(title, sourceLink(at), excerpt(file, first, last, at.line));
  };

  // docComment reflows a function's comment, whose lines are longer than the panel's. Indented lines stay as they are.
  const docComment = (file, span) => {
    const comment = h("div");
    comment.innerHTML = file.lines.slice(span.first - 1, span.line - 1).join("\n");
    const paragraphs = comment.textContent.replace(/^\/\/ ?/gm, "").split(/\n{2,}/).filter(Boolean);
    return paragraphs.map(text => h(/^\s/m.test(text) ? "p.comment.verbatim" : "p.comment", null, text.replace(/^\t/gm, "")));
  };

  const computingFunction = (data, { name, source }) => {
    const title = ["Computed by ", h("code", null, name.split("/").pop())];
    const file = data.source[source?.file];
    const span = file?.functions.find(f => f.line <= source.line && source.line <= f.last);
    if (!span) return section(title, source && sourceLink(source), !source && h("p.muted", null, "This function belongs to another module."));
    const short = span.line + 11;
    const isLong = span.last > short + 3;
    const code = excerpt(file, span.line, isLong ? short : span.last, span.line);
    const click = event => {
      code.replaceWith(excerpt(file, span.line, span.last, span.line));
      event.target.closest("section").querySelector("a").focus({ preventScroll: true });
      event.target.remove();
    };
    return section(title, sourceLink(source), docComment(file, span), code, isLong && h("button.link.more", { type: "button", click }, `Show ${span.last - short} more lines`));
  };

  // foundations returns the files and parameters among an entry's ancestors.
  const foundations = (data, entry) => {
    const ancestors = new Set(entry.inputs);
    for (const key of ancestors) for (const input of data.entry(key)?.inputs ?? []) ancestors.add(input);
    const ofKind = kind => [...ancestors].filter(key => data.entry(key)?.kind === kind).sort();
    return { files: ofKind("file"), parameters: ofKind("param") };
  };

  const restsOn = (data, entry) => {
    const { files, parameters } = foundations(data, entry);
    const direct = new Set(entry.inputs);
    if ([...files, ...parameters].every(key => direct.has(key))) return null;
    const chip = key => {
      const input = data.entry(key);
      const name = key.slice(key.indexOf(".") + 1);
      const link = dp.entryLink(input, name, input.kind === "param" && [" = ", h("b", null, input.text)]);
      link.title = input.label;
      return h(input.default === undefined ? "li" : "li.changed", null, link);
    };
    const counts = [files.length && dp.count(files.length, "file"), parameters.length && dp.count(parameters.length, "parameter")];
    return section(
      "Rests on " + counts.filter(Boolean).join(" and "), null,
      [files, parameters].map(keys => keys.length > 0 && dp.growingList("ul.chips", keys, chip, 20)),
    );
  };

  // claimsOf returns the distinct words that manuscripts tie to a key.
  const claimsOf = (passages, key) => [
    ...new Set(passages.flatMap(p => (p.Claims ?? []).filter(m => m.Key === key).map(m => dp.slice(p, m.Start, m.End)))),
  ];

  const headline = (entry, claims, opener) => {
    if (claims.length) {
      const holds = entry.value === true;
      const clicked = opener?.dataset.claim === entry.key && claims.find(words => opener.textContent.startsWith(words));
      return [
        h("blockquote", null, `“${clicked || claims[0]}”`),
        h(holds ? "p.outcome.good" : "p.outcome.bad", null, holds ? "✓ The claim holds" : "✗ The claim does not hold"),
      ];
    }
    if (entry.text === undefined) return null;
    // The page may print the value in a format of its own.
    const printed = opener?.dataset.key === entry.key && opener.dataset.format ? opener.textContent : entry.text;
    return h(typeof entry.value === "string" ? "p.printed.words" : "p.printed", null, printed);
  };

  const facts = entry => {
    const copy = h("button.link", { type: "button", click: () => dp.copy(dp.reference(entry), copy) }, "Copy reference");
    const isWeb = /^https?:\/\//.test(entry.url ?? "");
    return h(
      "dl.facts", null,
      typeof entry.value === "number" && fact("Unrounded", h("code.unrounded", null, String(entry.value))),
      entry.value === null && entry.kind !== "step" && fact("Undefined", entry.reason ?? "No reason was recorded."),
      entry.default !== undefined && fact("Changed", `This build changed it from ${entry.default}.`),
      entry.sha256 && fact("SHA-256", h("code", null, entry.sha256)),
      entry.note && fact("Note", h("span.caveat", null, entry.note)),
      entry.rows && fact("Rows", dp.grouped(entry.rows)),
      entry.bytes && fact("Size", dp.count(entry.bytes, "byte")),
      entry.url && fact("Address", isWeb ? h("a", { href: entry.url }, entry.url) : entry.url),
      fact("Key", h("code.key", null, entry.key), " ", entry.text !== undefined && copy),
    );
  };

  dp.reference = entry => (entry.text === undefined ? entry.key : `{{ ${entry.key} }}`);

  const describeEntry = (data, key, opener) => {
    const entry = data.entry(key);
    if (!entry) return { kind: "", content: [h("h2", null, "No such value"), h("p", null, "This site has no key ", h("code", null, key), ".")] };
    const passages = data.quotedIn.get(key) ?? [];
    const claims = claimsOf(passages, key);
    const isTest = claims.length > 0 || (typeof entry.value === "boolean" && !entry.kind);
    const inputs = entry.inputs.length > 0 && section(isTest ? "Tested on" : "Computed from", null, entries(data, entry.inputs, 6));
    const code = [
      callingLine(data, entry.source, { param: "Declared at", file: "Read at" }[entry.kind] ?? "Asked for at"),
      entry.function && computingFunction(data, entry.function),
    ];
    const content = [
      h("h2", null, entry.label || key),
      headline(entry, claims, opener),
      entry.definition && h("p.definition", null, entry.definition),
      facts(entry),
      isTest ? [inputs, code] : [code, inputs],
      restsOn(data, entry),
      passages.length > 0 &&
        section("Quoted in " + dp.count(passages.length, "place"), null, dp.growingList("ul.rows", passages, p => dp.passageRow(p, dp.marked(p, key)), 5)),
    ];
    return { kind: claims.length ? "Claim" : (kinds[entry.kind] ?? (isTest ? "Test" : "Value")), content: content.flat(2).filter(Boolean) };
  };

  const describeLine = (data, place) => {
    const [, file, line] = /^(.*):(\d+)$/.exec(place) ?? [];
    const at = { file, line: Number(line) };
    const keys = dp.keysWhere(data, `"source":${JSON.stringify(at)}`);
    const content = [
      h("h2", null, `This line makes ${dp.count(keys.length, "value")}`),
      callingLine(data, at, "The line"),
      section("Its values", null, entries(data, keys, 40)),
    ];
    return { kind: "Line of source", content: content.filter(Boolean) };
  };

  dp.describe = (data, anchor, opener) =>
    anchor.startsWith("line=") ? describeLine(data, anchor.slice("line=".length)) : describeEntry(data, anchor.slice("key=".length), opener);
})(window.driftpress);
