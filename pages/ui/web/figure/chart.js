// A Plotly chart from core/figures, fitted to this screen and theme.

const unpacked = (response) => new Response(response.body.pipeThrough(new DecompressionStream("gzip")));

// Plotly is held compressed, under a name that changes with it, so any copy will do.
async function fetchPlotly(cache) {
  const app = document.querySelector("script[src*='static/js/']"); // a published page has none
  const root = app ? new URL("../../", app.src) : document.baseURI;
  const code = await unpacked(await fetch(new URL(PLOTLY_PATH, root), { cache })).blob();
  const src = URL.createObjectURL(new Blob([code], { type: "text/javascript;charset=utf-8" }));
  await new Promise((onload, onerror) => Object.assign(html("script", document.head, { src }), { onload, onerror }));
  URL.revokeObjectURL(src);
  for (const figure of document.querySelectorAll("wm-figure")) figure.draw();
}
const loadPlotly = (cache) => fetchPlotly(cache).catch(() => setTimeout(() => loadPlotly("reload"), 3000));
loadPlotly("force-cache");

const PLOTLY_CONFIG = { displayModeBar: false, showTips: false, doubleClick: "reset", showAxisRangeEntryBoxes: false };
const REST_MILLISECONDS = 400;
const DARK = Object.fromEntries(Object.values(COLORS));

// The words that core/figures escaped for Plotly.
const unescaped = (markup) =>
  markup.replace(/&(lt|gt|amp|#123|#36);/g, (_, name) => ({ lt: "<", gt: ">", amp: "&", "#123": "{", "#36": "$" })[name]);

// Swaps each color for the dark theme's, and scales each size, in place.
function restyle(part, dark, scale, key = "") {
  if (typeof part === "string") return dark && key.includes("color") ? (DARK[part] ?? part) : part;
  if (typeof part === "number") return key === "size" || key === "yshift" ? part * scale : part;
  for (const name in part) part[name] = restyle(part[name], dark, scale, Array.isArray(part) ? key : name);
  return part;
}

// Thins an axis's ticks to those that have room, and returns the width of the widest.
function fitTicks(axis, pixels, { font, measure }, upright) {
  const names = Object.values(axis.labelalias ?? {}).map(unescaped);
  const ends = axis.range.map((end) => Math.round(axis.type === "log" ? 10 ** end : end).toLocaleString("en-US"));
  const widest = Math.max(...(names.length ? names : axis.tickformat.endsWith("%") ? ["100%"] : [...ends, "−0.25"]).map(measure));
  const room = upright ? (names.length ? 1.1 : 2.1) * font : widest + (names.length ? 0.5 : 1.2) * font;
  if (names.length) axis.dtick = Math.ceil((names.length * room) / pixels);
  else axis.nticks = Math.min(Math.floor(pixels / room) + 1, 9);
  return widest;
}

function fitAxes({ xaxis, yaxis, margin, width, height, annotations }, screen) {
  margin.l = fitTicks(yaxis, height - margin.t - margin.b, screen, true) + 6;
  fitTicks(xaxis, width - margin.l - margin.r, screen);
  annotations.find((note) => note.name === "heading").xshift = -margin.l;
}

// kind: (chart, screen) => the traces to name in a legend, if any
const FITS = {
  lines({ data, layout }, screen) {
    const { font, measure } = screen, { margin, width } = layout;
    const ends = layout.annotations.filter((note) => note.name === "end"); // from the top down
    const longest = Math.max(0, ...ends.map((note) => measure(unescaped(note.text))));
    layout.height = Math.round(screen.tall * Math.min(1, 0.35 + width / 800) * zoomFor(font));
    const pixels = layout.height - margin.t - margin.b, gap = 1.15 * font;
    const direct = longest < 0.27 * width && (ends.length - 1) * gap < pixels;
    margin.r = direct && longest ? longest + 20 : 1.5 * font;
    fitAxes(layout, screen);
    for (const trace of data) if (trace.line) trace.line.width *= font / 14;
    if (!direct) {
      layout.annotations = layout.annotations.filter((note) => !ends.includes(note));
      return data.filter((trace) => trace.name);
    }
    const [low, high] = layout.yaxis.range;
    let last = -gap;
    ends.forEach((note, i) => {
      const wanted = (pixels * (high - note.y)) / (high - low);
      last = Math.min(Math.max(wanted, last + gap), pixels - gap * (ends.length - 1 - i));
      note.ay = last - wanted;
    });
  },
  bars({ data, layout }, screen) {
    const { font, measure } = screen, { xaxis, yaxis, margin, width } = layout;
    const marks = layout.annotations.filter((note) => note.name === "mark");
    margin.l = Math.max(0, ...yaxis.ticktext.map((name) => measure(unescaped(name)))) + 12;
    let pitch = ((layout.height - margin.t - margin.b) / (yaxis.range[0] - yaxis.range[1])) * Math.min(1.25, zoomFor(font) * 14 / font);
    if (margin.l > 0.36 * width) { // each name goes above its bar
      for (const trace of data) if (trace.type === "bar") trace.width = 0.45;
      for (const note of marks) note.y -= 0.2;
      const look = { ...layout.annotations.at(-1), x: xaxis.range[0], xshift: 0, font: yaxis.tickfont };
      layout.annotations.push(...yaxis.ticktext.map((text, i) => ({ ...look, text, y: yaxis.tickvals[i] - 0.48 })));
      Object.assign(yaxis, { showticklabels: false, range: [yaxis.range[0] - 0.2, yaxis.range[1] - 0.2] });
      [margin.l, pitch] = [0.9 * font, 2.8 * font];
    }
    layout.height = margin.t + pitch * (yaxis.range[0] - yaxis.range[1]) + margin.b;
    fitTicks(xaxis, width - margin.l - margin.r, screen);
    for (const note of marks) { // a mark's label stays within the picture
      const at = margin.l + ((width - margin.l - margin.r) * (note.x - xaxis.range[0])) / (xaxis.range[1] - xaxis.range[0]);
      const half = measure(unescaped(note.text)) / 2;
      Object.assign(note, { xanchor: "center", xshift: Math.max(half, Math.min(at, width - half - 2 * font)) - at });
    }
  },
  heatmap({ layout }, screen) {
    layout.height = Math.round(screen.tall * zoomFor(screen.font));
    fitAxes(layout, screen);
  },
  strips() {},
  scatter({ data, layout }, screen) {
    layout.height = Math.round(Math.min(screen.tall * zoomFor(screen.font), 0.85 * layout.width));
    fitAxes(layout, screen);
    return data.filter((trace) => trace.showlegend);
  },
  plane({ data, layout }, { font, tall }) {
    const [across, up] = [layout.xaxis, layout.yaxis].map(({ range }) => range[1] - range[0]);
    const shape = across > 1.8 * up ? Math.min(across / up, 2.4) : 1; // a wide map gets a wide frame
    layout.height = Math.round(Math.min(layout.width / shape, tall * zoomFor(font)));
    layout.width = layout.height * shape;
    return data.filter((trace) => trace.showlegend);
  },
};

const traceEntry = ({ name, meta: concept, line }) => [unescaped(name), (box) => {
  if (!line) return marker(box, concept, 9, 9, 5.6);
  build(box, null, { viewBox: "0 0 34 18", class: "wm-wide" });
  svg("path", box, { d: "M1 9h32", stroke: line.color, "stroke-width": 2.5, "stroke-dasharray": line.dash });
}];

// One sentence for a screen reader: where each line ends, or how long each bar is.
function describeChart({ data, layout }) {
  const axis = layout.meta.kind === "bars" ? layout.xaxis : layout.yaxis;
  const told = (name, value) => `${name} ${formatValue(value, axis.tickformat?.endsWith("%"))}`;
  const facts = data.flatMap((trace) => {
    if (trace.type === "bar" && !trace.name) return trace.hovertext.map((name, i) => told(name, trace.x[i]));
    return layout.meta.kind === "lines" && trace.name ? told(`${trace.name} ends at`, trace.y.at(-1)) : [];
  });
  const labels = Object.values(layout.meta.columns).filter(Boolean).reverse().join(" by ");
  return unescaped([labels || layout.title.text || "Chart", ...facts].join(". "));
}

function markPlace(layout, { cursor, selected }, font) {
  layout.shapes = [];
  if (cursor != null) {
    const place = { x0: cursor, x1: cursor, y0: 0, y1: 1, yref: "y domain", layer: "below" };
    layout.shapes.push({ type: "line", ...place, opacity: 0.13, line: { color: COLORS.ink[0], width: font / 2 } });
  }
  if (selected) {
    const [y, x] = selected, place = { x0: x - 0.5, x1: x + 0.5, y0: y - 0.5, y1: y + 0.5 };
    layout.shapes.push({ type: "rect", ...place, line: { color: COLORS.ink[0], width: 2.5 } });
  }
}

function buildPlot(host, state) {
  const plot = (state.plot = html("div", host, { class: "wm-plot", role: "img" }));
  // Plotly would take a swipe for a zoom. Without touches it still hears a tap, as a mouse's click.
  plot.addEventListener("touchstart", (event) => event.stopPropagation(), { capture: true, passive: true });
  state.reset = button(html("div", host, { class: "wm-buttons wm-reset" }), "Reset zoom", null, () => {
    state.zooms = (state.zooms ?? 0) + 1;
    state.reset.hidden = true;
    state.repaint();
  });
  state.reset.hidden = true;
}

// Cells of a heat map can be chosen by a click or a tap, or from the keyboard.
function chooseCells(host, { data: [{ z }], layout: { margin, width, height } }, { emit, state }, title) {
  const rows = z.length, w = (width - margin.l - margin.r) / z[0].length, h = (height - margin.t - margin.b) / rows;
  const choose = ([line, column]) => z[rows - 1 - line]?.[column] != null && emit("click", [rows - 1 - line, column]);
  const over = svg("svg", host, { class: "wm-over", width, height, "aria-hidden": "true" });
  const place = (line, column) => ({ x: margin.l + column * w, y: margin.t + line * h, width: w, height: h });
  keyboardCursor(host, over, state, [rows, z[0].length], place, title, choose);
  state.plot.removeAllListeners("plotly_click");
  state.plot.on("plotly_click", ({ points: [{ x, y }] }) => choose([rows - 1 - y, x]));
}

// Lines that keep their axes are moved, with their labels, in a fraction of the time of a whole
// drawing. That follows once they rest, and only straightens the labels' leaders.
function moveLines({ data, layout }, state) {
  const { annotations, ...frame } = layout, { plot } = state;
  const shape = JSON.stringify([frame, annotations?.map((note) => note.text).sort(), data.map((trace) => [trace.meta, trace.mode])]);
  const moves = layout.meta.kind === "lines" && shape === state.shape;
  state.shape = shape;
  if (!moves) return false;
  Plotly.animate(plot, { data }, { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } });
  const [low, high] = plot.layout.yaxis.range, pixels = layout.height - layout.margin.t - layout.margin.b;
  const level = ({ y, ay = 0 }) => ay - (pixels * y) / (high - low);
  for (const label of plot.querySelectorAll(".annotation")) {
    const drawn = plot.layout.annotations[label.dataset.index];
    label.style.translate = `0 ${level(annotations.find((note) => note.text === drawn.text)) - level(drawn)}px`;
  }
  return true;
}

PANELS.chart = (host, spec, context) => {
  const { width, font, state } = context, style = getComputedStyle(host), scale = font / 14;
  const chart = structuredClone(spec.chart), { data, layout } = chart, tall = layout.height;
  if (!state.plot) buildPlot(host, state);
  for (const node of [...host.children].slice(2)) node.remove();
  state.plot.setAttribute("aria-label", describeChart(chart));
  state.repaint = () => ((state.shape = null), PANELS.chart(host, spec, context));

  markPlace(layout, spec, font);
  restyle(chart, style.colorScheme === "dark", scale);
  for (const side in layout.margin) layout.margin[side] *= scale;
  Object.assign(layout, { width, height: tall * scale, title: {}, showlegend: false, paper_bgcolor: "rgba(0,0,0,0)" });
  layout.font.family = style.fontFamily;
  layout.hoverlabel.font = { ...layout.font, ...layout.hoverlabel.font };
  layout.xaxis.automargin = layout.yaxis.automargin = false; // it would draw everything twice
  layout.uirevision = `${state.zooms}${JSON.stringify(layout.meta)}`; // a zoom outlasts a slider's move
  if (spec.clickable) layout.dragmode = false;
  const measure = (text) => textWidth(text, font, style.fontFamily);
  legend(host, (FITS[layout.meta.kind](chart, { font, measure, tall }) ?? []).map(traceEntry));
  Object.assign(state.plot.style, { width: `${layout.width}px`, height: `${layout.height}px` });

  host.classList.toggle("wm-loading", !window.Plotly);
  host.classList.toggle("wm-clickable", spec.clickable);
  if (!window.Plotly) return;
  clearTimeout(state.rest);
  if (moveLines(chart, state)) return void (state.rest = setTimeout(state.repaint, REST_MILLISECONDS));
  const first = !state.plot.on;
  for (const label of state.plot.querySelectorAll(".annotation")) label.style.translate = "";
  state.ready = Plotly.react(state.plot, data, layout, PLOTLY_CONFIG);
  if (first) state.plot.on("plotly_relayout", (change) => (state.reset.hidden = !Object.keys(change).some((key) => key.endsWith("]"))));
  if (spec.clickable) chooseCells(host, chart, context, spec.title);
};
PANELS.chart.keepsHost = true;
