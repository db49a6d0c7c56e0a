// The code in the panel: the analysis's own line, the shared line behind it, a script's statements, and the function.
(dp => {
  "use strict";
  const { h, section } = dp;
  const sourceLink = ({ file, line }) => h("a.where", { href: dp.sourceHref(file, line), title: file }, `${file.split("/").pop()}:${line}`);

  // breakable lets a line of code wrap after a bracket or a comma, rather than within a name.
  const breakable = line => line.replace(/(<[^>]*>|&[^;]*;)|[(,{](?![)}])/g, (match, markup) => markup ?? match + "<wbr>");
  dp.onShow(page => {
    const listing = page.querySelector(".listing .code");
    if (!listing) return;
    if (listing.clientWidth < 700) listing.innerHTML = breakable(listing.innerHTML);
    // A long line hangs under its own start.
    for (const line of listing.children) {
      const [, tabs, spaces] = /^(\t*)( *)/.exec(line.textContent);
      line.style.setProperty("--indent", `(${tabs.length} * var(--tab) + ${spaces.length})`);
    }
  });

  // excerpt shows lines of a file, which driftpress has already highlighted and escaped.
  const excerpt = (file, first, last, marked) => {
    const lines = file.lines.slice(first - 1, last);
    const blanks = line => /^[\t ]*/.exec(line)[0];
    const indent = Math.min(...lines.filter(Boolean).map(line => blanks(line).length));
    const list = h("ol.code", { start: first, style: `counter-reset: line ${first - 1}` });
    lines.forEach((line, i) => {
      const item = h(first + i === marked ? "li.marked" : "li");
      const depth = blanks(line).slice(indent).replaceAll("\t", "  ").length;
      // A long line hangs under its own start.
      item.innerHTML = breakable(line.trimStart());
      item.style.setProperty("--depth", depth);
      list.append(item);
    });
    for (const link of list.querySelectorAll("a")) {
      link.setAttribute("href", dp.href(...link.getAttribute("href").split("#")));
    }
    return list;
  };

  const functionAt = (data, at) => data.source[at?.file]?.functions?.find(f => f.line <= at.line && at.line <= f.last);

  // lineInContext shows a line with its neighbours.
  const lineInContext = (data, at, title, reach = 1) => {
    const file = data.source[at?.file];
    if (!file) return null;
    const around = functionAt(data, at);
    let first = Math.max(around?.line ?? 1, at.line - reach), last = Math.min(around?.last ?? file.lines.length, at.line + reach);
    // A call that goes on over several lines is shown to its end.
    const depth = line => file.lines[line - 1]?.search(/\S/);
    const goesOn = () => (last === at.line || depth(last) > depth(at.line)) && depth(last + 1) > depth(at.line);
    while (last < at.line + 8 && goesOn()) last++;
    while (first < at.line && !file.lines[first - 1]) first++;
    while (last > at.line && !file.lines[last - 1]) last--;
    return section(title, sourceLink(at), excerpt(file, first, last, at.line));
  };

  // docComment reflows a function's comment, whose lines are longer than the panel's. Indented lines stay as they are.
  const docComment = (file, span) => {
    const comment = h("div");
    comment.innerHTML = file.lines.slice(span.first - 1, span.line - 1).join("\n");
    const paragraphs = comment.textContent.replace(/^(\/\/|#'?) ?/gm, "").split(/\n{2,}/).filter(Boolean);
    return paragraphs.map(text => h(/^\s/m.test(text) ? "p.comment.verbatim" : "p.comment", null, text.replace(/^\t/gm, "")));
  };

  // unfolding shows a short form, and a button that puts the whole in its place.
  const unfolding = (short, label, whole) => {
    const click = () => {
      button.closest("section").querySelector("a")?.focus({ preventScroll: true });
      short.replaceWith(whole());
      button.remove();
    };
    const button = h("button.link.more", { type: "button", click }, label);
    return [short, button];
  };

  const computingFunction = (data, { name, source }) => {
    const title = ["The function ", h("code", null, name.split("/").pop())];
    const span = functionAt(data, source);
    if (!span) return section(title, source && sourceLink(source), !source && h("p.muted", null, "This function belongs to another module."));
    const file = data.source[source.file], short = span.line + 11;
    const upTo = last => excerpt(file, span.line, last, span.line);
    const code = span.last > short + 3 ? unfolding(upTo(short), `Show ${span.last - short} more lines`, () => upTo(span.last)) : upTo(span.last);
    return section(title, sourceLink(source), docComment(file, span), code);
  };

  const statements = (data, entry) => {
    // When a line makes very many values, one step holds their statements.
    const first = data.entry(entry.inputs[0]), inferred = entry.statements ?? (first?.kind === "step" && first.statements);
    const spans = (inferred || []).filter(span => data.source[span.file]), nearest = 8;
    if (!spans.length) return null;
    const inSeveral = spans.some(span => span.file !== entry.source.file);
    const draw = some => h("div.statements", null, some.map((span, i) => [
      inSeveral && span.file !== some[i - 1]?.file && sourceLink(span),
      excerpt(data.source[span.file], span.line, span.last, span.file === entry.source.file && entry.source.line),
    ]));
    const code = spans.length > nearest + 2
      ? unfolding(draw(spans.slice(-nearest)), `Show ${spans.length - nearest} earlier statements`, () => draw(spans))
      : draw(spans);
    const caveat = h("p.comment", null, "Inferred from the names that each statement reads and writes, so one may be missing or needless.");
    return section("The statements that lead to it", sourceLink(spans[0]), caveat, code);
  };

  const ownLine = ({ kind, source }) =>
    ({ param: "Declared at", file: "Read at" })[kind] ?? (source.file.endsWith(".go") ? "The line that asks for it" : "The line that records it");

  dp.lineInContext = lineInContext;
  dp.functionAt = functionAt;
  dp.code = (data, entry) => [
    lineInContext(data, entry.source, ownLine(entry), data.fromScripts ? 0 : 1),
    lineInContext(data, entry.via, "The shared code that it calls"),
    statements(data, entry),
    entry.function?.name && computingFunction(data, entry.function),
  ];
})(window.driftpress);
