// The panel: opening, closing, history and focus. What it shows is in 42-entry.js.
(dp => {
  "use strict";
  const sheet = document.querySelector(".sheet");
  const body = sheet.querySelector(".sheet-body");
  // Browsers keep only so many entries of history.
  const deepest = 30;
  const scrolled = new Map();
  let showing = "", opener = null;

  // depth counts the entries of history that the panel has added.
  const depth = () => history.state?.depth ?? 0;
  const address = anchor => dp.href(dp.page().dataset.path, anchor);

  // holdingPlace makes a change of layout without moving what the reader is looking at.
  const holdingPlace = change => {
    const box = opener?.getBoundingClientRect();
    const inView = box && box.bottom > 0 && box.top < innerHeight;
    const main = dp.page().querySelector("main")?.getBoundingClientRect();
    const anchor = inView ? opener : document.elementFromPoint((main?.width ?? 0) / 2, innerHeight / 4);
    const before = anchor?.getBoundingClientRect().top;
    change();
    if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - before);
  };

  const setOpen = open => {
    if (sheet.hidden !== open) return;
    holdingPlace(() => {
      sheet.hidden = !open;
      document.body.classList.toggle("with-sheet", open);
    });
  };

  // uncover scrolls the opener out from under a sheet at the foot of the screen.
  const uncover = () => {
    if (!opener || sheet.offsetLeft > 0) return;
    const { top, bottom } = opener.getBoundingClientRect();
    const hidden = bottom + 24 - sheet.offsetTop;
    if (hidden > 0 && top < innerHeight) scrollBy(0, hidden);
  };

  const setOpener = element => {
    opener?.classList.remove("opened");
    opener = element ?? null;
    opener?.classList.add("opened");
  };

  // findOpener goes to the first place on the page that quotes a permalink's key.
  const findOpener = anchor => {
    const key = CSS.escape(anchor.slice("key=".length));
    const quotes = dp.page().querySelectorAll(`[data-key="${key}"], [data-claim="${key}"], [data-entry="${key}"]`);
    setOpener([...quotes].find(element => element.getClientRects().length && !element.closest("details:not([open])")));
    opener?.scrollIntoView({ block: "center" });
    if (opener) scrollBy(0, opener.getBoundingClientRect().top - innerHeight / 5);
  };

  const fill = ({ kind, content }) => {
    sheet.querySelector(".sheet-kind").textContent = kind;
    body.replaceChildren(...content);
  };

  const show = async (anchor, fromPermalink) => {
    if (fromPermalink) findOpener(anchor);
    if (showing) scrolled.set(showing, body.scrollTop);
    showing = anchor;
    sheet.querySelector(".permalink").href = address(anchor);
    sheet.querySelector('[data-action="back"]').hidden = depth() < (history.state?.fromPermalink ? 1 : 2);
    const draw = data => fill(dp.describe(data, anchor, opener));
    if (dp.loaded) draw(dp.loaded);
    else fill({ kind: "", content: [dp.h("p.muted", { role: "status" }, "Loading…")] });
    const waiting = !dp.loaded;
    setOpen(true);
    body.scrollTop = scrolled.get(anchor) ?? 0;
    uncover();
    sheet.focus({ preventScroll: true });
    if (!waiting) return;
    try {
      const data = await dp.data();
      if (showing === anchor) draw(data);
    } catch (error) {
      fill({ kind: "", content: [dp.h("p", { role: "alert" }, `The results cannot be shown here. ${error.message}`)] });
    }
  };

  const hide = () => {
    if (sheet.hidden) return;
    const hadFocus = sheet.contains(document.activeElement) || document.activeElement === document.body;
    setOpen(false);
    if (hadFocus) (opener?.querySelector(".claim-mark") ?? opener)?.focus({ preventScroll: true });
    setOpener(null);
    showing = "";
    scrolled.clear();
  };

  const visit = (anchor, from) => {
    if (!sheet.contains(from)) setOpener(from);
    scrolled.delete(anchor);
    if (anchor === showing || depth() >= deepest) {
      history.replaceState(history.state, "", address(anchor));
    } else {
      // Stepping back through the panel must leave the page where the reader has it.
      history.scrollRestoration = "manual";
      const fromPermalink = history.state?.fromPermalink ?? (depth() === 0 && !sheet.hidden);
      history.replaceState({ ...history.state, top: scrollY }, "");
      history.pushState({ depth: depth() + 1, fromPermalink }, "", address(anchor));
      history.scrollRestoration = "auto";
    }
    show(anchor);
  };
  addEventListener("popstate", () => setTimeout(() => (history.scrollRestoration = "auto")));

  const close = () => {
    const steps = depth();
    hide();
    if (steps > 0 && !history.state.fromPermalink) history.go(-steps);
    else history.replaceState(null, "", dp.offline ? address() : location.pathname + location.search);
  };

  // A page that has been painted with its fonts has the sizes that the style sheet remembers.
  // The code font loads now, so that it does not hold up the first opening.
  dp.onShow(async page => {
    await new Promise(requestAnimationFrame);
    await document.fonts.load(`1em ${getComputedStyle(sheet).getPropertyValue("--mono")}`).catch(() => {});
    await document.fonts.ready;
    requestAnimationFrame(() => setTimeout(() => page.classList.toggle("measured", page === dp.page())));
    const first = page.querySelector("a[data-key]");
    if (first) dp.data().then(data => setTimeout(() => rehearse(data, first)), () => {});
  });

  // rehearse lays the panel out once, unseen, so that a reader's first opening
  // does not wait for its scripts to compile and its fonts to be shaped.
  const rehearse = (data, link) => {
    if (!sheet.hidden) return;
    fill(dp.describe(data, "key=" + link.dataset.key, link));
    sheet.hidden = false;
    sheet.getBoundingClientRect();
    sheet.hidden = true;
    body.replaceChildren();
  };

  dp.panel = { show, hide };
  dp.open = (key, from) => visit("key=" + key, from);
  dp.actions.close = close;
  dp.actions.back = () => history.back();
  dp.actions.permalink = link => dp.copy(link.href, link);

  document.addEventListener("click", event => {
    const link = event.target.closest("a:not(.claim-mark), [data-key], [data-claim]");
    if (!link || event.defaultPrevented || !dp.isPlainClick(event)) return;
    const { key, entry, claim, line } = link.dataset;
    // Selecting the words of a claim is not a request to open it.
    if (claim && !event.target.closest("a") && !getSelection().isCollapsed) return;
    if (!(key ?? entry ?? claim ?? line)) return;
    event.preventDefault();
    if (line) visit(`line=${link.closest("[data-file]").dataset.file}:${line}`, link);
    else dp.open(key ?? entry ?? claim, link);
  });

  document.addEventListener("keydown", event => {
    if (event.key === "Escape" && !event.defaultPrevented && !sheet.hidden && !document.querySelector("dialog[open]")) close();
  });
})(window.driftpress);
