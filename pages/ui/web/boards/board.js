// A grid world, with layers drawn on it.

const TILE_NAMES = { "#": "wall", ".": "floor", a: "color a", b: "color b", c: "color c", H: "hole", G: "goal" };
const SMALLEST_LETTERED = 16; // pixels: a smaller cell holds no text
const MOVE_NAMES = ["up", "down", "left", "right"];
const TILE_FILLS = { "#": "wall", a: "tile-a", b: "tile-b", c: "tile-c" };

function drawTile(parent, tile, x, y, size, muted) {
  const fill = `var(--wm-${(muted && tile !== "#" ? null : TILE_FILLS[tile]) ?? "floor"})`;
  const gap = size > 9 ? 0.6 : 0, side = size - 2 * gap;
  svg("rect", parent, { x: x + gap, y: y + gap, width: side, height: side, rx: Math.min(4, size / 10), fill });
}

// Drawn over any shading, so that a tile never depends on its color alone.
function drawTileSign(parent, tile, x, y, size) {
  if (tile === "H") {
    svg("circle", parent, { cx: x + size / 2, cy: y + size / 2, r: 0.3 * size, fill: "var(--wm-wall)" });
  } else if (tile === "G") {
    const u = size / 10, d = `M${x + 3.2 * u} ${y + 8 * u}v${-6 * u}l${4.4 * u} ${1.7 * u}l${-4.4 * u} ${1.7 * u}`;
    svg("path", parent, { d, fill: "var(--wm-green)", stroke: "var(--wm-ink)", "stroke-width": u / 2 });
  } else if ("abc".includes(tile) && size >= 16) {
    const font = Math.min(Math.max(9, 0.24 * size), 15);
    svg("text", parent, { x: x + 0.1 * size, y: y + font + 1, style: `font-size:${font}px` }, tile);
  }
}

const tileEntry = (tile) => [TILE_NAMES[tile], (box) => {
  drawTile(box, tile, 0, 0, 18);
  drawTileSign(box, tile, 0, 0, 18);
}];

// The picture of a grid with square cells, and how to go between cells and pixels.
function gridCanvas(host, rows, wrap, width, most, label) {
  const shape = [rows.length, rows[0].length], pad = 4;
  const size = Math.min((width - 2 * pad) / shape[1], (most - 2 * pad) / shape[0], most / 4);
  const picture = canvas(host, size * shape[1] + 2 * pad, size * shape[0] + 2 * pad, label);
  const edge = { x: 1.5, y: 1.5, width: size * shape[1] + 5, height: size * shape[0] + 5, rx: 5 };
  svg("rect", picture, { ...edge, class: "wm-edge", "stroke-dasharray": wrap ? "3 5" : null });
  const corner = (r, c) => [pad + c * size, pad + r * size];
  return {
    picture, size, shape, corner,
    center: ([r, c]) => corner(r + 0.5, c + 0.5),
    place: (r, c) => ({ x: corner(r, c)[0], y: corner(r, c)[1], width: size, height: size }),
    cellAt: (x, y) => [Math.floor((y - pad) / size), Math.floor((x - pad) / size)],
    eachTile: (visit) => rows.forEach((row, r) => [...row].forEach((tile, c) => visit(tile, r, c))),
  };
}

function drawArrow(parent, concept, [x, y], move, reach, size) {
  const [down, right] = OFFSETS[move], head = Math.min(0.17 * size, 0.7 * reach), stem = 0.4 * head;
  const along = (a, b) => `${x + right * a - down * b} ${y + down * a + right * b}`;
  const neck = reach - head, outline = [[0, stem], [neck, stem], [neck, head], [reach, 0], [neck, -head], [neck, -stem], [0, -stem]];
  const hollow = CONCEPTS[concept][0] === "ink"; // the truth is an outline for predictions to fill
  svg("path", parent, {
    d: `M${outline.map((p) => along(...p)).join("L")}z`,
    fill: hollow ? "none" : colorOf(concept), stroke: hollow ? colorOf(concept) : "none", "stroke-width": 1.3,
  });
}

const LAYERS = {
  heat(layer, grid, open) {
    const top = layer.top ?? Math.max(...layer.values, 1e-12);
    layer.values.forEach((value, state) => {
      if (!(value > 0.004 * top)) return;
      const { x, y } = grid.place(...open[state]), side = grid.size - 1.2;
      const look = { fill: colorOf(layer.concept), opacity: 0.85 * Math.min(1, value / top) };
      svg("rect", grid.picture, { x: x + 0.6, y: y + 0.6, width: side, height: side, rx: Math.min(4, side / 10), ...look });
    });
    return shadeEntry(layer.concept, layer.label);
  },
  markers(layer, grid) {
    layer.cells.forEach((cell, i) => {
      const radius = Math.max(0.29 * grid.size, 3) * (layer.scale[i] ?? layer.scale);
      if (cell?.[0] >= 0) marker(grid.picture, layer.concept, ...grid.center(cell), radius).dataset.concept = layer.concept;
    });
    return [layer.label, (box) => marker(box, layer.concept, 9, 9, 5.6)];
  },
  arrows(layer, grid) {
    layer.cells.forEach((cell, i) => layer.chances[i].forEach((chance, move) => {
      const reach = (chance / layer.top) * grid.size * (layer.cells.length > 2 ? 0.48 : 1);
      if (reach > 1) drawArrow(grid.picture, layer.concept, grid.center(cell), move, reach, grid.size);
    }));
    return [layer.label, (box) => drawArrow(box, layer.concept, [1, 9], 3, 16, 36)];
  },
  segments(layer, grid) {
    const look = { stroke: colorOf(layer.concept), "stroke-linecap": "round" };
    layer.ends.forEach(([a, b], i) => {
      const width = Math.max(1.2, grid.size * (0.03 + 0.09 * (layer.weights?.[i] ?? 0.5)));
      svg("path", grid.picture, { d: `M${grid.center(a)}L${grid.center(b)}`, "stroke-width": width, ...look });
    });
    return [layer.label, (box) => svg("path", box, { d: "M2 9h14", "stroke-width": 3, ...look })];
  },
  texts(layer, grid) {
    if (grid.size < SMALLEST_LETTERED) return;
    const look = { class: "wm-name", style: `font-size:${Math.min(Math.max(0.36 * grid.size, 10), 18)}px` };
    layer.cells.forEach((cell, i) => svg("text", grid.picture, anchored(...grid.center(cell), "middle", look), layer.words[i]));
  },
};

// What the layers say of each cell: for the pointer, which reads what is too small to print, and the CSV.
const FACTS = {
  heat: ({ values, label, percent }, open) => open.map((cell, i) => [cell, label || "value", values[i], formatValue(values[i], percent)]),
  markers: ({ cells, label, concept }) => cells.filter((cell) => cell?.[0] >= 0).map((cell) => [cell, label || concept]),
  arrows: ({ cells, chances, label, percent }) => cells.flatMap((cell, i) => chances[i].flatMap((chance, move) => {
    const name = `${label} ${MOVE_NAMES[move]}`.trim();
    return chance > 0 ? [percent ? [cell, name, chance, formatValue(chance, true)] : [cell, name]] : [];
  })),
  segments: ({ ends, label, concept, weights }) => ends.map(([a, b], i) => [a, `${label || concept} to (${b.join(", ")})`, weights?.[i]]),
  texts: ({ cells, words, label }) => cells.map((cell, i) => [cell, label, words[i], words[i]]),
};

function boardFacts({ rows, layers }) {
  const open = rows.flatMap((row, r) => [...row].flatMap((tile, c) => (tile === "#" ? [] : [[r, c]])));
  return layers.flatMap((layer) => FACTS[layer?.type]?.(layer, open) ?? []).map(([[row, column], series, value, written]) =>
    ({ series, row, column, value, told: [series, written].filter(Boolean).join(": ") }));
}
ROWS.board = (spec) => boardFacts(spec).map(({ told, ...fact }) => fact);

PANELS.board = (host, spec, { width, font, emit, state, pending }) => {
  const grid = gridCanvas(host, spec.rows, spec.wrap, width, spec.size * zoomFor(font), spec.title);
  const layers = spec.layers.filter(Boolean), open = [], tiles = new Set();
  const isShading = (layer) => layer.type === "heat";
  const shading = layers.filter(isShading);
  grid.eachTile((tile, r, c) => {
    drawTile(grid.picture, tile, ...grid.corner(r, c), grid.size, shading.length > 0);
    if (tile !== "#") open.push([r, c]);
    tiles.add(tile);
  });
  const draw = (layer) => LAYERS[layer.type](layer, grid, open);
  const shaded = shading.map(draw);
  grid.eachTile((tile, r, c) => drawTileSign(grid.picture, tile, ...grid.corner(r, c), grid.size));
  const entries = [...layers.filter((layer) => !isShading(layer)).map(draw), ...shaded];
  if (spec.key) legend(host, [...entries.filter((entry) => entry?.[0]), ...[..."HG"].filter((t) => tiles.has(t)).map(tileEntry)]);

  const stateAt = ([r, c]) => open.findIndex((cell) => cell[0] === r && cell[1] === c);
  let facts;
  // Where values are too small to print, a finger's first tap reads a cell and its second chooses it.
  const readsFirst = spec.clickable && grid.size < SMALLEST_LETTERED && layers.some((layer) => layer.type === "texts");
  tooltip(host, grid.picture, (x, y) => {
    const cell = grid.cellAt(x, y), here = (fact) => fact.row === cell[0] && fact.column === cell[1];
    if (stateAt(cell) < 0) return null;
    const hint = readsFirst && pointed.event.pointerType === "touch" ? ["Tap again to choose"] : [];
    return [`(${cell.join(", ")})`, ...(facts ??= boardFacts(spec)).filter(here).map((fact) => fact.told), ...hint];
  });
  if (spec.clickable) {
    const choose = (cell) => stateAt(cell) >= 0 && emit("click", cell);
    grid.picture.style.cursor = "pointer";
    grid.picture.onclick = (event) => {
      const cell = grid.cellAt(...pointerIn(grid.picture, event)), again = state.tapped === String(cell);
      state.tapped = String(cell);
      if (again || !readsFirst || pointed?.event.pointerType !== "touch") choose(cell);
    };
    keyboardCursor(host, grid.picture, state, grid.shape, grid.place, spec.title, choose);
    if (spec.drags) dragHandle(host, grid, pending("click").at(-1) ?? spec.drags, state, (cell) => stateAt(cell) >= 0, choose);
  }
};

// Only the handle keeps a finger from scrolling. The host holds the pointer, since it outlives the picture.
function dragHandle(host, grid, cell, state, isOpen, choose) {
  const handle = svg("rect", grid.picture, { ...grid.place(...cell), rx: grid.size / 6, class: "wm-handle" });
  grid.picture.addEventListener("touchstart", (event) => event.target === handle && event.preventDefault(), { passive: false });
  handle.onpointerdown = (event) => {
    state.dragged = String(cell);
    host.setPointerCapture(event.pointerId);
  };
  host.onpointermove = (event) => {
    const over = grid.cellAt(...pointerIn(grid.picture, event));
    if (!state.dragged || state.dragged === String(over) || !isOpen(over)) return;
    state.dragged = String(over);
    choose(over);
  };
  host.onlostpointercapture = (event) => event.target === host && (state.dragged = null);
}

// Built once and kept, so that a button does not lose the focus when the board is redrawn.
function steeringPad(parent, emit) {
  const pad = html("div", parent, { class: "wm-buttons wm-pad", role: "group", "aria-label": "Steer" });
  html("span", pad, {}, "Steer");
  for (const move of [2, 0, 1, 3]) button(pad, "↑↓←→"[move], `Move ${MOVE_NAMES[move]}`, () => emit("move", move));
  pad.onkeydown = (event) => {
    if (!(event.key in ARROW_KEYS)) return;
    event.preventDefault();
    emit("move", ARROW_KEYS[event.key]);
  };
}
