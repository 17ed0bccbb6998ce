// A world with no grid: states as discs, joined where an action leads from one to the other.
// It takes a board's layers, whose cells are then the states' positions.

// Fits `points` into a box. `radius` is as large as the crowded tenth of the discs allows.
function graphFrame(points, width, height, largest) {
  const gaps = points.map((p) => Math.min(...points.map((q) => (p === q ? 9 : Math.hypot(p[0] - q[0], p[1] - q[1])))));
  const gap = Math.max(gaps.sort((a, b) => a - b)[Math.floor(gaps.length / 10)], 0.05);
  const [rows, columns] = [0, 1].map((axis) => Math.max(...points.map((point) => point[axis])) + gap);
  const scale = Math.min(width / columns, height / rows);
  const center = (point) => [scale * (point[1] + gap / 2), scale * (point[0] + gap / 2)];
  return { center, width: scale * columns, height: scale * rows, radius: Math.min(0.37 * gap * scale, largest) };
}

// A one-way edge bends and has a head, so that it hides no other.
function drawEdge(parent, [x1, y1], [x2, y2], radius, oneWay) {
  const look = { fill: "none", stroke: "var(--wm-gray)", "stroke-width": Math.min(1.3, radius / 6), opacity: 0.7 };
  if (!oneWay) return svg("path", parent, { d: `M${x1} ${y1}L${x2} ${y2}`, ...look });
  const bend = [(x1 + x2) / 2 + 0.12 * (y2 - y1), (y1 + y2) / 2 - 0.12 * (x2 - x1)];
  const angle = Math.atan2(y2 - bend[1], x2 - bend[0]), head = Math.min(8, 0.7 * radius);
  const back = ([x, y], reach, turn = 0) => [x - reach * Math.cos(angle + turn), y - reach * Math.sin(angle + turn)];
  const tip = back([x2, y2], radius + 1);
  svg("path", parent, { d: `M${x1} ${y1}Q${bend} ${tip}M${back(tip, head, 0.45)}L${tip}L${back(tip, head, -0.45)}`, ...look });
}

// Towers of Hanoi. A state's name gives each disc's peg, smallest disc first.
function drawPegs(parent, name, x, y, width) {
  const unit = width / 3, thick = unit / 2.6, base = y + 1.6 * thick, stacked = [0, 0, 0];
  const pegX = (peg) => x + (peg - 1) * unit;
  const frame = stacked.map((_, peg) => `M${pegX(peg)} ${base}v${-3.4 * thick}`).join("");
  svg("path", parent, { d: `${frame}M${x - width / 2} ${base}h${width}`, stroke: "var(--wm-gray)", "stroke-width": width / 50 });
  [...name].map((peg, disc) => ["ABC".indexOf(peg), disc]).reverse().forEach(([peg, disc]) => {
    const across = unit * (0.46 + 0.25 * disc), top = base - ++stacked[peg] * thick;
    svg("rect", parent, { x: pegX(peg) - across / 2, y: top, width: across, height: 0.9 * thick, rx: thick / 3, fill: `var(--wm-${["orange", "green", "purple"][disc]})` });
  });
}

function drawMarkedPosition(host, { layers, points, states }, width, font) {
  const cell = layers.findLast((layer) => layer?.type === "markers" && layer.concept !== "wrong")?.cells[0];
  const name = states[points.findIndex((point) => String(point) === String(cell))];
  if (!name) return;
  const across = Math.min(width, 6.5 * font), picture = canvas(host, across, 0.46 * across + 1.3 * font, `Discs, smallest first, on pegs ${name}`);
  drawPegs(picture, name, across / 2, 0.24 * across, across);
  [..."ABC"].forEach((peg, i) => svg("text", picture, anchored(((i + 0.5) * across) / 3, 0.46 * across + 0.6 * font, "middle"), peg));
}

function graphFacts({ points, states, layers }) {
  const nameOf = (cell) => states[points.findIndex((point) => String(point) === String(cell))];
  const drawn = layers.filter((layer) => ["heat", "markers"].includes(layer?.type));
  return drawn.flatMap((layer) => FACTS[layer.type](layer, points)).map(([cell, series, value, written]) =>
    ({ series, state: nameOf(cell), value, told: [series, written].filter(Boolean).join(": ") }));
}
ROWS.graph = (spec) => graphFacts(spec).map(({ told, ...fact }) => fact);

PANELS.graph = (host, spec, { width, font, emit, state }) => {
  const { points, states } = spec, most = (spec.discs ? 0.95 : 1.3) * spec.size * zoomFor(font);
  const frame = graphFrame(points, Math.min(width, 1.6 * most), most, 1.9 * font), { radius } = frame;
  if (spec.discs) drawMarkedPosition(host, spec, width, font);
  const picture = canvas(host, frame.width, frame.height, spec.title), centers = points.map(frame.center);
  const board = { picture, center: frame.center }, layers = spec.layers.filter(Boolean);
  const ofType = (type) => layers.filter((layer) => layer.type === type);
  const disc = (i, look) => svg("circle", picture, { cx: centers[i][0], cy: centers[i][1], r: radius, ...look });

  for (const [from, to, oneWay] of spec.edges) drawEdge(picture, centers[from], centers[to], radius, oneWay);
  const entries = ofType("segments").map((layer) => LAYERS.segments(layer, { ...board, size: 2.2 * radius }));
  points.forEach((_, i) => disc(i, { fill: "var(--wm-floor)", stroke: "var(--wm-gray)", "stroke-width": 0.6 }));
  for (const layer of ofType("heat")) {
    const top = layer.top ?? Math.max(...layer.values, 1e-12);
    layer.values.forEach((value, i) => disc(i, { fill: colorOf(layer.concept), opacity: 0.85 * Math.min(1, value / top) }));
    entries.push(shadeEntry(layer.concept, layer.label));
  }
  for (const layer of ofType("markers")) { // each reaches past its disc, where the name leaves it in view
    entries.push(LAYERS.markers(layer, { ...board, size: (CONCEPTS[layer.concept][2] === "ring" ? 3.3 : 5.4) * radius }));
  }
  const size = Math.min(font, (1.8 * radius * font) / Math.max(...states.map((name) => textWidth(name, font))));
  if (spec.discs) states.forEach((name, i) => drawPegs(picture, name, ...centers[i], 1.75 * radius));
  else if (size >= 7.5) { // otherwise the pointer reads the names
    const look = { class: "wm-name", style: `font-size:${size}px;stroke-width:${size / 6}px` };
    states.forEach((name, i) => svg("text", picture, anchored(...centers[i], "middle", look), name));
  }
  legend(host, entries.filter(([label]) => label));

  const stateAt = (x, y) => {
    const away = centers.map((center) => Math.hypot(center[0] - x, center[1] - y)), nearest = Math.min(...away);
    return nearest < Math.max(1.4 * radius, 16) ? away.indexOf(nearest) : -1;
  };
  tooltip(host, picture, (x, y) => {
    const i = stateAt(x, y);
    return i < 0 ? null : [states[i], ...graphFacts(spec).filter((fact) => fact.state === states[i]).map((fact) => fact.told), ...spec.exits[i]];
  });
  if (spec.clickable) {
    const choose = (i) => i >= 0 && emit("click", i);
    const place = (_, i) => ({ x: centers[i][0] - radius, y: centers[i][1] - radius, width: 2 * radius, height: 2 * radius });
    picture.style.cursor = "pointer";
    picture.onclick = (event) => choose(stateAt(...pointerIn(picture, event)));
    keyboardCursor(host, picture, state, [1, points.length], place, spec.title, ([, i]) => choose(i));
  }
};
