// What the other scripts share: building elements, addresses and buttons.
window.driftpress ??= {};
(dp => {
  "use strict";
  const html = document.documentElement;
  dp.offline = "offline" in html.dataset;

  // h makes an element from "tag.class". Strings become text, never markup.
  dp.h = (name, attributes, ...children) => {
    const [tag, ...classes] = name.split(".");
    const element = document.createElement(tag);
    element.classList.add(...classes);
    for (const [key, value] of Object.entries(attributes ?? {})) {
      if (typeof value === "function") element.addEventListener(key, value);
      else if (value !== undefined) element.setAttribute(key, value);
    }
    element.append(...children.flat(Infinity).filter(child => child || child === 0));
    return element;
  };

  // once remembers what make returns for each key. It forgets a promise that fails, so that asking again tries again.
  dp.once = make => {
    const made = new Map();
    return key => {
      if (!made.has(key)) {
        made.set(key, make(key));
        made.get(key)?.catch?.(() => made.delete(key));
      }
      return made.get(key);
    };
  };

  // fold evens out the ways in which one text may be typed or typeset. It keeps the length of nearly any text.
  dp.fold = text =>
    text.toLowerCase().replace(/[−–‑‐—]/g, "-").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[^\S ]/g, " ").replace(/×/g, "x");

  // asked returns what a reader typed or pasted, with a copied {{ key digits=2 }} reduced to its key.
  dp.asked = field => field.value.trim().replace(/^\{\{\s*([^\s}]*).*$/, "$1");

  // toLocaleString would load its locale data during the first click.
  dp.grouped = n => String(n).replace(/\B(?=(\d{3})+$)/g, ",");
  dp.count = (n, noun) => `${dp.grouped(n)} ${noun}${n === 1 ? "" : "s"}`;

  // page returns the page on show. offline.html holds many.
  dp.page = () => document.querySelector(".page.current");

  const escape = text => encodeURI(text).replace(/[#?]/g, encodeURIComponent);

  // href returns the address of a page of the site, or of a place in it.
  dp.href = (path, anchor) => {
    if (dp.offline) return "#" + escape(anchor ? `${path}:${anchor}` : path);
    if (anchor && path === dp.page().dataset.path) return "#" + escape(anchor);
    return (html.dataset.root || "./") + escape(path) + (anchor ? "#" + escape(anchor) : "");
  };

  // fragment returns the decoded part of an address after its "#".
  dp.fragment = address => {
    const raw = new URL(address, location.href).hash.slice(1);
    try {
      return decodeURIComponent(raw);
    } catch {
      return raw;
    }
  };

  // isPlainClick is false when the reader asks for a new tab or window.
  dp.isPlainClick = event => !(event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

  // actions holds the handler of each data-action.
  dp.actions = {};
  document.addEventListener("click", event => {
    const button = event.target.closest("[data-action]");
    if (!button || !dp.isPlainClick(event)) return;
    event.preventDefault();
    dp.actions[button.dataset.action]?.(button);
  });

  // copy puts text on the clipboard, and says on the button whether it could.
  dp.copy = async (text, button) => {
    const label = (button.dataset.label ??= button.textContent);
    button.setAttribute("aria-live", "polite");
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // Pages served over plain HTTP have no clipboard object.
      const field = dp.h("textarea.unseen", { readonly: "" }, text);
      button.after(field);
      field.select();
      button.textContent = document.execCommand("copy") ? "Copied" : "Could not copy";
      field.remove();
      button.focus();
    }
    setTimeout(() => (button.textContent = label), 1500);
  };

  // save hands the reader a file.
  dp.save = (blob, name) => {
    const href = URL.createObjectURL(blob);
    dp.h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };

  // onShow runs a function on each page when it is first shown.
  dp.onShow = run => document.addEventListener("driftpress:page", event => run(event.detail));
})(window.driftpress);
