// One search box for words, keys and numbers as they are printed.
(dp => {
  "use strict";
  const { h } = dp;
  const dialog = document.querySelector(".finder");
  const field = dialog.querySelector("input");
  const status = dialog.querySelector(".finder-status");
  const results = dialog.querySelector(".finder-results");
  const hint = "Type a number from a paper to see what it is, or search the text, the keys and the code.";

  const fold = text => text.toLowerCase().replace(/[−–‑]/g, "-").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const bare = printed => fold(printed).replace(/[,\s]|^\+/g, "").replace(/^(-?)\./, "$10.");

  // findNumber returns the keys that print as the query, or would at its
  // precision: first those that a sentence prints so, then those of tables and figures.
  const findNumber = (data, query) => {
    const wanted = bare(query);
    const [, digits, decimals = "", percent] = /^(-?\d+(?:\.(\d+))?)(%?)$/.exec(wanted) ?? [];
    if (!digits) return [];
    const ranks = new Map();
    const offer = (key, rank) => ranks.set(key, Math.min(rank, ranks.get(key) ?? rank));
    // A reader may leave out a sign or a percent sign.
    const distance = printed => {
      const text = bare(printed);
      return text === wanted ? 0 : [text.replace(/^-/, ""), text.replace(/%$/, "")].includes(wanted) ? 2 : -1;
    };
    for (const passage of data.passages) {
      for (const { Key, Start, End } of passage.Values ?? []) {
        const away = distance(dp.slice(passage, Start, End));
        if (away >= 0) offer(Key, away);
      }
    }
    const target = Number(digits), half = 0.5 * 10 ** -decimals.length, scale = percent ? 100 : 1;
    const textOf = dp.field("text");
    const near = x => Math.abs(Math.abs(x) - Math.abs(target)) <= half;
    for (const item of dp.catalogue(data)) {
      const { value } = item;
      if (!near(value) && !near(100 * value)) continue;
      const unquoted = data.quotedIn.has(item.key) ? 0 : 10;
      const away = distance(textOf(item.line));
      if (away >= 0) offer(item.key, 1 + away + unquoted);
      else if ((decimals || percent) && Math.abs(value * scale - target) <= half) offer(item.key, 4 + unquoted);
    }
    return [...ranks.keys()].sort((a, b) => ranks.get(a) - ranks.get(b));
  };

  const findKeys = (data, query, terms) => {
    const exact = [], quoted = [], others = [];
    for (const { key, words } of dp.catalogue(data)) {
      if (!terms.every(term => words.includes(term))) continue;
      (key === query ? exact : data.quotedIn.has(key) ? quoted : others).push(key);
    }
    return exact.concat(quoted, others);
  };

  const findPassages = (data, terms) => {
    const phrase = terms.join(" ");
    const rank = p => (p.folded.includes(phrase) ? 0 : 2) + (p.Kind === "heading" ? 0 : 1);
    const titles = Object.entries(data.titles).map(([Page, Text]) => ({ Page, Text, Kind: "heading", title: "Page" }));
    return titles.concat(data.passages)
      .filter(p => terms.every(term => (p.folded ??= fold(p.Text)).includes(term)))
      .sort((a, b) => rank(a) - rank(b));
  };

  const findFunctions = (data, terms) =>
    Object.entries(data.source).flatMap(([file, { functions }]) =>
      functions.filter(f => terms.every(term => f.name.toLowerCase().includes(term))).map(f => ({ file, ...f })),
    );

  // highlighted marks the terms in a passage, and starts near the first of them.
  const highlighted = (passage, terms) => {
    const text = passage.Text;
    if (passage.folded.length !== text.length) return text;
    const pattern = new RegExp(terms.map(term => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
    const lead = passage.folded.search(pattern) - 80;
    let done = lead > 40 ? text.lastIndexOf(" ", lead) + 1 : 0;
    const parts = [done > 0 && "… "];
    for (const { 0: match, index } of passage.folded.matchAll(pattern)) {
      parts.push(text.slice(done, index), h("mark", null, text.slice(index, (done = index + match.length))));
    }
    return [parts, text.slice(done)];
  };

  const group = (title, items, draw, first) =>
    items.length > 0 && h("section", null, h("h2", null, title, " ", h("span", null, dp.grouped(items.length))), dp.growingList("ul.rows", items, draw, first));

  const search = async () => {
    const query = field.value.trim().replace(/^\{\{\s*|\s*\}\}$/g, "");
    const terms = fold(query).split(/\s+/).filter(Boolean);
    if (!terms.length) {
      status.textContent = hint;
      return results.replaceChildren();
    }
    if (!dp.loaded) {
      status.textContent = "Loading…";
      return dp.data().then(search, error => (status.textContent = error.message));
    }
    const data = dp.loaded;
    const valueRow = key => {
      const passage = data.quotedIn.get(key)?.[0];
      return dp.entryRow(data.entry(key), passage && h("small.clipped", null, `${passage.title}: `, dp.marked(passage, key)));
    };
    const functionRow = f => h("li.row", null, h("a", { href: dp.sourceHref(f.file, f.line) }, h("span", null, f.name, h("code", null, `${f.file}:${f.line}`))));
    const numbers = findNumber(data, query), keys = findKeys(data, query, terms);
    const passages = findPassages(data, terms), functions = findFunctions(data, terms);
    const named = [group("Text", passages, p => dp.passageRow(p, highlighted(p, terms)), 5), group("Keys", keys, valueRow, 5)];
    if (keys[0] === query) named.reverse();
    const groups = [group("Values that round to " + query, numbers, valueRow, 8), ...named, group("Code", functions, functionRow, 4)];
    const total = numbers.length + keys.length + passages.length + functions.length;
    status.textContent = total ? dp.count(total, "result") : "Nothing found.";
    results.replaceChildren(...groups.filter(Boolean));
    results.scrollTop = 0;
  };

  dp.actions.search = () => {
    if (!dialog.open) dialog.showModal();
    field.focus();
    field.select();
    search();
    // The keys are listed while the reader starts to type.
    requestAnimationFrame(() => setTimeout(() => dp.data().then(dp.catalogue, () => {})));
  };
  dp.actions["close-search"] = () => dialog.close();
  field.addEventListener("input", search);

  // This runs before the panel's own listener, so the panel opens on a page that is no longer inert.
  dialog.addEventListener("click", event => {
    const link = event.target.closest("a");
    if (event.target !== dialog && !(link && dp.isPlainClick(event))) return;
    dialog.close();
    if (!link?.dataset.entry) return;
    event.preventDefault();
    const { activeElement } = document;
    dp.open(link.dataset.entry, activeElement === document.body || dialog.contains(activeElement) ? null : activeElement);
  });

  dialog.addEventListener("keydown", event => {
    const stops = [field, ...results.querySelectorAll("a, button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
    else if (event.key === "Enter" && event.target === field && !event.isComposing) stops[1]?.click();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  });

  document.addEventListener("keydown", event => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, select")) return;
    event.preventDefault();
    dp.actions.search();
  });
})(window.driftpress);
