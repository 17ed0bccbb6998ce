// What every panel shares. The scripts under web/ are joined into one scope, this one first.
// scripts.py puts COLORS and CONCEPTS from core/figures/palette.py before it.

// kind: (host, spec, {width, font, emit, state}) => void. It draws into an emptied host.
const PANELS = {};

const colorOf = (concept) => `var(--wm-${CONCEPTS[concept][0]})`;
const tint = (concept, share) =>
  `color-mix(in srgb, ${colorOf(concept)} ${Math.round(100 * share)}%, var(--wm-floor))`;

// How much larger than its stated size a picture is drawn: it takes the height that the title, the
// controls and a sentence leave. A saved figure, whose font is 16 px, is the same on any screen.
let projected = 0; // in projector mode, the share of that height which page/projector.js found room for
function zoomFor(font) {
  if (projected && font !== 16) return projected * Math.min(1.25 * (font / 14), Math.max(0.8, (innerHeight - 17 * font) / 480));
  return font === 16 ? 1.25 : innerWidth <= 640 ? 1 : Math.min(Math.max((innerHeight - 400) / 390, 1), 1.7);
}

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
function textWidth(text, font, family = '"Source Sans", sans-serif') {
  ruler.font = `600 ${font}px ${family}`;
  return ruler.measureText(text).width;
}

function formatValue(value, percent, precise = true) {
  if (value == null) return "none";
  if (!percent) return Number(value.toPrecision(Math.abs(value) < 1 ? 3 : 4)).toLocaleString("en-US", { maximumFractionDigits: 4 });
  const nearEnd = precise && ((value > 0 && value < 0.01) || (value < 1 && value > 0.99));
  return `${Number((100 * value).toFixed(nearEnd || !precise ? 1 : 0))}%`;
}

const anchored = (x, y, anchor, more) => ({ x, y, "text-anchor": anchor, dy: "0.35em", ...more });

function shadeEntry(concept, label) {
  return [label, (box) => [0.15, 0.55, 1].forEach((share, i) => {
    svg("rect", box, { x: 6 * i, y: 2, width: 6, height: 14, style: `fill:${tint(concept, share)}` });
  })];
}

function pointerIn(picture, event) {
  const box = picture.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

// A readout that follows the pointer. `describe(x, y)` gives its lines, or nothing.
let pointed; // the last pointer event on a picture and its host, so that a readout outlasts a redraw
function tooltip(host, picture, describe) {
  const tip = html("div", host, { class: "wm-tip", hidden: "" });
  const show = (event) => {
    pointed = { host, event };
    const lines = describe(...pointerIn(picture, event)), [x, y] = pointerIn(host, event);
    tip.hidden = !lines?.length;
    if (tip.hidden) return;
    tip.textContent = lines.join("\n");
    tip.style.left = `${Math.max(0, x + 14 + tip.offsetWidth < host.clientWidth ? x + 14 : x - 14 - tip.offsetWidth)}px`;
    tip.style.top = `${y - tip.offsetHeight - 10}px`;
  };
  picture.onpointermove = picture.onpointerdown = show;
  // A finger leaves as it lifts, so what it tapped stays until the next touch or scroll.
  picture.onpointerleave = (event) => void (event.pointerType === "touch" || hideTips());
  if (pointed?.host === host) show(pointed.event);
}

function hideTips() {
  pointed?.host.querySelectorAll(".wm-tip").forEach((tip) => (tip.hidden = true));
  pointed = null;
}
for (const type of ["pointerdown", "scroll"]) addEventListener(type, hideTips, { capture: true, passive: true });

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
