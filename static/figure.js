// Works each figure on screen: its lists, legend, charts and downloads. Every
// position and printed number comes from the figure's JSON, which
// site/chart/chart.go describes. js/80-plot.js makes a panel's ECharts option, and
// js/81-poster.js the files and the printed picture of what the reader has chosen.
//
// Two attributes of the figure address it: data-view names the chosen view, and
// data-point the key of a point to ring.
((dp) => {
  "use strict";

  const figures = new WeakMap(); // by figure element
  const nameOf = (view) => (view.levels ?? []).map((level) => level.key).join(".");

  function swatch(entry) {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    svg.setAttribute("aria-hidden", "true");
    svg.innerHTML = entry.swatch;
    return svg;
  }

  class Figure {
    constructor(root) {
      this.root = root;
      this.script = JSON.parse(this.find('script[type="application/json"]').textContent);
      for (const view of this.script.views) view.legend = this.script.legends.items[view.legend] ?? [];
      this.selects = [...root.querySelectorAll(".chart-choices select")];
      this.firstPicture = this.find(".chart-view > svg");
      this.hidden = new Set(); // the labels that are switched off, in any view
      this.charts = new Map(); // by plot element
      new ResizeObserver(() => this.paint()).observe(this.find(".chart-image"));
      this.selects.forEach((select, i) => {
        select.disabled = false;
        select.addEventListener("change", () => this.choose(i));
      });
      this.find(".exhibit-downloads").addEventListener("click", (event) => this.download(event));
    }

    find(selector) {
      return this.root.querySelector(selector);
    }

    // agree makes the figure show what its attributes say.
    agree() {
      const { views, shown } = this.script;
      const view = views.find((view) => nameOf(view) === this.root.dataset.view) ?? views[shown];
      if (view !== this.view) this.show(view);
      this.paint();
    }

    // choose shows the view with the changed list's level that best keeps the others'.
    choose(changed) {
      const { views, shown } = this.script;
      const agreement = ({ levels }) =>
        this.selects.reduce((sum, select, i) => sum + (levels[i].key !== select.value ? 0 : i === changed ? 100 : 1), 0);
      const view = views.reduce((best, view) => (agreement(view) > agreement(best) ? view : best));
      if (view === views[shown]) delete this.root.dataset.view;
      else this.root.dataset.view = nameOf(view);
      this.agree();
    }

    show(view) {
      for (const { chart } of this.charts.values()) chart.dispose();
      this.charts.clear();
      this.view = view;
      const { views } = this.script;
      this.selects.forEach((select, i) => {
        const alike = views.filter((other) => other.levels.slice(0, i).every((level, j) => level.key === view.levels[j].key));
        const offered = new Set(alike.map((other) => other.levels[i].key));
        select.value = view.levels[i].key;
        for (const option of select.options) option.disabled = !offered.has(option.value);
      });
      this.root.querySelectorAll(".chart-data .exhibit-scroll > div").forEach((tables, i) => (tables.hidden = views[i] !== view));
      this.find(".chart-legend").replaceChildren(...view.legend.map((entry) => this.legendEntry(entry)));
      this.find(".chart-image").replaceChildren(
        dp.h("div.chart-y-label", {}, view.yLabel),
        dp.h(`div.chart-panels.columns-${view.columns}`, {}, view.panels.map((panel) =>
          dp.h(`div.chart-panel${panel.square ? ".square" : ""}`, {},
            dp.h("div", {}, dp.h("div.chart-title", {}, panel.title), dp.h("div.chart-y-label", {}, panel.y.own)),
            dp.h("div.chart-live", { style: panel.height && `--rows:${panel.height}px` })))),
        dp.h("div.chart-x-label", {}, view.xLabel));
      this.picture();
    }

    legendEntry(entry) {
      if (!entry.toggle) return dp.h("span", {}, swatch(entry), entry.label);
      const click = () => {
        if (!this.hidden.delete(entry.label)) this.hidden.add(entry.label);
        for (const button of this.root.querySelectorAll(".chart-legend button")) {
          button.setAttribute("aria-pressed", !this.hidden.has(button.textContent));
        }
        this.paint();
        this.picture();
      };
      return dp.h("button", { type: "button", "aria-pressed": !this.hidden.has(entry.label), click }, swatch(entry), entry.label);
    }

    // paint draws the plots that have changed. One that is out of sight has no size yet.
    paint() {
      const { script, view, hidden, root } = this;
      root.querySelectorAll(".chart-live").forEach((plot, i) => {
        const [width, height] = [plot.clientWidth, plot.clientHeight];
        const state = JSON.stringify([width, height, root.dataset.point, ...hidden]);
        if (!width || !height || this.charts.get(plot)?.state === state) return;
        const chart = this.charts.get(plot)?.chart ?? this.start(plot, view.panels[i]);
        this.charts.set(plot, { chart, state });
        const font = getComputedStyle(plot).fontFamily;
        chart.resize({ width, height });
        chart.setOption(dp.plot.option(script, view.panels[i], { width, font, hidden, ringed: root.dataset.point }), true);
        root.dataset.drawn = "";
      });
    }

    start(plot, panel) {
      // A coarse pointer takes the nearest mark within reach, as a finger needs.
      const chart = echarts.init(plot, null, { renderer: "svg", useCoarsePointer: true, pointerSize: 44 });
      chart.on("click", ({ data }) => {
        if (data?.record === undefined) return;
        chart.dispatchAction({ type: "hideTip" });
        dp.open(dp.plot.record(panel.records[data.record]).key, this.find(".chart-image"));
      });
      return chart;
    }

    // changed reports whether the reader sees anything but the published picture.
    changed() {
      return this.view !== this.script.views[this.script.shown] || this.view.legend.some((entry) => this.hidden.has(entry.label));
    }

    // picture keeps the static drawing, which is what prints, the same as the screen.
    picture() {
      const { script, view, hidden, firstPicture } = this;
      this.find(".chart-view").replaceChildren(this.changed() ? dp.poster.svg(script, view, hidden, firstPicture) : firstPicture);
    }

    download(event) {
      const { suffix } = event.target.dataset;
      if (![".csv", ".svg"].includes(suffix) || !this.changed()) return;
      event.preventDefault();
      event.stopPropagation();
      const { script, view, hidden } = this;
      const file = suffix === ".csv" ? dp.poster.csv(script, view, hidden) : dp.poster.standalone(script, this.find(".chart-view > svg"));
      const name = [this.root.id.split(":").pop(), nameOf(view)].filter(Boolean).join(".");
      dp.save(file, name + suffix);
    }
  }

  // draw brings the figures under root to life, and may be called again. Without
  // ECharts it shows their static pictures.
  function draw(root = document) {
    for (const node of root.querySelectorAll("figure.exhibit.chart")) {
      if (node.classList.toggle("still", !window.echarts)) continue;
      if (!figures.has(node)) figures.set(node, new Figure(node));
      figures.get(node).agree();
    }
  }

  dp.figures = { draw };
})((window.driftpress ??= {}));
