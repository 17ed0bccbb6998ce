// A figure as a file: an SVG or a PNG that stands alone, or its numbers as CSV.

const SLIDE_MARGIN = 24;
const PAINT = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "opacity"];
const TYPE = ["font-family", "font-size", "font-weight"];

const pagePath = () => location.pathname.split("/").at(-1) || "home";

// The page, the view and the figure, each once: rollouts-decay-path.
function fileName({ key = "", madeWith = {} }) {
  const own = key.replace(/^(lead-)?(half|full)-/, "").split("-");
  return [...new Set([pagePath(), madeWith.view, ...own])].filter(Boolean).join("-");
}

function smallPrint({ madeWith = {} }) {
  const chosen = Object.entries(madeWith).filter(([, value]) => value && value !== "auto");
  const told = chosen.map(([name, value]) => `${name}=${value.length > 40 ? `${value.slice(0, 40)}…` : value}`);
  return [`World Model Lab, ${pagePath()}`, told.join(", ")].filter(Boolean).join(": ");
}

function save(content, type, download) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", null, { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Any CSS color as rgb(), which is all that a slide program reads.
const swatch = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
function plainColor(color) {
  if (/^(none|rgb|url)/.test(color)) return color;
  swatch.fillStyle = color;
  swatch.fillRect(0, 0, 1, 1);
  return `rgb(${swatch.getImageData(0, 0, 1, 1).data.slice(0, 3).join(", ")})`;
}

// A copy of an SVG element that carries its styles as attributes, and leaves out what is unseen.
function styledCopy(node, parent) {
  if (node.nodeType === Node.TEXT_NODE) return parent.append(node.data);
  const style = getComputedStyle(node), worded = node.matches("text, tspan");
  if (style.display === "none" || style.visibility === "hidden" || node.matches(".draglayer, .hoverlayer")) return;
  const copy = parent.appendChild(node.cloneNode(false));
  for (const name of copy.getAttributeNames()) if (/^(class|style|data-.*)$/.test(name)) copy.removeAttribute(name);
  for (const name of node.matches("g, defs, clipPath") ? ["opacity"] : [...PAINT, ...(worded ? [...TYPE, "text-anchor"] : [])]) {
    const value = style.getPropertyValue(name);
    copy.setAttribute(name, name === "fill" || name === "stroke" ? plainColor(value) : value);
  }
  if (worded) copy.setAttribute("stroke", "none"); // a halo would be painted over its text
  if (node.matches("stop")) copy.setAttribute("stop-color", plainColor(style.stopColor));
  if (node.matches("image")) copy.setAttribute("image-rendering", "optimizeSpeed");
  for (const child of node.childNodes) styledCopy(child, copy);
}

// HTML text as SVG, a line at a time as the browser wrapped it.
function writeText(node, parent) {
  const style = getComputedStyle(node.parentElement), range = new Range(), lines = new Map();
  for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const box = range.getBoundingClientRect();
    if (box.width) lines.set(box.top, [...(lines.get(box.top) ?? [box]), word]);
  }
  const look = Object.fromEntries(TYPE.map((name) => [name, style.getPropertyValue(name)]));
  for (const [box, ...words] of lines.values()) {
    svg("text", parent, { x: box.left, y: box.top + 0.8 * box.height, fill: plainColor(style.color), ...look }, words.join(" "));
  }
}

function flatten(node, parent) {
  if (node.nodeType === Node.TEXT_NODE) return writeText(node, parent);
  if (getComputedStyle(node).display === "none") return;
  if (!node.matches("svg")) return node.childNodes.forEach((child) => flatten(child, parent));
  const { a, d, e, f } = node.getScreenCTM(), group = svg("g", parent, { transform: `matrix(${a} 0 0 ${d} ${e} ${f})` });
  for (const child of node.children) styledCopy(child, group);
}

// The figure is drawn again out of sight, so that a phone saves the same picture as a desktop.
async function slideOf(figure) {
  const slide = html("wm-figure", figure.closest(".stApp"), { class: "wm-slide", "aria-hidden": "true" });
  const panels = figure.shown().map((spec) => ({ ...spec, steerable: false, clickable: false }));
  const wide = panels.reduce((sum, { kind }) => sum + (kind === "chart" ? 620 : 380), 0);
  slide.style.width = `${Math.min(Math.max(wide, panels[0].kind === "chart" ? 820 : 480), 1240)}px`;
  try {
    slide.input = { figure: JSON.stringify({ panels, players: [], actions: [] }) };
    slide.update();
    await Promise.all(slide.slots.map(({ state }) => state.ready));
    html("div", slide, { class: "wm-caption wm-moment" }, figure.moment());
    html("div", slide, { class: "wm-caption wm-small-print" }, smallPrint(figure.input));
    const box = slide.getBoundingClientRect(), [width, height] = [box.width, box.height].map((side) => Math.ceil(side) + 2 * SLIDE_MARGIN);
    const picture = svg("svg", null, { width, height, viewBox: `0 0 ${width} ${height}` });
    svg("rect", picture, { width, height, fill: getComputedStyle(slide).backgroundColor });
    flatten(slide, svg("g", picture, { transform: `translate(${SLIDE_MARGIN - box.left} ${SLIDE_MARGIN - box.top})` }));
    return new XMLSerializer().serializeToString(picture);
  } finally {
    slide.remove();
  }
}

async function pngOf(markup) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(markup)}` });
  await image.decode();
  const sheet = new OffscreenCanvas(2 * image.width, 2 * image.height);
  sheet.getContext("2d").drawImage(image, 0, 0, sheet.width, sheet.height);
  return sheet.convertToBlob();
}

// kind: (spec) => rows, each {column: value}. Any other panel may bring a `table` of columns.
const ROWS = {
  chart({ chart: { data, layout } }) {
    const { kind, columns } = layout.meta;
    const head = (name) => unescaped(columns[name] || (kind === "bars" ? "value" : name));
    const named = (name, value) => layout[`${name}axis`].labelalias?.[value] ?? value;
    const point = (x, y) => ({ [head("x")]: named("x", x), ...(y !== undefined && { [head("y")]: named("y", y) }) });
    const band = ({ customdata }, i) => customdata?.[i][0] != null && { low: customdata[i][0], high: customdata[i][1] };
    const rows = data.filter((trace) => trace.hoverinfo !== "skip").flatMap((trace) => {
      const series = trace.name || undefined;
      if (trace.z) return trace.z.flatMap((row, y) => row.map((z, x) => ({ series, ...point(x, trace.y ? undefined : y), [head("z")]: z })));
      if (trace.type === "bar") return trace.x.map((x, i) => ({ series: [trace.hovertext[i], series].filter(Boolean).join(", "), ...point(x), ...band(trace, i) }));
      if (kind === "bars") return { series, ...point(trace.x[0]) };
      return trace.x.map((x, i) => ({ series, label: trace.text?.[i], ...point(x, trace.y[i]), ...band(trace, i) }));
    });
    return rows.map((row) => Object.fromEntries(Object.entries(row).map(([name, v]) => [name, typeof v === "string" ? unescaped(v) : v])));
  },
};
const rowsOf = (spec) => spec.table
  ? Object.values(spec.table)[0].map((_, i) => Object.fromEntries(Object.entries(spec.table).map(([name, values]) => [name, values[i]])))
  : (ROWS[spec.kind]?.(spec) ?? []);

// A spreadsheet would run text that begins like a formula.
function csvField(value) {
  const text = typeof value === "string" && /^\s*[=+\-@]/.test(value) && !/^-[\d.]+$/.test(value) ? `'${value}` : String(value ?? "");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// One row for each value on show. `settings` are repeated on each, so that files can be stacked.
function saveCsv(figures, settings, name) {
  const rows = figures.flatMap((figure) => figure.shown().flatMap((spec) =>
    rowsOf(spec).map((row) => ({ figure: spec.title || undefined, at: figure.moment() || undefined, ...row }))));
  const heads = [...new Set(rows.flatMap((row) => Object.keys(row).filter((name) => row[name] !== undefined)))];
  const table = [[...heads, ...Object.keys(settings)], ...rows.map((row) => [...heads.map((name) => row[name]), ...Object.values(settings)])];
  save(`\ufeff${table.map((row) => row.map(csvField).join(",")).join("\n")}\n`, "text/csv", `${name}.csv`);
}

function downloadMenu(figure) {
  const menu = html("details", figure, { class: "wm-download" });
  const opener = html("summary", menu, { "aria-label": "Download this figure", title: "Download this figure" });
  svg("path", svg("svg", opener, { viewBox: "0 0 18 18", "aria-hidden": "true" }), { d: "M9 3v9M5.5 8.5L9 12l3.5-3.5M4 15h10" });
  const row = html("div", menu, { class: "wm-buttons" });
  const offer = (name, action) => button(row, name, `Download ${name}`, () => ((menu.open = false), opener.focus(), action()));
  offer("SVG", async () => save(await slideOf(figure), "image/svg+xml", `${fileName(figure.input)}.svg`));
  offer("PNG", async () => save(await pngOf(await slideOf(figure)), "image/png", `${fileName(figure.input)}.png`));
  const settings = () => Object.fromEntries(Object.entries(figure.input.madeWith ?? {}).map(([name, value]) => [`setting_${name}`, value]));
  const csv = offer("CSV", () => saveCsv([figure], settings(), fileName(figure.input)));
  opener.addEventListener("click", () => (csv.hidden = !figure.shown().some((spec) => rowsOf(spec).length)));
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && ((menu.open = false), opener.focus()));
}

addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".wm-download[open]")) menu.open = menu.contains(target);
  const settings = target.closest?.("[data-csv]")?.dataset.csv; // the button in exports.py
  if (settings) saveCsv([...document.querySelectorAll(".st-key-stage wm-figure")], JSON.parse(settings), pagePath());
});
