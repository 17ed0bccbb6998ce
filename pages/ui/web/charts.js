// Lines, bars, heat maps, scatter plots and vector strips.

const anchored = (x, y, anchor, more) => ({ x, y, "text-anchor": anchor, dy: "0.35em", ...more });

// Pushes labels apart so that none overlap, and keeps them between top and bottom.
function spread(labels, gap, top, bottom) {
  labels.sort((a, b) => a.y - b.y);
  labels.forEach((label, i) => (label.y = Math.max(label.y, i ? labels[i - 1].y + gap : top)));
  for (let i = labels.length - 1; i >= 0; i--) {
    labels[i].y = Math.min(labels[i].y, i + 1 < labels.length ? labels[i + 1].y - gap : bottom);
  }
}

PANELS.lines = (host, spec, { width, font }) => {
  const height = Math.round(spec.height * Math.min(1, 0.35 + width / 800) * zoomFor(font));
  const named = spec.series.filter((s) => s.name);
  const nameWidth = Math.max(0, ...named.map((s) => textWidth(s.name, font)));
  const direct = nameWidth < 0.27 * width; // otherwise the names go in a legend
  const top = 2 * font, bottom = height - 3 * font;
  const ys = spec.series.flatMap((s) => [...s.y, ...(s.band?.flat() ?? [])]);
  const y = scaleFor(spec.y, ys, bottom, top, 2.3 * font);
  const left = Math.max(...y.ticks.map((v) => textWidth(y.name(v), font)), 10) + 8;
  const right = width - (direct && named.length ? nameWidth + 24 : 1.5 * font);
  const xs = spec.series.flatMap((s) => s.x);
  const widest = Math.max(2 * font, ...(spec.x.names ?? []).map((n) => textWidth(n, font)));
  const x = scaleFor(spec.x, xs, left + 5, right, widest + font);

  const ends = named.map((s) => `${s.name} ends at ${formatValue(s.y.at(-1), spec.y.percent)}`);
  const picture = canvas(host, width, height, `${spec.y.label} by ${spec.x.label}. ${ends.join(". ")}`);
  for (const v of y.ticks) {
    svg("path", picture, { d: `M${left} ${y.at(v)}H${right}`, class: "wm-rule" });
    svg("text", picture, anchored(left - 6, y.at(v), "end"), y.name(v));
  }
  for (const v of x.ticks) {
    svg("path", picture, { d: `M${x.at(v)} ${bottom}v4`, class: "wm-axis" });
    svg("text", picture, anchored(x.at(v), bottom + font, "middle"), x.name(v));
  }
  svg("path", picture, { d: `M${left} ${bottom}H${right}`, class: "wm-axis" });
  svg("text", picture, anchored(0, 0.6 * font, "start"), spec.y.label);
  svg("text", picture, anchored((left + right) / 2, height - 0.7 * font, "middle"), spec.x.label);
  if (spec.cursor != null) {
    svg("path", picture, { d: `M${x.at(spec.cursor)} ${top}V${bottom}`, class: "wm-now" });
  }

  const points = (s, values) =>
    s.x.flatMap((v, i) => (values[i] == null ? [] : [[x.at(v), y.at(values[i])]]));
  for (const s of spec.series.filter((s) => s.band)) {
    const outline = [...points(s, s.band[0]), ...points(s, s.band[1]).reverse()];
    svg("polygon", picture, { points: outline.join(" "), fill: colorOf(s.concept), opacity: 0.17 });
  }
  const labels = [];
  for (const s of spec.series) {
    const path = points(s, s.y);
    if (!path.length) continue;
    const look = { class: "wm-line", "data-name": s.name, ...strokeOf(s.concept, s.dash) };
    svg("polyline", picture, { points: path.join(" "), ...look });
    const reference = ["ceiling", "baseline"].includes(s.concept);
    if (path.length === 1 || (!reference && path.length <= 13)) {
      for (const point of path) marker(picture, s.concept, ...point, 0.32 * font);
    }
    if (s.name) labels.push({ s, y: path.at(-1)[1], end: path.at(-1) });
  }
  if (direct) {
    spread(labels, 1.1 * font, top - 0.5 * font, bottom);
    for (const { s, y: at, end } of labels) {
      const color = colorOf(s.concept);
      svg("path", picture, { d: `M${right + 6} ${end[1]}L${right + 15} ${at}`, stroke: color, opacity: 0.6 });
      svg("text", picture, anchored(right + 18, at, "start", { class: "wm-name", style: `fill:${color}` }), s.name);
    }
  } else {
    legend(host, named.map((s) => [s.name, (box) => {
      build(box, null, { viewBox: "0 0 34 18", class: "wm-wide" });
      svg("path", box, { d: "M1 9h32", class: "wm-line", ...strokeOf(s.concept, s.dash) });
    }]));
  }
  tooltip(host, picture, (px) => {
    if (!xs.length) return null;
    const near = xs.reduce((a, b) => (Math.abs(x.at(b) - px) < Math.abs(x.at(a) - px) ? b : a));
    const shown = named.filter((s) => s.x.includes(near));
    const value = (s) => formatValue(s.y[s.x.indexOf(near)], spec.y.percent);
    return [`${spec.x.label}: ${x.name(near)}`, ...shown.map((s) => `${s.name}: ${value(s)}`)];
  });
};

PANELS.bars = (host, spec, { width, font }) => {
  const nameWidth = Math.max(0, ...spec.items.map((item) => textWidth(item.name, font)));
  const stacked = nameWidth > 0.36 * width; // on a phone, each name goes above its bar
  const thick = (spec.items.length > 6 || stacked ? 1.25 : 2.1) * font;
  const left = stacked ? 0.8 * font : nameWidth + 12, top = (0.4 + 1.3 * spec.marks.length) * font;
  let bottom = top;
  const tops = spec.items.map((item, i) => {
    bottom += (item.gap && i ? 0.8 * font : 0) + (stacked ? 1.7 : 0.6) * font + thick;
    return bottom - thick;
  });
  bottom += 0.6 * font;
  const all = [...spec.items, ...spec.marks].flatMap((item) => [item.value, ...(item.interval ?? [])]);
  const x = scaleFor({ ...spec.x, low: spec.x.low ?? 0 }, all, left, width - 3.2 * font, 3.6 * font);
  const told = (item) => `${item.name} ${formatValue(item.value, spec.x.percent)}`;
  const picture = canvas(host, width, bottom + 3 * font, [...spec.items, ...spec.marks].map(told).join(". "));
  for (const v of x.ticks) {
    svg("path", picture, { d: `M${x.at(v)} ${top}V${bottom}`, class: "wm-rule" });
    svg("text", picture, anchored(x.at(v), bottom + 0.8 * font, "middle"), x.name(v));
  }
  svg("text", picture, anchored((left + width - 3 * font) / 2, bottom + 2.2 * font, "middle"), spec.x.label);
  spec.marks.forEach((mark, i) => {
    const at = x.at(mark.value), y = (0.7 + 1.3 * i) * font, flipped = at > width / 2;
    svg("path", picture, { d: `M${at} ${y - 0.5 * font}V${bottom}`, "stroke-width": 1.5, ...strokeOf(mark.concept) });
    svg("text", picture, anchored(at + (flipped ? -6 : 6), y, flipped ? "end" : "start", { class: "wm-name" }), told(mark));
  });
  spec.items.forEach((item, i) => {
    const middle = tops[i] + thick / 2, end = x.at(item.value ?? 0);
    const where = stacked ? [left, tops[i] - 0.7 * font, "start"] : [left - 10, middle, "end"];
    svg("text", picture, anchored(...where, { class: "wm-name wm-light" }), item.name);
    const size = { x: left, y: tops[i], width: Math.max(end - left, 1), height: thick, rx: 3 };
    svg("rect", picture, { ...size, fill: colorOf(item.concept) });
    const [low, high] = (item.interval ?? [item.value, item.value]).map((v) => x.at(v ?? 0));
    if (high - low > 1) {
      svg("path", picture, { d: `M${low} ${middle - 4}v8m0 -4H${high}m0 -4v8`, class: "wm-whisker" });
    }
    const value = item.value == null ? "nothing to score" : formatValue(item.value, spec.x.percent);
    svg("text", picture, anchored(Math.max(end, high) + 6, middle, "start", { class: "wm-name" }), value);
  });
};

PANELS.heatmap = (host, spec, { width, font, emit, state }) => {
  const rows = spec.y.names.length, cols = spec.x.names.length, top = 1.8 * font;
  const left = Math.max(...spec.y.names.map((name) => textWidth(name, font))) + 8;
  const w = (width - left - 4) / cols, h = Math.min(Math.max(1.15 * font, (238 * zoomFor(font)) / rows), 2.6 * font);
  const bottom = top + rows * h, high = spec.scale.high;
  const picture = canvas(host, width, bottom + 3 * font, `${spec.scale.label} by ${spec.x.label} and ${spec.y.label}`);
  const place = (line, col) => ({ x: left + col * w, y: top + line * h, width: w, height: h });
  const valueAt = (line, col) => spec.values[rows - 1 - line]?.[col];
  for (let line = 0; line < rows; line++) {
    svg("text", picture, anchored(left - 6, top + (line + 0.5) * h, "end"), spec.y.names[rows - 1 - line]);
    for (let col = 0; col < cols; col++) {
      const value = valueAt(line, col);
      const fill = value == null ? "none" : tint(spec.concept, value / high);
      svg("rect", picture, { ...place(line, col), style: `fill:${fill}`, stroke: "var(--wm-paper)" });
    }
  }
  const every = Math.ceil((Math.max(...spec.x.names.map((name) => textWidth(name, font))) + 4) / w);
  spec.x.names.forEach((name, col) => {
    if (col % every === 0) svg("text", picture, anchored(left + (col + 0.5) * w, bottom + 0.9 * font, "middle"), name);
  });
  svg("text", picture, anchored(0, 0.6 * font, "start"), spec.y.label);
  svg("text", picture, anchored((left + width) / 2, bottom + 2.3 * font, "middle"), spec.x.label);
  if (spec.selected) {
    svg("rect", picture, { ...place(rows - 1 - spec.selected[0], spec.selected[1]), class: "wm-selected" });
  }
  legend(host, [shadeEntry(spec.concept, `${spec.scale.label}, 0 to ${formatValue(high, spec.scale.percent)}`)]);
  const cellAt = (px, py) => [Math.floor((py - top) / h), Math.floor((px - left) / w)];
  tooltip(host, picture, (px, py) => {
    const [line, col] = cellAt(px, py), value = valueAt(line, col);
    return value == null ? null : [
      `${spec.x.label}: ${spec.x.names[col]}`,
      `${spec.y.label}: ${spec.y.names[rows - 1 - line]}`,
      `${spec.scale.label}: ${formatValue(value, spec.scale.percent)}`,
    ];
  });
  if (!spec.clickable) return;
  const choose = ([line, col]) => valueAt(line, col) != null && emit("click", [rows - 1 - line, col]);
  picture.style.cursor = "pointer";
  picture.onclick = (event) => choose(cellAt(...pointerIn(picture, event)));
  keyboardCursor(host, picture, state, [rows, cols], place, spec.title, choose);
};

PANELS.scatter = (host, spec, { width, font }) => {
  const side = Math.min(width, 0.42 * innerHeight, 364 * zoomFor(font)), picture = canvas(host, side, side, spec.title);
  const ranges = [0, 1].map((k) => spec.points.map((p) => p[k])).map((v) => [Math.min(...v), Math.max(...v)]);
  const span = Math.max(...ranges.map(([low, high]) => high - low), 1e-9);
  const at = (p) => p.map((v, k) => side / 2 + ((side - 20) * (v - (ranges[k][0] + ranges[k][1]) / 2)) / span);
  svg("rect", picture, { width: side, height: side, rx: 6, fill: "var(--wm-floor)" });
  spec.points.forEach((point, i) => {
    const [cx, cy] = at(point);
    svg("circle", picture, { cx, cy, r: 2.6, opacity: 0.75, style: `fill:${placeColor(spec.places[i])}` });
  });
  const d = spec.links.map(([a, b]) => `M${at(a)}L${at(b)}`).join("");
  if (d) svg("path", picture, { d, class: "wm-whisker", opacity: 0.75 });
};

PANELS.vectors = (host, spec, { width }) => {
  for (const row of spec.rows) {
    const label = html("div", host, { class: "wm-vector" });
    html("b", label, {}, row.name);
    html("span", label, {}, row.note ?? "");
    const picture = canvas(host, width, 16, row.name), step = width / row.values.length;
    const top = Math.max(...row.values.map(Math.abs), 1e-9);
    row.values.forEach((v, i) => {
      const style = `fill:${tint(v > 0 ? "cleanup" : "wrong", Math.abs(v) / top)}`;
      svg("rect", picture, { x: i * step, width: step + 0.5, height: 16, style });
    });
  }
  legend(host, [shadeEntry("cleanup", "positive"), shadeEntry("wrong", "negative")]);
};

function shadeEntry(concept, label) {
  return [label, (box) => [0.15, 0.55, 1].forEach((share, i) => {
    svg("rect", box, { x: 6 * i, y: 2, width: 6, height: 14, style: `fill:${tint(concept, share)}` });
  })];
}

function pointerIn(picture, event) {
  const box = picture.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}
