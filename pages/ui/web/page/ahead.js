// The picture follows a slider at once, from frames that the server sends ahead: see frames_ahead.py.

const REST_MILLISECONDS = 80; // then the handle's stop is asked for with all its seeds
const STAND_IN_MILLISECONDS = 1000; // after the release, for a rough frame or that of another stop
const LOST_MILLISECONDS = 3000; // then a request with no answer is given up

// By slider, then by stop. They go with their page, since an imported world changes no link.
const frames = new WeakMap();
let slider; // the last one used
let asked = 0, movedAt = 0, redraw, rest, expiry;

// Not one such as a grid's size, which makes one step to undo.
const isSetting = (each) => each?.input?.key.startsWith("control-");

// Those that were made for the other settings that are now in the link.
function usable(each) {
  const link = new URLSearchParams(location.search);
  return (frames.get(each) ?? []).filter(
    (frame) => frame.stops === each.input.stops.length && Object.entries(frame.link).every(([name, text]) => link.get(name) === text),
  );
}

// With no frame, the server's own figures and sentences come back.
function show(frame, held) {
  for (const figure of document.querySelectorAll("wm-figure")) figure.showFrame(frame?.figures[figure.input?.key], held);
  const sentences = document.querySelectorAll(".st-key-stage .wm-say");
  sentences.forEach((sentence, index) => {
    sentence.own ??= sentence.textContent;
    const text = frame?.sentences.length === sentences.length ? frame.sentences[index] : sentence.own;
    if (text !== sentence.textContent) sentence.textContent = text;
  });
}

function follow() {
  const { held, stop } = slider, away = (frame) => Math.abs(frame.stop - stop);
  const [nearest] = usable(slider).filter((frame) => frame.figures).sort((a, b) => away(a) - away(b));
  clearTimeout(expiry);
  if (!held && stop === slider.input.at) return show(null, false);
  const own = nearest && !away(nearest);
  if (own || (nearest && held)) show(nearest, held);
  if (held || (own && !nearest.rough)) return;
  for (const figure of document.querySelectorAll("wm-figure")) figure.held = false;
  expiry = setTimeout(() => show(null, false), STAND_IN_MILLISECONDS);
}

// Drawing takes longer than a pointer's move, so the stops that pass meanwhile are skipped.
function followSoon() {
  redraw ??= setTimeout(() => ((redraw = null), follow()));
}

function request(each, stops, rough) {
  const known = usable(each).filter((frame) => rough || !frame.rough).map((frame) => frame.stop);
  stops = stops.filter((at) => at in each.input.stops && !known.includes(at));
  return stops.length ? { slider: each.input.key, stops, rough } : null;
}

const neighbors = (each) => request(each, [each.stop + 1, each.stop - 1], false);

// In full, the neighbors of a handle that has not moved, and the stop where it rests. Then every stop
// roughly: the nearest by themselves, then every other one, then those between.
function wantedWhileHeld() {
  const { stop } = slider, resting = performance.now() - movedAt >= REST_MILLISECONDS;
  const order = (at) => Math.abs(at - stop) + (Math.abs(at - stop) > 1 && at % 2 ? 1000 : 0);
  const all = [...slider.input.stops.keys()].sort((a, b) => order(a) - order(b));
  return (stop === slider.input.at && neighbors(slider))
    || (resting && request(slider, [stop], false))
    || request(slider, all.slice(0, 3), true)
    || request(slider, all, true);
}

// One step either way, for the slider under the mouse or the focus. A keyboard may go to any.
function wantedAtRest() {
  const near = ["wm-slider:focus-within", "wm-slider:hover", "body:has(:focus-visible) .st-key-stage wm-slider"];
  const sliders = near.flatMap((selector) => [...document.querySelectorAll(selector)]).filter(isSetting);
  return sliders.map(neighbors).find(Boolean);
}

// One request is out at a time.
function ask() {
  if (asked && performance.now() - asked < LOST_MILLISECONDS) return;
  const wanted = slider?.held ? wantedWhileHeld() : wantedAtRest();
  if (!wanted) return;
  asked = performance.now();
  document.querySelector(".stApp").askForFrames?.(wanted);
}

function askSoon() {
  clearTimeout(rest);
  rest = setTimeout(ask, REST_MILLISECONDS + 10);
}

addEventListener("wm-slide", ({ target }) => {
  if (!isSetting(target)) return;
  [slider, movedAt] = [target, performance.now()];
  askSoon();
  if (slider.held) ask();
  followSoon();
});

// A request that shared its message with a move is dropped, as it is by a run of the whole page.
addEventListener("wm-slider-drawn", () => ((asked = 0), askSoon()));
addEventListener("focusin", askSoon);
addEventListener("pointerover", ({ target }) => target.matches("wm-slider input") && askSoon());

// Streamlit leaves an unchanged sentence alone, so a frame's sentence would outlast its figure.
addEventListener("wm-redrawn", () => slider && !slider.held && slider.stop === slider.input.at && followSoon());

addEventListener("wm-frames", ({ detail }) => {
  asked = 0;
  if (!detail.slider) return askSoon();
  const own = [...document.querySelectorAll("wm-slider")].find((each) => each.input?.key === detail.slider);
  if (!own || !detail.frames.length) return; // a busy server sends none
  if (!frames.has(own)) frames.set(own, []);
  for (const frame of detail.frames) frames.get(own)[frame.stop] = frame;
  if (own === slider) followSoon();
  if (usable(own).includes(detail.frames[0])) ask();
});
