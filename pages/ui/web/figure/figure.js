// <wm-figure>: lays out panels, plays their frames, and sends their events to Python.

const RESEND_MILLISECONDS = 2500;
const frameMilliseconds = (frames) => Math.min(Math.max(7000 / frames, 350), 1500);

// Replaces each {$frames} in a spec by the entry that its player is on.
function resolve(value, positions) {
  if (value?.$frames) {
    return resolve(value.$frames[Math.min(positions[value.player] ?? 0, value.$frames.length - 1)], positions);
  }
  if (Array.isArray(value)) return value.map((item) => resolve(item, positions));
  if (value && typeof value === "object") {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, resolve(item, positions)]));
  }
  return value;
}

class Figure extends HTMLElement {
  client = Math.random().toString(36).slice(2);
  sent = 0;
  events = []; // not yet acknowledged
  positions = [];
  slots = [];

  connectedCallback() {
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.draw()));
    this.observer.observe(this);
    // Streamlit's own hotkeys (r reruns) must not fire while someone is using a figure.
    this.onkeydown = (event) => event.stopPropagation();
    this.ontransitionend = () => this.draw(); // a change of theme: see figure.css
    this.update();
  }

  disconnectedCallback() {
    this.observer.disconnect();
    clearInterval(this.timer);
    clearTimeout(this.resend);
    queueMicrotask(() => this.isConnected || this.releasePlots());
  }

  releasePlots() {
    for (const { state } of this.slots) {
      clearTimeout(state.rest);
      if (state.plot?.on) Plotly.purge(state.plot);
    }
  }

  update() {
    if (!this.input) return;
    const { figure, acknowledged = {} } = this.input;
    if (figure !== this.own && !this.held && this.frame) {
      this.frame = null;
      dispatchEvent(new Event("wm-redrawn"));
    }
    this.own = figure;
    const text = this.frame ?? figure, heard = JSON.stringify(acknowledged);
    if (text === this.text && heard === this.heard) return;
    Object.assign(this, { text, heard, figure: JSON.parse(text) });
    const { panels, players } = this.figure;
    if (acknowledged.client === this.client) this.events = this.events.filter((e) => e.id > acknowledged.id);
    const layout = JSON.stringify(panels.map((panel) => [panel.kind, panel.shape, panel.steerable]));
    if (layout !== this.layout) this.buildPanels(layout);
    const controls = JSON.stringify([players.map((p) => (p.on_rest ? { ...p, start: 0 } : p)), this.figure.actions]);
    if (controls !== this.controls) this.buildPlayers(controls);
    // A start that only echoes where the handle was left must not pull it back.
    players.forEach(({ start }, index) => {
      if (!this.events.length && start !== this.rests[index]) this.movers[index]((this.rests[index] = start));
    });
    const tokens = players.map((player) => player.autoplay);
    const cued = tokens.findIndex((token, index) => token && this.tokens && token !== this.tokens[index]);
    this.tokens = tokens;
    if (cued >= 0 && !matchMedia("(prefers-reduced-motion)").matches) {
      this.movers[cued](0);
      this.playerBox.children[cued].querySelector(".wm-play")?.click();
    }
    this.draw();
  }

  // A held slider's frame stands in for the server's picture: see page/ahead.js.
  showFrame(frame, held) {
    Object.assign(this, { frame, held });
    this.update();
  }

  buildPanels(layout) {
    this.layout = layout;
    this.controls = null;
    this.releasePlots();
    this.replaceChildren();
    const row = html("div", this, { class: "wm-panels" });
    this.slots = this.figure.panels.map((panel, index) => {
      const box = html("div", row, { class: `wm-panel wm-${panel.shape ?? panel.kind}` }), state = {};
      const emit = (name, value) => this.emit(index, name, value);
      const title = html("div", box, { class: "wm-title" }), host = html("div", box, { class: "wm-host" });
      const caption = html("div", box, { class: "wm-caption" });
      if (panel.steerable) steeringPad(box, emit);
      if (panel.kind === "editor") editorTools(box, emit, state);
      return { title, host, caption, state, emit };
    });
    this.legendBox = html("ul", this, { class: "wm-legend wm-shared" });
    this.playerBox = html("div", this, { class: "wm-players" });
    downloadMenu(this);
  }

  buildPlayers(controls) {
    this.controls = controls;
    clearInterval(this.timer);
    this.timer = null;
    const widgets = () => [...this.playerBox.querySelectorAll("button, input")];
    const focused = widgets().indexOf(document.activeElement);
    this.playerBox.replaceChildren();
    this.positions = this.figure.players.map((player) => player.start);
    this.rests = [...this.positions];
    this.movers = this.figure.players.map((player, index) => this.buildPlayer(player, index));
    const row = this.figure.actions.length && html("div", this.playerBox, { class: "wm-buttons wm-pad" });
    for (const name of this.figure.actions) button(row, name, null, () => this.emit(null, name, [...this.positions]));
    widgets()[focused]?.focus({ preventScroll: true });
  }

  buildPlayer({ label, ticks, play, on_rest }, index) {
    const last = ticks.length - 1, row = html("div", this.playerBox, { class: "wm-player wm-buttons" });
    const go = (position) => {
      range.value = this.positions[index] = Math.min(Math.max(position, 0), last);
      range.setAttribute("aria-valuetext", ticks[range.value]);
      readout.textContent = `${label} ${ticks[range.value]}`;
      this.draw();
    };
    const rest = () => {
      const position = this.positions[index];
      if (on_rest && position !== this.rests[index]) this.emit(null, `rest-${index}`, (this.rests[index] = position));
    };
    const pause = () => {
      clearInterval(this.timer);
      this.timer = null;
      toggle?.replaceChildren("Play");
    };
    const start = () => {
      if (this.positions[index] === last) go(0);
      toggle.textContent = "Pause";
      this.timer = setInterval(() => {
        go(this.positions[index] + 1);
        if (this.positions[index] === last) pause(), rest();
      }, frameMilliseconds(ticks.length));
    };
    const toggle = play ? button(row, "Play", null, () => (this.timer ? (pause(), rest()) : start())) : null;
    if (play) {
      toggle.className = "wm-play";
      button(row, "‹", "One step back", () => (pause(), go(this.positions[index] - 1), rest()));
      button(row, "›", "One step on", () => (pause(), go(this.positions[index] + 1), rest()));
    }
    const range = html("input", row, { type: "range", min: 0, max: last, "aria-label": `Scrub: ${label}` });
    const longest = Math.max(...ticks.map((tick) => `${label} ${tick}`.length));
    const readout = html("span", row, { style: `min-width:${0.9 * longest}ch` });
    range.oninput = () => (pause(), go(Number(range.value)));
    range.onchange = rest;
    go(this.positions[index]);
    return go;
  }

  shown() {
    return resolve(this.figure.panels, this.positions);
  }

  moment() {
    return this.figure.players.map(({ label, ticks }, index) => `${label} ${ticks[this.positions[index]]}`).join(", ");
  }

  // A panel is redrawn only when its own picture would change.
  draw() {
    if (!this.figure || !this.isConnected) return;
    const { fontSize, color } = getComputedStyle(this), font = parseFloat(fontSize);
    this.shown().forEach((spec, index) => {
      const slot = this.slots[index], { host, state, emit } = slot, width = Math.floor(host.clientWidth);
      const waitsFor = spec.chart ? Boolean(window.Plotly) : [this.events, state.stroke];
      const drawn = JSON.stringify([spec, width, font, zoomFor(font), color, waitsFor]);
      if (width < 60 || drawn === slot.drawn) return;
      slot.drawn = drawn;
      slot.title.textContent = spec.title ?? "";
      slot.caption.textContent = spec.caption ?? "";
      if (!PANELS[spec.kind].keepsHost) host.replaceChildren();
      const pending = (name) => this.events.filter((e) => e.panel === index && e.name === name).map((e) => e.value);
      PANELS[spec.kind](host, spec, { width, font, emit, state, pending, redraw: () => this.draw() });
    });
    this.shareLegends();
    this.alignTitles();
  }

  // Boards whose legends repeat each other get one legend, under them all.
  shareLegends() {
    const items = [...this.querySelectorAll(".wm-board .wm-legend li")];
    const distinct = new Map(items.map((item) => [item.innerHTML, item]));
    const shared = distinct.size < items.length;
    this.classList.toggle("wm-sharing", shared);
    this.legendBox.replaceChildren(...(shared ? [...distinct.values()] : []).map((item) => item.cloneNode(true)));
  }

  // Pictures in one row stay level when one of their titles wraps.
  alignTitles() {
    const titles = this.slots.map((slot) => slot.title);
    if (titles.length < 2) return;
    for (const title of titles) title.style.minHeight = "";
    const boxes = titles.map((title) => [title.offsetTop, title.offsetHeight]);
    titles.forEach((title, index) => {
      const row = boxes.filter(([top]) => top === boxes[index][0]);
      title.style.minHeight = `${Math.max(...row.map(([, height]) => height))}px`;
    });
  }

  emit(panel, name, value) {
    this.events.push({ id: ++this.sent, panel, name, value });
    this.send();
    this.draw();
  }

  send() {
    clearTimeout(this.resend);
    if (!this.events.length) return;
    this.input.send({ client: this.client, events: this.events, at: Date.now() });
    this.resend = setTimeout(() => this.send(), RESEND_MILLISECONDS);
  }
}

addEventListener("resize", () => document.querySelectorAll("wm-figure").forEach((figure) => figure.draw()));
html("style", document.head, {}, CSS);
customElements.define("wm-figure", Figure);
