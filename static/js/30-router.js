// Follows the address: shows its page in offline.html, and opens the panel
// when the fragment is "key=KEY" or "line=FILE:LINE".
(dp => {
  "use strict";
  const seen = new WeakSet();
  let turn = 0;

  const locate = () => {
    const fragment = dp.fragment(location.href);
    if (!dp.offline) return { page: dp.page(), anchor: fragment };
    const pages = [...document.querySelectorAll(".page[data-path]")];
    const page = pages.find(p => fragment === p.id || fragment.startsWith(p.id + ":"));
    return page ? { page, anchor: fragment.slice(page.id.length + 1) } : { page: pages[0], anchor: fragment };
  };

  const unpack = async page => {
    const body = await dp.attachment(page.id).text();
    if (!("packed" in page.dataset)) return;
    page.innerHTML = body;
    delete page.dataset.packed;
  };

  // restore puts back the parts of a page that travel packed: its figures' data and longest folded tables.
  const restore = async page => {
    const parts = (await dp.attachment(page.id + ".parts").text()).split("\0");
    page.querySelectorAll("template[data-part]").forEach((mark, i) => (mark.outerHTML = parts[i]));
  };

  const route = async () => {
    const mine = ++turn;
    const { page, anchor } = locate();
    if ("packed" in page.dataset) await unpack(page);
    else if (page.querySelector("template[data-part]")) await restore(page);
    if (mine !== turn) return;

    const arriving = page !== dp.page() || !seen.has(page);
    if (page !== dp.page()) {
      dp.page().classList.remove("current");
      page.classList.add("current");
      document.title = page.dataset.title;
    }
    if (!seen.has(page)) {
      seen.add(page);
      document.dispatchEvent(new CustomEvent("driftpress:page", { detail: page }));
    }
    const forPanel = /^(key|line)=/.test(anchor);
    if (!forPanel) dp.panel.hide();
    if (dp.offline) place(page, forPanel ? "" : anchor, arriving);
    if (forPanel) dp.panel.show(anchor, arriving && !history.state);
  };

  // place does what a browser does for a new document: it goes to the anchor,
  // or back to where the reader was.
  const place = (page, anchor, arriving) => {
    const target = anchor ? document.getElementById(`${page.id}:${anchor}`) : null;
    document.querySelector(".targeted")?.classList.remove("targeted");
    target?.classList.add("targeted");
    if (!arriving) return;
    if (history.state?.top !== undefined) scrollTo(0, history.state.top);
    else if (target) target.scrollIntoView();
    else scrollTo(0, 0);
  };

  const save = async path => {
    const href = URL.createObjectURL(await dp.attachment(path).blob());
    dp.h("a", { href, download: path.split("/").pop() }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };

  document.addEventListener("click", event => {
    const link = event.target.closest("a[href]");
    if (!link || !dp.offline) return;
    const fragment = link.getAttribute("href").startsWith("#") ? dp.fragment(link.getAttribute("href")) : "";
    if (fragment.startsWith("file:")) {
      event.preventDefault();
      save(fragment.slice("file:".length));
    } else if (!link.matches("[data-key], [data-entry]") || link.closest(".finder")) {
      history.replaceState({ ...history.state, top: scrollY }, "");
    }
  });

  addEventListener("popstate", route);
  document.addEventListener("DOMContentLoaded", async () => {
    await route();
    // The data load after the first paint, and are usually there before the first click.
    // A failure is reported by whatever asks for them next.
    requestAnimationFrame(() => setTimeout(() => dp.data().catch(() => {})));
  });
})(window.driftpress);
