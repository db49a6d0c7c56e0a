// The reader's place. Each entry of history holds all of it: its address says
// what is shown (30-address.js), and its state says where the reader stands and
// what they have unfolded, chosen or typed. Only follow turns an entry into a
// screen, whether it came by a click, Back, a reload or a copied link.
(dp => {
  "use strict";
  const { address } = dp;
  // The browser restores a distance from the top, which is wrong once anything above has changed its height.
  history.scrollRestoration = "manual";

  const all = selector => [...dp.page().querySelectorAll(selector)];
  const topOf = element => element.getBoundingClientRect().top;
  const inView = element => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };

  // A pin keeps an element at its height in the window while fonts, charts and
  // the panel change the layout, until the reader moves.
  let pin = null, loaded = false;
  const hold = () => {
    if (!pin?.element.isConnected) return;
    const drift = topOf(pin.element) - pin.top;
    if (Math.abs(drift) > 0.5) scrollBy(0, drift);
    pin.scrolled = scrollY;
  };
  const pinAt = (element, top = topOf(element)) => {
    pin = { element, top };
    hold();
  };
  const layout = new ResizeObserver(hold);
  for (const type of ["wheel", "touchmove", "keydown", "pointerdown"]) addEventListener(type, () => (pin = null), { passive: true, capture: true });

  // Landmarks are the first blocks in view. Their words, if unique, find them again when an edit has renumbered their ids.
  const blocks = () => all("main, main [id]:not(figure *)");
  const wordsOf = block => (block.matches("main, figure") ? block.id : block.textContent.slice(0, 80));
  const landmarks = () => {
    if (scrollY === 0) return [];
    const seen = blocks().filter(inView);
    const nearest = [...seen.filter(block => topOf(block) >= 0), ...seen.filter(block => topOf(block) < 0).reverse()];
    return nearest.slice(0, 8).map(block => ({ id: block.id, words: wordsOf(block), top: topOf(block) }));
  };
  const standAt = marks => {
    const candidates = marks.length ? blocks() : [];
    const withId = mark => candidates.filter(block => block.id === mark.id);
    const withWords = mark => candidates.filter(block => wordsOf(block) === mark.words);
    for (const matching of [withWords, withId]) {
      for (const mark of marks) {
        const found = matching(mark);
        if (found.length === 1) return pinAt(found[0], mark.top);
      }
    }
    pin = null;
    scrollTo(0, 0);
  };

  // keep makes a change of layout without moving what the reader is looking at.
  const keep = (change, focus) => {
    const marks = landmarks(), top = focus && inView(focus) ? topOf(focus) : null;
    change();
    if (top !== null) pinAt(focus, top);
    else standAt(marks);
  };

  // Settings are what a reader can change in a page: for each kind, its selector, and how to read and set one.
  const setView = (figure, view) => (view ? (figure.dataset.view = view) : delete figure.dataset.view);
  const settings = [
    ["main details:not(.contents *)", details => details.open, (details, open) => (details.open = open)],
    ["figure.chart", figure => figure.dataset.view ?? "", setView],
    [".values-filter > *", field => field.value, (field, value) => {
      field.value = value;
      field.dispatchEvent(new Event("input"));
    }],
  ];
  const applySettings = saved =>
    settings.forEach(([selector, get, set], kind) => {
      const elements = all(selector);
      if (elements.length !== saved[kind].length) return;
      elements.forEach((element, i) => get(element) !== saved[kind][i] && set(element, saved[kind][i]));
    });

  // remember writes the place into the current entry, once that entry is on the screen.
  let timer, turn = 0, shown = -1;
  const remember = () => {
    clearTimeout(timer);
    if (shown !== turn) return;
    const place = { marks: landmarks(), settings: settings.map(([selector, get]) => all(selector).map(get)), panel: dp.panel.scrolled() };
    if (JSON.stringify(place) !== JSON.stringify(history.state?.place)) history.replaceState({ ...history.state, place }, "");
  };
  const rememberSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(remember, 120);
  };
  for (const type of ["scroll", "toggle", "input", "change"]) addEventListener(type, rememberSoon, { passive: true, capture: true });
  addEventListener("click", remember, { capture: true });
  addEventListener("scroll", () => {
    // Until a page has loaded, its browser keeps scrolling to the fragment.
    if (!loaded) hold();
    else if (pin && scrollY !== pin.scrolled && Math.abs(topOf(pin.element) - pin.top) > 1) pin = null;
  }, { passive: true });
  addEventListener("load", () => requestAnimationFrame(() => {
    hold();
    loaded = true;
  }));

  const seen = new WeakSet();
  const showPage = page => {
    if (page !== dp.page()) {
      dp.page().classList.remove("current");
      page.classList.add("current");
      document.title = page.dataset.title;
      page.focus({ preventScroll: true });
    }
    if (seen.has(page)) return;
    seen.add(page);
    layout.observe(page);
    document.dispatchEvent(new CustomEvent("driftpress:page", { detail: page }));
  };

  // highlight marks one element, as the opener of the panel or as the target of a link.
  let highlighted = null;
  const highlight = (element, spot) => {
    highlighted?.classList.remove("opened", "targeted");
    delete highlighted?.dataset.point;
    highlighted = element;
    element?.classList.add(spot && element.matches(address.mentions) ? "opened" : "targeted");
    if (spot && element?.matches("figure.chart")) element.dataset.point = spot.of.replace(/^key=/, "");
  };

  // arrive goes to an element that the reader has not yet seen in this entry.
  const arrive = (element, spot) => {
    if (!element) return standAt([]);
    for (let fold = element; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    element.scrollIntoView({ block: "start", inline: "nearest" });
    if (element.tabIndex < 0 && !spot && dp.offline) {
      element.tabIndex = -1;
      element.focus({ preventScroll: true });
    }
    if (spot) pinAt(element.closest(".code > li") ?? element, element.matches("figure") ? 24 : innerHeight / 5);
    else pinAt(element);
  };

  // follow shows the current entry. With stay, the page keeps still, as it does when only the panel changes.
  const follow = async stay => {
    const mine = ++turn, { page, anchor } = address.read(), place = stay ? null : history.state?.place;
    if (dp.isPacked?.(page)) await dp.unpack(page);
    if (mine !== turn) return;
    showPage(page);
    const spot = address.parse(anchor), figure = address.element(spot?.at)?.closest("figure.chart");
    if (place) applySettings(place.settings);
    else if (figure && !stay) setView(figure, spot.view);
    const before = highlighted;
    highlight(spot ? address.find(spot) : address.element(anchor), spot);
    dp.drawFigures(page);

    const setPanel = () => dp.panel.show(spot, highlighted, place?.panel);
    if (stay) keep(setPanel, spot ? highlighted : before);
    else setPanel();
    if (place) standAt(place.marks);
    else if (!stay) arrive(highlighted, spot);
    else if (spot?.at && highlighted && inView(highlighted)) pinAt(highlighted, dp.panel.clearOf(highlighted));
    shown = turn;
    remember();
  };

  // go moves to an address on this page without scrolling: in a new entry with the given state, or else in this one.
  const go = (href, state) => {
    remember();
    if (state) history.pushState(state, "", href);
    else history.replaceState(history.state, "", href);
    follow(true);
  };

  // unwind goes back some entries, and brings the reader's present place along.
  let unwinding = false;
  const unwind = steps => {
    if (unwinding) return;
    unwinding = true;
    history.go(-steps);
  };

  addEventListener("popstate", () => {
    follow(unwinding);
    unwinding = false;
  });
  addEventListener("pageshow", ({ persisted }) => persisted && follow(false));
  document.addEventListener("DOMContentLoaded", async () => {
    await follow(false);
    // The data load after the first paint, and are usually there before the first click.
    // After a failure, whatever asks for them next tries again.
    requestAnimationFrame(() => setTimeout(() => dp.data().catch(() => {})));
  });

  dp.place = { go, unwind, keep, remember };
})(window.driftpress);
