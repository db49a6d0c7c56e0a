// What only offline.html needs: unpacking its pages, saving its downloads and printing a whole report.
(dp => {
  "use strict";
  if (!dp.offline) return;
  const html = document.documentElement;
  const text = async path => (await dp.attachment(path)?.text()) ?? "";

  // A page travels packed, or only its parts do: its figures' data and longest folded tables.
  dp.isPacked = page => "packed" in page.dataset || Boolean(page.querySelector("template[data-part]"));

  // The packed pages are inflated together, and kept as text until each is needed.
  const bodies = new Map();
  const inflatePages = dp.once(async () => {
    const fields = (await text("data/pages")).split("\0");
    for (let i = 1; i < fields.length; i += 2) bodies.set(fields[i - 1], fields[i]);
  });
  const fillPage = page => {
    if (!bodies.has(page.id)) return;
    page.innerHTML = bodies.get(page.id);
    bodies.delete(page.id);
    delete page.dataset.packed;
  };

  dp.unpack = async page => {
    if ("packed" in page.dataset) return inflatePages().then(() => fillPage(page));
    const parts = (await text(page.id + ".parts")).split("\0");
    page.querySelectorAll("template[data-part]").forEach((mark, i) => (mark.outerHTML = parts[i]));
  };

  const save = async path => {
    const file = path === "results.json"
      ? new Blob([dp.wholeResults(await text("data/results"), await text("data/images"))])
      : await dp.attachment(path).blob();
    dp.save(file, path.split("/").pop());
  };

  document.addEventListener("click", event => {
    const link = event.target.closest('a[href^="#file:"]');
    if (!link || event.defaultPrevented) return;
    event.preventDefault();
    save(dp.fragment(link.href).slice("file:".length));
  });

  // A browser does not wait between Ctrl+P and printing, and inflating cannot be
  // done at once. So the pages of a report are inflated ahead.
  const printed = [...document.querySelectorAll("[data-report] .page[data-text]")];
  dp.readyToPrint = dp.once(async () => {
    if (!printed.length) return;
    // A font loads when it is first shown, which for a page that was never opened is too late.
    await Promise.allSettled([...document.fonts].map(font => font.load()));
    if (printed.some(page => "packed" in page.dataset)) await inflatePages();
    if (document.getElementById("file:" + dp.mathLibrary)) await dp.library(dp.mathLibrary);
    html.removeAttribute("aria-busy");
  });
  if (printed.length) html.setAttribute("aria-busy", "true");
  dp.onShow(() => dp.data().finally(() => dp.readyToPrint()));

  addEventListener("beforeprint", () => {
    printed.forEach(fillPage);
    if (window.temml) printed.forEach(dp.typeset);
  });
})(window.driftpress);
