// <wm-slider>: a native range input over a list of stops. It reports when it is let go, and tells
// the page of every stop on the way, so that the picture can follow.

const UNHEARD_MILLISECONDS = 4000; // then a move that the server never took is given up

class Slider extends HTMLElement {
  connectedCallback() {
    if (!this.range) this.build();
    this.update();
  }

  build() {
    const head = html("div", this, { class: "wm-slider-head" });
    this.label = html("span", head, { "aria-hidden": true });
    this.help = button(head, "?", null, () => this.tip.toggleAttribute("hidden"));
    this.readout = html("b", head, { "aria-hidden": true });
    this.range = html("input", this, { type: "range", min: 0 });
    this.tip = html("div", this, { class: "wm-tip", hidden: "" });
    this.help.onblur = () => (this.tip.hidden = true);
    this.range.onpointerdown = () => {
      const [ended, before] = [new AbortController(), this.stop];
      const end = ({ type }) => {
        ended.abort();
        this.held = false;
        // A finger that goes on to scroll the page has not moved the slider.
        if (type === "pointercancel") (this.range.value = this.unmoved = before), this.write();
        this.announce();
      };
      [this.held, this.unmoved] = [true, null];
      for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, { signal: ended.signal });
    };
    this.range.onfocus = () => this.announce();
    this.range.oninput = () => (this.write(), this.announce());
    this.range.onchange = () => {
      if (this.stop === this.unmoved) return;
      this.unmoved = null;
      this.moved = { stop: this.input.stops[this.stop], id: Date.now() };
      this.input.send(this.moved);
    };
  }

  get stop() {
    return Number(this.range.value);
  }

  update() {
    if (!this.input || !this.range) return;
    const { label, stops, at, help, heard } = this.input;
    const awaited = this.moved && heard !== this.moved.id && Date.now() - this.moved.id < UNHEARD_MILLISECONDS;
    if (this.held || awaited) return;
    build(this.range, null, { max: stops.length - 1, "aria-label": label, "aria-description": help });
    build(this.help, null, { "aria-label": `About ${label}`, title: help });
    this.help.hidden = !help;
    [this.label.textContent, this.tip.textContent, this.range.value] = [label, help, at];
    this.write();
    dispatchEvent(new Event("wm-slider-drawn"));
  }

  write() {
    const { stops } = this.input;
    this.readout.textContent = stops[this.stop];
    this.range.setAttribute("aria-valuetext", stops[this.stop]);
  }

  announce() {
    this.dispatchEvent(new Event("wm-slide", { bubbles: true }));
  }
}

customElements.define("wm-slider", Slider);
