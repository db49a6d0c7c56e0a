// The panel: opening, closing, focus and keys. What it shows is in 44-entry.js.
(dp => {
  "use strict";
  const { address } = dp;
  const sheet = document.querySelector(".sheet");
  const body = sheet.querySelector(".sheet-body");
  // Browsers keep only so many entries of history.
  const deepest = 30;
  let showing = null, returnTo = null;

  // depth counts the entries of history that the panel has added. They start
  // from one without the panel, unless the reader came by a link to it.
  const depth = () => history.state?.depth ?? 0;
  const cameByLink = () => (depth() ? history.state.cameByLink : Boolean(showing));

  const fill = ({ kind, content }) => {
    sheet.querySelector(".sheet-kind").textContent = kind;
    body.replaceChildren(...content.flat(Infinity).filter(Boolean));
  };

  // show opens the panel on a spot, or closes it when there is none.
  const show = (spot, opener, scrolled = 0) => {
    const hadFocus = showing && (sheet.contains(document.activeElement) || document.activeElement === document.body);
    showing = spot;
    sheet.hidden = !spot;
    document.body.classList.toggle("with-sheet", Boolean(spot));
    if (!spot) {
      if (hadFocus) (returnTo?.querySelector(".claim-mark, figure [tabindex='-1']") ?? returnTo)?.focus({ preventScroll: true });
      returnTo = null;
      return;
    }
    if (spot.at || !returnTo) returnTo = opener;
    sheet.querySelector(".permalink").href = address.write(spot);
    sheet.querySelector('[data-action="back"]').hidden = depth() < (cameByLink() ? 1 : 2);
    const draw = description => {
      if (showing !== spot) return;
      fill(description);
      body.scrollTop = scrolled;
      sheet.focus({ preventScroll: true });
    };
    const status = (...words) => draw({ kind: "", content: [dp.h("p.muted", { role: "status" }, words)] });
    dp.withData(status, data => draw(dp.describe(data, spot.subject, opener)));
  };

  // clearOf returns the height at which an element is not under a sheet at the foot of the screen.
  const clearOf = element => {
    const { top, height } = element.getBoundingClientRect();
    return sheet.offsetLeft > 0 ? top : Math.min(top, Math.max(8, sheet.offsetTop - height - 24));
  };

  const open = (subject, from) => {
    const spot = sheet.contains(from) ? { ...showing, subject } : address.spotOf(subject, from);
    if (!sheet.contains(from)) returnTo = from;
    const href = address.write(spot);
    const isNew = new URL(href, location.href).href !== location.href && depth() < deepest;
    dp.place.go(href, isNew && { depth: depth() + 1, cameByLink: cameByLink() });
  };

  const close = () => {
    if (!cameByLink()) return dp.place.unwind(depth());
    history.replaceState(null, "");
    dp.place.go(dp.offline ? dp.href(dp.page().id) : location.pathname + location.search);
  };

  // A page that has been painted with its fonts has the sizes that the style sheet remembers.
  // The code font loads now, so that it does not hold up the first opening.
  dp.onShow(async page => {
    await new Promise(requestAnimationFrame);
    await document.fonts.load(`1em ${getComputedStyle(sheet).getPropertyValue("--mono")}`).catch(() => {});
    await document.fonts.ready;
    requestAnimationFrame(() => setTimeout(() => page.classList.toggle("measured", page === dp.page())));
  });

  dp.panel = { show, clearOf, scrolled: () => body.scrollTop };
  dp.open = (key, from) => open("key=" + key, from);
  dp.actions.close = close;
  dp.actions.back = () => history.back();
  dp.actions.permalink = link => dp.copy(link.href, link);

  document.addEventListener("click", event => {
    const link = event.target.closest(`a:not(.claim-mark), ${address.mentions}`);
    if (!link?.matches(address.mentions) || event.defaultPrevented || !dp.isPlainClick(event)) return;
    // Selecting the words of a claim is not a request to open it.
    if (!event.target.closest("a") && !getSelection().isCollapsed) return;
    event.preventDefault();
    open(address.subjectOf(link), link);
  });

  document.addEventListener("keydown", event => {
    if (event.key === "Escape" && !event.defaultPrevented && showing && !document.querySelector("dialog[open]")) close();
  });

  // Tab goes round the panel, which Escape leaves. Left to the browser, it would go on at the foot of the page.
  const wrapFocus = event => {
    const stops = [...sheet.querySelectorAll("a, button, summary")].filter(stop => stop.offsetParent && !stop.matches("details:not([open]) > ul *"));
    const [edge, next] = event.shiftKey ? [stops[0], stops.at(-1)] : [stops.at(-1), stops[0]];
    if (event.target !== edge && event.target !== sheet) return;
    event.preventDefault();
    next.focus();
  };

  // The keys that scroll move the panel, even at its end or from its bar, and never the paper behind it.
  sheet.addEventListener("keydown", event => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // WebKitGTK does not name the key when Shift is down.
    if (event.key === "Tab" || event.code === "Tab") return wrapFocus(event);
    const screenful = body.clientHeight * 0.85, space = event.target.matches("button, summary") ? 0 : event.shiftKey ? -screenful : screenful;
    const distance = { ArrowDown: 48, ArrowUp: -48, PageDown: screenful, PageUp: -screenful, End: 1e6, Home: -1e6, " ": space }[event.key];
    if (!distance) return;
    event.preventDefault();
    body.scrollBy(0, distance);
  });
})(window.driftpress);
