// Loads the ledger, the passages, the source and the libraries. They arrive in
// script elements, because a page that is opened from disk cannot fetch.
(dp => {
  "use strict";
  const { root, version } = document.documentElement.dataset;

  const once = make => {
    const made = new Map();
    return key => made.get(key) ?? made.set(key, make(key)).get(key);
  };

  const inflate = packed => {
    let bytes = Uint8Array.fromBase64?.(packed);
    if (!bytes) {
      const binary = atob(packed);
      bytes = new Uint8Array(binary.length);
      for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    }
    // Small pieces keep each step of the stream short.
    const piece = 1 << 16;
    let at = 0;
    const pull = stream => (at < bytes.length ? stream.enqueue(bytes.subarray(at, (at += piece))) : stream.close());
    return new Response(new ReadableStream({ pull }).pipeThrough(new DecompressionStream("gzip")));
  };

  // attachment returns a file of offline.html as a Response.
  dp.attachment = path => inflate(document.getElementById("file:" + path).textContent);

  const run = src =>
    new Promise((load, reject) => {
      const error = () => reject(new Error(`${src} could not be loaded.`));
      document.head.append(dp.h("script", { src, load, error }));
    });

  dp.library = once(async path => {
    if (!dp.offline) return run(root + path);
    const code = await dp.attachment(path).arrayBuffer();
    return run(URL.createObjectURL(new Blob([code], { type: "text/javascript;charset=utf-8" })));
  });

  const received = new Map();
  dp.receive = (name, packed) => received.set(name, packed);

  const open = async (name, attached) => {
    if (dp.offline) return dp.attachment(attached);
    const address = `${root}data/${name}.js?v=${version}`;
    // The version is that of the results. Prose changes without it, so the server is asked each time.
    if (name === "passages" && /^https?:$/.test(location.protocol)) {
      const response = await fetch(address, { cache: "no-cache" });
      if (!response.ok) throw new Error(`${address} could not be loaded.`);
      return inflate((await response.text()).split('"')[3]);
    }
    await run(address);
    const packed = received.get(name);
    received.delete(name);
    return inflate(packed);
  };

  const pause = () =>
    new Promise(resume => {
      const channel = new MessageChannel();
      channel.port1.onmessage = resume;
      channel.port2.postMessage(null);
    });

  // results.json has one entry a line, after its head. An entry stays a string
  // until it is asked for, so a ledger of any size never holds up the page.
  const readLedger = async response => {
    const lines = new Map();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let head = "", inValues = false, rest = "", busySince = performance.now();
    for (let chunk; !(chunk = await reader.read()).done; ) {
      const whole = (rest + chunk.value).split("\n");
      rest = whole.pop();
      for (const line of whole) {
        if (!inValues) {
          head += line;
          inValues = line === '"values":{';
        } else if (line[0] === '"') {
          const colon = line.indexOf('":{"value":');
          const key = line.slice(1, colon);
          lines.set(key.includes("\\") ? JSON.parse(`"${key}"`) : key, line.slice(colon + 2, line.lastIndexOf("}") + 1));
        }
      }
      if (performance.now() - busySince > 12) {
        await pause();
        busySince = performance.now();
      }
    }
    const { methods } = JSON.parse(head + "}}");
    const entry = once(key => {
      if (!lines.has(key)) return undefined;
      const fields = JSON.parse(lines.get(key));
      return { key, ...methods[fields.method], ...fields };
    });
    return { lines, entry };
  };

  // quotedIn maps each key to the passages that quote or claim it.
  const indexPassages = ({ Titles, Passages }) => {
    const quotedIn = new Map();
    for (const passage of Passages) {
      passage.title = Titles[passage.Page];
      for (const key of passage.Keys ?? []) {
        if (quotedIn.has(key)) quotedIn.get(key).push(passage);
        else quotedIn.set(key, [passage]);
      }
    }
    return { titles: Titles, passages: Passages, quotedIn };
  };

  const json = async name => (await open(name, `data/${name}.json`)).json();

  // data resolves to all that the panel, the search and the list of values show.
  dp.data = once(async () => {
    const [ledger, index, source] = await Promise.all([
      open("results", "results.json").then(readLedger),
      json("passages").then(indexPassages),
      json("source"),
    ]);
    return (dp.loaded = { ...ledger, ...index, source });
  });

  // The live preview patches edited prose into the page, and the search follows it.
  addEventListener("driftpress:replaced", event => {
    if (event.detail !== "data/passages.js") return;
    event.preventDefault();
    dp.data().then(async data => Object.assign(data, indexPassages(await json("passages"))));
  });

  // keysWhere returns the keys whose line of results.json holds some JSON text.
  dp.keysWhere = (data, text) => {
    const keys = [];
    for (const [key, line] of data.lines) if (line.includes(text)) keys.push(key);
    return keys;
  };

  // field reads one scalar from an entry's line, which is far quicker than parsing it all.
  dp.field = name => {
    const pattern = new RegExp(`"${name}":(?:"((?:[^"\\\\]|\\\\.)*)"|([^,}]*))`);
    return line => {
      const [, text, bare] = pattern.exec(line) ?? [];
      return text?.includes("\\") ? JSON.parse(`"${text}"`) : (text ?? bare ?? "");
    };
  };

  // catalogue lists each key with its number and the lower-case words by which it can be found.
  dp.catalogue = once(data => {
    const label = dp.field("label");
    const number = line => parseFloat(line.slice('{"value":'.length, line.indexOf(",")));
    return Array.from(data.lines, ([key, line]) => ({ key, line, value: number(line), words: `${key} ${label(line)}`.toLowerCase() }));
  });
})(window.driftpress);
