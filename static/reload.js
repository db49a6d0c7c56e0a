// The live preview's side in the browser. Only `driftpress serve` adds it to
// pages: it reloads them in place, and shows errors and out-of-date numbers.
(() => {
  "use strict";

  const script = document.currentScript;
  const name = "driftpress-preview";

  const styles = `
    [hidden] { display: none !important; }
    section, p.stale {
      position: fixed; z-index: 2147483647; box-sizing: border-box; margin: 0;
      font: 16px/1.5 system-ui, sans-serif;
    }
    section {
      inset: 0; overflow: auto; overscroll-behavior: contain; padding: 8vh max(1rem, 50vw - 30rem);
      background: rgb(22 24 29 / 0.97); color: #eceef2;
    }
    h1 { margin: 0; font-size: 1.25rem; color: #ffb4a8; }
    pre {
      overflow-x: auto; padding: 1rem; border-left: 3px solid #ff8a78; background: #0d0f12;
      font: 14px/1.55 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; overflow-wrap: anywhere;
    }
    button {
      padding: 0.35rem 0.9rem; border: 1px solid #8a909c; border-radius: 4px;
      background: none; color: inherit; font: inherit; cursor: pointer;
    }
    p.stale { inset: auto 0 0; padding: 0.6rem 1rem; background: #ffe08a; color: #2b2100; text-align: center; }
  `;

  function element(tag, properties, ...children) {
    const e = Object.assign(document.createElement(tag), properties);
    e.append(...children);
    return e;
  }

  // A shadow root keeps the site's styles and ours apart.
  const errorText = element("pre", {});
  const dismiss = element("button", { onclick: () => (overlay.hidden = true) }, "Show the last good page");
  const overlay = element("section", { hidden: true, role: "alert" },
    element("h1", {}, "The site did not render"),
    element("p", {}, "Mend this and save, and the page comes back."),
    errorText, dismiss);
  const banner = element("p", { className: "stale", hidden: true, role: "status" });
  const host = element(name, {});
  host.attachShadow({ mode: "open" }).append(element("style", {}, styles), overlay, banner);

  function show({ version, error, stale }) {
    if (version !== script.dataset.version) {
      reload();
      return;
    }
    if (error !== errorText.textContent) {
      errorText.textContent = error;
      overlay.hidden = !error;
    }
    banner.hidden = !stale;
    if (stale) {
      const more = stale.length > 3 ? ` and ${stale.length - 3} more` : "";
      banner.textContent = `These numbers are out of date: ${stale.slice(0, 3).join(", ")}${more} changed. ` +
        "Restart driftpress serve to recompute them.";
    }
    if (!host.isConnected) document.documentElement.append(host);
  }

  let reloading = false;
  function reload() {
    if (reloading) return;
    reloading = true;
    sessionStorage.setItem(name, JSON.stringify({ url: location.href, left: scrollX, top: scrollY }));
    location.reload();
  }

  // Browsers restore the position too, but only after a visible jump, and a
  // fragment in the address can win over it.
  const saved = JSON.parse(sessionStorage.getItem(name));
  sessionStorage.removeItem(name);
  if (saved?.url === location.href) {
    const restore = () => scrollTo({ left: saved.left, top: saved.top, behavior: "instant" });
    restore();
    addEventListener("load", restore);
  }

  // A browser opens at most six connections to a host, and an event stream
  // keeps one for good. So only the tab that holds the lock listens, and it
  // tells the others; when it closes or reloads, the next tab takes over.
  function join() {
    const tabs = new BroadcastChannel(name);
    const leaving = new AbortController();
    let latest;
    tabs.onmessage = ({ data }) => {
      if (data !== "hello") show(data);
      else if (latest) tabs.postMessage(latest);
    };
    tabs.postMessage("hello");

    navigator.locks.request(name, { signal: leaving.signal }, () => new Promise((release) => {
      const events = new EventSource(new URL("events", script.src));
      events.onmessage = ({ data }) => {
        latest = JSON.parse(data);
        tabs.postMessage(latest);
        show(latest);
      };
      // With the server stopped, what it last said is no answer for a new tab.
      events.onerror = () => (latest = undefined);
      leaving.signal.onabort = () => release(events.close());
    })).catch((error) => {
      if (!leaving.signal.aborted) throw error;
    });

    // A page that is kept for the Back button must not keep the lock.
    addEventListener("pagehide", () => {
      leaving.abort();
      tabs.close();
    }, { once: true });
  }
  join();
  addEventListener("pageshow", ({ persisted }) => persisted && join());
})();
