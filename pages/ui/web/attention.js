// A guess removes the button that made it, and on a phone its outcome may be off the screen.
// So the paragraph that Python marks with data-arrive takes the focus and scrolls into view.
// Its CSS animation says when it appears, which costs less than watching the whole page.

let lastArrival;
document.addEventListener("animationstart", ({ target, animationName }) => {
  if (animationName === "wm-open") {
    // A popover is drawn at the end of the page, where Tab would come last.
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }
  if (animationName !== "wm-arrive") return;
  const fresh = target.dataset.arrive !== lastArrival;
  lastArrival = target.dataset.arrive;
  if (fresh || document.activeElement === document.body) target.focus({ preventScroll: true });
  if (!fresh) return;
  const leads = ["lead", "answer"].includes(target.dataset.place); // the figure comes after it
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  // The elements around it arrive a moment later.
  setTimeout(() => target.scrollIntoView({ block: leads ? "start" : "nearest", behavior: still ? "auto" : "smooth" }), 150);
});
