// What every panel shares. The files of this folder are joined into one scope, this one first.

// kind: (host, spec, {width, font, emit, state}) => void. It draws into an emptied host.
const PANELS = {};

// concept: [color, dash, marker]. Colors are the --wm-* variables of figure.css.
const CONCEPTS = {
  truth: ["ink", "solid", "ring"],
  ceiling: ["ink", "long", "ring"],
  baseline: ["gray", "dotted", "dot"],
  good: ["blue", "solid", "dot"],
  wrong: ["red", "solid", "cross"],
  chosen: ["green", "solid", "frame"],
  target: ["purple", "dashed", "diamond"],
  // the memory
  cleanup: ["blue", "solid", "dot"],
  raw: ["orange", "dashed", "diamond"],
  similarity: ["blue", "solid", "dot"],
  visits: ["green", "solid", "dot"],
  unwritten: ["purple", "solid", "square"],
  interference: ["red", "solid", "cross"],
  chance: ["gold", "dashdot", "triangle"],
  // the network
  network: ["blue", "solid", "dot"],
  transformer: ["sky", "dashdot", "triangle"],
  untrained: ["purple", "dashed", "square"],
  counts: ["gold", "dashdot", "triangle"],
  probe: ["green", "solid", "diamond"],
  random: ["orange", "dashed", "cross"],
  mean_difference: ["purple", "dashdot", "square"],
  patch: ["blue", "solid", "dot"],
  narrow: ["orange", "dashed", "diamond"],
  broad: ["blue", "solid", "dot"],
  compression: ["purple", "dashed", "square"],
  precision: ["gold", "dashdot", "triangle"],
  recall: ["sky", "long", "diamond"],
  detours: ["red", "solid", "cross"],
};
const DASHES = {
  solid: "none",
  dashed: "0.5em 0.42em",
  dotted: "0.05em 0.45em",
  long: "0.9em 0.42em",
  dashdot: "0.65em 0.4em 0.05em 0.4em",
};
const colorOf = (concept) => `var(--wm-${CONCEPTS[concept][0]})`;
const strokeOf = (concept, dash) => ({
  stroke: colorOf(concept),
  "stroke-dasharray": DASHES[dash ?? CONCEPTS[concept][1]],
});
const tint = (concept, share) =>
  `color-mix(in srgb, ${colorOf(concept)} ${Math.round(100 * share)}%, var(--wm-floor))`;
const placeColor = ([x, y]) => `oklab(${0.78 - 0.2 * y} ${0.26 * (x - 0.5)} ${0.28 * (0.5 - y)})`;

// On a projector, pictures take the height that the title, the controls and a sentence leave.
const zoomFor = (font) => (font > 17 ? Math.min(font / 14, Math.max(0.8, (innerHeight - 17 * font) / 480)) : font / 14);

// Text is only ever set as textContent, so no label can become markup.
function build(node, parent, attributes, text) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value != null) node.setAttribute(name, value);
  }
  if (text != null) node.textContent = text;
  parent?.append(node);
  return node;
}
const html = (tag, ...rest) => build(document.createElement(tag), ...rest);
const svg = (tag, ...rest) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function canvas(host, width, height, label) {
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  return svg("svg", host, { ...size, role: "img", "aria-label": label || "Figure" });
}

function button(parent, text, label, action) {
  const node = html("button", parent, { type: "button", "aria-label": label, title: label }, text);
  node.onclick = action;
  return node;
}

function marker(parent, concept, x, y, r) {
  const color = colorOf(concept);
  const solid = { fill: color, stroke: "var(--wm-paper)", "stroke-width": Math.min(1.5, r / 5) };
  const hollow = { fill: "none", stroke: color, "stroke-width": Math.min(Math.max(1.5, r / 3.5), 3.5) };
  const box = (k) => ({ x: x - k * r, y: y - k * r, width: 2 * k * r, height: 2 * k * r, rx: r / 4 });
  const path = (d) => ({ d: `M${x} ${y}${d}` });
  const [tag, shape, paint] = {
    dot: ["circle", { cx: x, cy: y, r: 0.85 * r }, solid],
    ring: ["circle", { cx: x, cy: y, r: 1.25 * r }, hollow],
    square: ["rect", box(0.8), solid],
    frame: ["rect", box(1.35), hollow],
    diamond: ["path", path(`m0 ${-r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`), solid],
    triangle: ["path", path(`m0 ${-r}l${r} ${1.75 * r}h${-2 * r}z`), solid],
    cross: [
      "path",
      path(`m${-0.7 * r} ${-0.7 * r}l${1.4 * r} ${1.4 * r}m0 ${-1.4 * r}l${-1.4 * r} ${1.4 * r}`),
      { ...hollow, "stroke-width": Math.max(1.5, r / 2.4), "stroke-linecap": "round" },
    ],
  }[CONCEPTS[concept][2]];
  return svg(tag, parent, { ...shape, ...paint });
}

// Each entry is [label, a function that draws its swatch in an 18 × 18 box].
function legend(host, entries) {
  if (!entries.length) return;
  const list = html("ul", host, { class: "wm-legend" });
  for (const [label, swatch] of entries) {
    const item = html("li", list);
    swatch(svg("svg", item, { viewBox: "0 0 18 18", "aria-hidden": "true" }));
    html("span", item, {}, label);
  }
}

const ruler = document.createElement("canvas").getContext("2d");
function textWidth(text, font) {
  ruler.font = `600 ${font}px "Source Sans", sans-serif`;
  return ruler.measureText(text).width;
}

function formatValue(value, percent, precise = true) {
  if (value == null) return "none";
  if (!percent) return Number(value.toPrecision(Math.abs(value) < 1 ? 3 : 4)).toLocaleString("en-US", { maximumFractionDigits: 4 });
  const nearEnd = precise && ((value > 0 && value < 0.01) || (value < 1 && value > 0.99));
  return `${Number((100 * value).toFixed(nearEnd || !precise ? 1 : 0))}%`;
}

// A scale from data to pixels, with round ticks at least `gap` pixels apart.
function scaleFor(axis, values, from, to, gap) {
  const known = values.filter((v) => v != null && (!axis.log || v > 0));
  let low = axis.low ?? (axis.names ? 0 : Math.min(...known));
  let high = axis.high ?? (axis.names ? axis.names.length - 1 : Math.max(...known));
  if (!Number.isFinite(low)) low = axis.log ? 1 : 0;
  if (!(high > low)) high = low + 1;
  const most = Math.max(2, Math.floor(Math.abs(to - from) / gap));
  let ticks = [];
  if (axis.names) {
    const every = Math.ceil(axis.names.length / (most + 1));
    ticks = axis.names.map((_, i) => i).filter((i) => i % every === 0);
  } else if (axis.log) {
    for (const steps of [[1, 2, 5], [1, 3], [1]]) {
      ticks = [];
      for (let e = Math.floor(Math.log10(low)); e <= Math.log10(high); e++) {
        ticks.push(...steps.map((m) => m * 10 ** e).filter((v) => v >= low && v <= high));
      }
      if (ticks.length <= most + 1) break;
    }
  } else {
    const rough = (high - low) / most, unit = 10 ** Math.floor(Math.log10(rough));
    const steps = axis.percent ? [1, 2, 2.5, 5, 10] : [1, 2, 5, 10];
    let step = unit * steps.find((m) => m * unit >= rough - 1e-12);
    if (!axis.percent && known.length && known.every(Number.isInteger)) step = Math.max(1, step);
    for (let i = Math.ceil(low / step - 1e-9); i * step <= high + step * 1e-9; i++) ticks.push(i * step);
  }
  const warp = axis.log ? (v) => Math.log(Math.max(v, low)) : (v) => v;
  const at = (v) =>
    from + ((to - from) * (warp(Math.min(Math.max(v, low), high)) - warp(low))) / (warp(high) - warp(low));
  const name = (v) => (axis.names ? axis.names[v] : formatValue(v, axis.percent, false));
  return { at, ticks, name };
}

// A readout that follows the pointer. `describe(x, y)` gives its lines, or nothing.
function tooltip(host, picture, describe) {
  const tip = html("div", host, { class: "wm-tip", hidden: "" });
  picture.onpointerleave = () => (tip.hidden = true);
  picture.onpointermove = picture.onpointerdown = (event) => {
    const box = picture.getBoundingClientRect(), frame = host.getBoundingClientRect();
    const lines = describe(event.clientX - box.left, event.clientY - box.top);
    tip.hidden = !lines?.length;
    if (tip.hidden) return;
    tip.textContent = lines.join("\n");
    const x = event.clientX - frame.left, fits = x + 14 + tip.offsetWidth < frame.width;
    tip.style.left = `${Math.max(0, fits ? x + 14 : x - 14 - tip.offsetWidth)}px`;
    tip.style.top = `${Math.max(0, event.clientY - frame.top - tip.offsetHeight - 10)}px`;
  };
}

const ARROW_KEYS = { ArrowUp: 0, ArrowDown: 1, ArrowLeft: 2, ArrowRight: 3 };
const OFFSETS = [[-1, 0], [1, 0], [0, -1], [0, 1]];

// Lets arrow keys move a cursor over a rows × cols picture, and Enter or Space choose a cell.
// The host keeps the focus, because it outlives the picture. `place` gives a cell's rectangle.
function keyboardCursor(host, picture, state, [rows, cols], place, label, choose) {
  const within = ([r, c]) => [Math.min(Math.max(r, 0), rows - 1), Math.min(Math.max(c, 0), cols - 1)];
  const cursor = svg("rect", picture, { class: "wm-cursor" });
  const show = (cell) => {
    state.cursor = within(cell);
    build(cursor, null, place(...state.cursor));
  };
  show(state.cursor ?? [0, 0]);
  const help = `${label}. Arrow keys move the cursor, and Enter or Space chooses.`;
  build(host, null, { tabindex: 0, role: "application", "aria-label": help });
  const voice = html("span", host, { class: "wm-unseen", "aria-live": "polite" });
  host.onkeydown = (event) => {
    if (event.target !== host) return;
    const offset = OFFSETS[ARROW_KEYS[event.key]];
    if (offset) {
      const before = state.cursor;
      show([before[0] + offset[0], before[1] + offset[1]]);
      voice.textContent = `row ${state.cursor[0]}, column ${state.cursor[1]}`;
      if (event.shiftKey) choose(state.cursor, before);
    } else if (event.key === "Enter" || event.key === " ") choose(state.cursor);
    else return;
    event.preventDefault();
  };
}
