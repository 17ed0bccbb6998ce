// The picture follows a slider at once, from frames that the server sends ahead: see frames_ahead.py.

const REST_MILLISECONDS = 80; // then the handle's stop is asked for with all its seeds
const STAND_IN_MILLISECONDS = 1000; // after the release, for a rough frame or that of another stop

let slider, frames = []; // the last one used, and its frames by stop
let asked = 0, movedAt = 0, redraw, rest, expiry;

// Those that were made for the other settings that are now in the link.
function usable() {
  const link = new URLSearchParams(location.search);
  return frames.filter(
    (frame) => frame.stops === slider.input.stops.length && Object.entries(frame.link).every(([name, text]) => link.get(name) === text),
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
  const [nearest] = usable().filter((frame) => frame.figures).sort((a, b) => away(a) - away(b));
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

// A held slider wants every stop roughly: the nearest by themselves, then every other one, then those
// between. At rest it wants its own in full, and under the keyboard its neighbors. One request is
// out at a time.
function ask() {
  if (performance.now() - asked < 3000 && asked || !slider.isConnected) return;
  const { held, stop } = slider, known = usable(), all = [...slider.input.stops.keys()];
  const lacks = (at, rough) => !known.some((frame) => frame.stop === at && (rough || !frame.rough));
  const resting = performance.now() - movedAt >= REST_MILLISECONDS;
  const near = held ? (resting ? [stop] : []) : slider.contains(document.activeElement) ? [stop + 1, stop - 1] : [];
  const whole = near.filter((at) => at in all && lacks(at, false));
  const order = (at) => Math.abs(at - stop) + (Math.abs(at - stop) > 1 && at % 2 ? 1000 : 0);
  const rough = all.filter((at) => held && lacks(at, true)).sort((a, b) => order(a) - order(b));
  const stops = whole.length ? whole : known.length > 2 ? rough : rough.filter((at) => order(at) <= 1);
  if (!stops.length) return;
  asked = performance.now();
  document.querySelector(".stApp").askForFrames?.({ slider: slider.input.key, stops, rough: !whole.length });
}

addEventListener("wm-slide", ({ target }) => {
  if (!target.input.key.startsWith("control-")) return; // such as a grid's size, which makes one step to undo
  if (target !== slider) [slider, frames] = [target, []];
  movedAt = performance.now();
  clearTimeout(rest);
  rest = setTimeout(ask, REST_MILLISECONDS + 10);
  if (slider.held) ask();
  followSoon();
});

// Streamlit leaves an unchanged sentence alone, so a frame's sentence would outlast its figure.
addEventListener("wm-redrawn", () => slider && !slider.held && slider.stop === slider.input.at && followSoon());

addEventListener("wm-frames", ({ detail }) => {
  asked = 0;
  if (detail.slider !== slider?.input.key || !detail.frames.length) return; // a busy server sends none
  for (const frame of detail.frames) frames[frame.stop] = frame;
  followSoon();
  if (usable().length) ask();
});
