// <wm-view>: one lab link on a published page. Its frames were computed ahead: see publish/views.py.

const EAGER_BYTES = 300_000; // more frames than this wait until a reader comes to the figure

const fetchJson = async (address) => unpacked(await fetch(address)).json();

function buildControl(row, control, change) {
  const { label, help, stops, opening } = control;
  control.at = stops.findIndex(([text]) => text === opening);
  if (control.is_slider) {
    const slider = html("wm-slider", row);
    slider.input = { label, help, stops: stops.map(([, written]) => written), at: control.at, send() {} };
    slider.addEventListener("wm-slide", () => change(slider.stop));
    return queueMicrotask(() => slider.update());
  }
  const group = html("div", row, { role: "group", "aria-label": label, title: help });
  html("span", group, {}, label);
  const choices = html("div", group, { class: "wm-buttons" });
  const press = (at) => [...choices.children].forEach((each, i) => each.setAttribute("aria-pressed", i === at));
  stops.forEach(([, written], at) => button(choices, written, null, () => (press(at), change(at))));
  press(control.at);
}

class View extends HTMLElement {
  connectedCallback() {
    this.data = JSON.parse(this.dataset.view);
    this.box = this.querySelector(".wm-blocks");
    if (this.data.controls.length) this.buildControls();
    const reached = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) reached.disconnect(), this.open();
    }, { rootMargin: "300px" });
    reached.observe(this);
  }

  buildControls() {
    const row = html("div", null, { class: "wm-controls" });
    this.box.before(row);
    for (const control of this.data.controls) {
      buildControl(row, control, (at) => at !== control.at && ((control.at = at), this.follow()));
    }
    for (const type of ["pointerenter", "focusin"]) this.addEventListener(type, () => this.loadFrames());
  }

  async open() {
    try {
      const opening = await fetchJson(this.data.opening);
      if (!this.frame) this.show(opening);
      if (this.data.frames && this.data.bytes < EAGER_BYTES) this.loadFrames();
    } catch {
      const served = "Browsers load figures only from a server. In this folder, run: python -m http.server --bind 127.0.0.1";
      html("p", this.box, { class: "wm-note" }, location.protocol === "file:" ? served : "This figure could not be loaded. Reload the page.");
    }
  }

  loadFrames() {
    return (this.frames ??= fetchJson(this.data.frames).catch(() => (this.frames = null)));
  }

  async follow() {
    this.box.ariaBusy = true;
    const frames = await this.loadFrames();
    this.box.ariaBusy = !frames; // so that an old picture is not taken for the new setting's
    const place = this.data.controls.reduce((sum, { stops, at }) => sum * stops.length + at, 0);
    if (frames && frames[place] !== this.frame) this.show(frames[place]);
  }

  show(frame) {
    const { blocks, madeWith } = (this.frame = frame);
    const layout = blocks.map(({ look, key }) => look + key).join();
    if (layout !== this.layout) this.buildBlocks(blocks);
    this.layout = layout;
    blocks.forEach(({ look, key, text }, index) => {
      const node = this.nodes[index];
      if (look === "figure") (node.input = { figure: text, key, madeWith }), node.update();
      else if (look === "html") node.innerHTML = text; // which the view has escaped
      else if (node.textContent !== text) node.textContent = text;
    });
  }

  buildBlocks(blocks) {
    this.box.classList.remove("wm-waiting");
    this.box.replaceChildren();
    const smallPrint = html("details", null);
    html("summary", smallPrint, {}, "How this was measured");
    this.nodes = blocks.map(({ look, half }) => {
      if (look === "figure") return html("wm-figure", this.box, { class: half ? "wm-half" : null });
      if (look === "html") return html("div", this.box);
      if (look === "note") return html("p", smallPrint, { class: "wm-note" });
      return html("p", this.box, { class: "wm-say", role: "status" });
    });
    if (smallPrint.children.length > 1) this.box.append(smallPrint);
  }
}

queueMicrotask(() => customElements.define("wm-view", View)); // after the elements that it holds
