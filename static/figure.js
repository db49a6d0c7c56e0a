// Draws each figure with ECharts over its static SVG, and works its legend and
// drop-downs. Every position and every printed number comes from the figure's
// JSON, which site/figure/option.go describes; nothing is computed here.
(() => {
  "use strict";

  const driftpress = (window.driftpress ??= {});
  const figures = new Map(); // by figure element

  // Where a datum keeps the numbers of its quotes, and of its level's name.
  const Y = 2, X = 3, LO = 4, HI = 5, Q1 = 6, Q3 = 7, LEVEL = 8;
  // How near, in pixels, a pointer must come to a point.
  const REACH = 24;

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    node.className = className;
    node.append(...children.filter(Boolean));
    return node;
  }

  class Figure {
    constructor(root) {
      this.root = root;
      this.script = JSON.parse(root.querySelector('script[type="application/json"]').textContent);
      this.selects = [...root.querySelectorAll(".chart-choices select")];
      this.first = root.querySelector(".chart-view");
      this.hidden = new Set(); // the labels that are switched off, in any view
      this.panels = [];
      this.resizer = new ResizeObserver((entries) => {
        for (const { target } of entries) this.panels.find((p) => p.live === target)?.fit();
      });
      this.selects.forEach((select, i) => {
        select.disabled = false;
        select.addEventListener("change", () => this.choose(i));
      });
      root.addEventListener("click", (event) => {
        const button = event.target.closest(".chart-legend button");
        if (button) this.toggle(button.textContent);
      });
      this.show(this.script.shown);
    }

    // choose shows the view with the changed list's level that best keeps the others'.
    choose(changed) {
      const agreement = (view) =>
        this.selects.reduce((sum, select, i) => sum + (view.choice[i] !== select.value ? 0 : i === changed ? 100 : 1), 0);
      const scores = this.script.views.map(agreement);
      this.show(scores.indexOf(Math.max(...scores)));
    }

    show(index) {
      this.dispose();
      const view = (this.view = this.script.views[index]);
      this.selects.forEach((select, i) => {
        select.value = view.choice[i];
        for (const option of select.options) {
          option.disabled = !this.script.views.some((other) =>
            other.choice[i] === option.value && other.choice.slice(0, i).every((key, j) => key === view.choice[j]));
        }
      });
      this.root.querySelectorAll(".chart-data .exhibit-scroll > div").forEach((tables, i) => (tables.hidden = i !== index));

      // The first view stays in the page, since it is the one that prints.
      if (this.stage !== this.first) this.stage?.remove();
      this.stage = index === this.script.shown ? this.first : this.build(view);
      this.first.classList.toggle("replaced", this.stage !== this.first);
      this.buttons = [...this.stage.querySelectorAll(".chart-legend button")];
      this.panels = [...this.stage.querySelectorAll(".chart-live")].map((live, i) => new Panel(this, live, view.panels[i]));
      for (const panel of this.panels) this.resizer.observe(panel.live);
      this.paint();
    }

    build(view) {
      const copy = (name, i) => this.root.querySelectorAll(`.chart-${name}-template`)[i].content.cloneNode(true);
      const image = this.first.querySelector(".chart-image").cloneNode(false);
      image.append(copy("layout", view.layout));
      image.querySelectorAll(".chart-title").forEach((title, i) => (title.textContent = view.titles[i]));
      const stage = element("div", "chart-view chosen", copy("legend", view.legend), image);
      this.first.after(stage);
      return stage;
    }

    toggle(label) {
      if (!this.hidden.delete(label)) this.hidden.add(label);
      this.paint();
    }

    paint() {
      for (const button of this.buttons) {
        button.disabled = false;
        button.setAttribute("aria-pressed", !this.hidden.has(button.textContent));
      }
      const theme = getComputedStyle(this.root);
      this.styles = JSON.parse(JSON.stringify(this.script.styles), (_, value) =>
        typeof value === "string" && value.startsWith("--") ? theme.getPropertyValue(value).trim() : value);
      for (const panel of this.panels) panel.paint();
    }

    dispose() {
      this.resizer.disconnect();
      for (const panel of this.panels) panel.dispose();
    }
  }

  class Panel {
    constructor(figure, live, description) {
      Object.assign(this, { figure, live, description });
      this.listeners = new AbortController();
      const on = (type, handler) => live.addEventListener(type, handler, { signal: this.listeners.signal });
      on("mousemove", (event) => this.point(this.nearest(event)));
      on("mouseleave", () => this.point(null));
      on("click", (event) => {
        const target = this.nearest(event);
        if (!target) return;
        this.point(null);
        driftpress.open?.(figure.script.quotes[target.datum[Y]][0], live.closest(".chart-image"));
      });
    }

    // fit follows the element's size. A chart that is out of sight has none yet.
    fit() {
      if (!this.chart) this.paint();
      else if (this.live.clientWidth && (this.live.clientWidth !== this.chart.getWidth() || this.live.clientHeight !== this.chart.getHeight())) {
        this.chart.resize();
      }
    }

    paint() {
      if (!this.chart && !(this.live.clientWidth && this.live.clientHeight)) return;
      const { script, styles, buttons, hidden, root } = this.figure;
      const option = script.options[this.description.option];
      this.chart ??= echarts.init(this.live, null, { renderer: "svg" });
      this.series = this.description.series.filter((s) => !hidden.has(buttons[s.entry]?.textContent));
      this.target = null;
      this.chart.setOption({
        ...option,
        tooltip: {
          ...option.tooltip, className: "chart-tooltip", confine: true, transitionDuration: 0, displayTransition: false, hideDelay: 0,
          formatter: ({ seriesIndex, dataIndex }) => this.tooltip(this.series[seriesIndex], dataIndex, option),
        },
        series: this.series.map((s, i) => {
          const { dash, ...style } = styles[s.style];
          if (dash) style.lineStyle = { ...style.lineStyle, type: dash };
          if (style.emphasis) style.emphasis = { ...style.emphasis, scale: 1.5 };
          const data = s.data.map((datum) => [datum[0], datum[1], script.quotes[datum[Y]]?.[0] ?? ""]);
          return { ...style, name: script.names[s.name], z: i + 2, data };
        }),
      }, true);
      this.live.dataset.drawn = root.dataset.drawn = "";
    }

    // nearest finds the point by the pointer: a marker is too small for a finger.
    // A bar or a box counts as near from anywhere along its height.
    nearest(event) {
      if (!this.chart) return null;
      const box = this.live.getBoundingClientRect();
      const [left, top] = [event.clientX - box.left, event.clientY - box.top];
      const pixel = (x, y) => this.chart.convertToPixel("grid", [x, y]);
      let best = null, least = REACH;
      this.series.forEach((series, seriesIndex) => {
        const span = this.figure.styles[series.style].span;
        series.data.forEach((datum, dataIndex) => {
          if (datum.length <= LEVEL) return;
          const [x, y] = pixel(datum[0], datum[1]);
          let distance = Math.hypot(x - left, y - top);
          if (span && (span === "column" || (top - y) * (top - pixel(datum[0], 0)[1]) <= 0)) {
            distance = Math.min(distance, REACH / 2 + Math.abs(x - left) / 4);
          }
          if (distance < least) [best, least] = [{ seriesIndex, dataIndex, datum }, distance];
        });
      });
      return best;
    }

    point(target) {
      if (target?.datum === this.target?.datum) return;
      const act = (type, { seriesIndex, dataIndex }) => this.chart.dispatchAction({ type, seriesIndex, dataIndex });
      if (this.target) for (const type of ["downplay", "hideTip"]) act(type, this.target);
      if (target) for (const type of ["highlight", "showTip"]) act(type, target);
      this.target = target;
      this.live.classList.toggle("pointing", Boolean(target));
    }

    // tooltip is built of nodes, so that labels stay text.
    tooltip(series, dataIndex, option) {
      const { quotes, names } = this.figure.script;
      const datum = series.data[dataIndex];
      const text = (part) => quotes[datum[part]]?.[1];
      const range = (from, to) => text(from) && text(to) && `${text(from)} to ${text(to)}`;
      const row = (name, value) => value && element("div", "", element("span", "", name), element("b", "", value));
      const box = Boolean(text(Q1));
      return element("div", "",
        element("strong", "", [names[series.name], names[datum[LEVEL]]].filter(Boolean).join(" · ")),
        row(option.xAxis[0].name || "x", text(X)),
        row(box ? "Median" : option.yAxis[0].name || "Value", text(Y)),
        row("Quartiles", range(Q1, Q3)),
        row(box ? "Whiskers" : "Interval", range(LO, HI)));
    }

    dispose() {
      this.listeners.abort();
      this.chart?.dispose();
      delete this.live.dataset.drawn;
    }
  }

  // draw brings the figures under root to life. Calling it again does no harm.
  function draw(root = document) {
    for (const [node, figure] of figures) {
      if (node.isConnected) continue;
      figure.dispose();
      figures.delete(node);
      parked.set(node, figure);
    }
    for (const node of root.querySelectorAll("figure.exhibit.chart")) {
      if (figures.has(node)) {
        for (const panel of figures.get(node).panels) panel.fit();
        continue;
      }
      const figure = parked.get(node);
      figure?.show(figure.script.views.indexOf(figure.view));
      figures.set(node, figure ?? new Figure(node));
    }
  }
  // A figure that has left the page gives up its charts, but may come back.
  const parked = new WeakMap();

  function repaint() {
    for (const [node, figure] of figures) if (node.isConnected) figure.paint();
  }
  document.addEventListener("driftpress:theme", repaint);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);

  driftpress.figures = { draw };
})();
