// The shell game: three see-through cups, with a ball under each that is as large as its chance.

ROWS.cups = ({ names, chances }) => chances.map((chance, cup) => ({ cup: names[cup], chance }));

PANELS.cups = (host, { title, concept, names, chances, swap }, { width, font }) => {
  const across = Math.min(width, 250 * zoomFor(font)), unit = across / 3, top = 0.36 * unit, floor = top + 0.8 * unit;
  const told = chances.map((chance, cup) => `cup ${names[cup]} ${formatValue(chance, true, false)}`).join(", ");
  const picture = canvas(host, across, floor + 1.5 * font, `${title}: ${told}`), middle = (cup) => (cup + 0.5) * unit;
  chances.forEach((chance, cup) => {
    const x = middle(cup), radius = 0.21 * unit * Math.sqrt(chance);
    const d = `M${x - 0.42 * unit} ${floor}L${x - 0.28 * unit} ${top}h${0.56 * unit}L${x + 0.42 * unit} ${floor}z`;
    svg("path", picture, { d, fill: "var(--wm-floor)", stroke: "var(--wm-wall)", "stroke-width": 1.5, "stroke-linejoin": "round" });
    svg("circle", picture, { cx: x, cy: floor - radius - 2, r: radius, fill: colorOf(concept) });
    svg("text", picture, anchored(x, top + 0.17 * unit, "middle", { class: "wm-name", style: `font-size:${Math.min(font, unit / 4.4)}px` }), names[cup]);
    if (concept !== "truth") svg("text", picture, anchored(x, floor + 0.8 * font, "middle"), `${Math.round(100 * chance)}%`);
  });
  if (!swap) return;
  const [from, to] = swap.map(middle), y = top - 4;
  const d = `M${from} ${y}Q${(from + to) / 2} ${-0.7 * top} ${to} ${y}m-3 -9l3 9l-10 0M${from + 3} ${y - 9}l-3 9l10 0`;
  svg("path", picture, { d, fill: "none", stroke: "var(--wm-orange)", "stroke-width": 2, "stroke-linecap": "round" });
};
