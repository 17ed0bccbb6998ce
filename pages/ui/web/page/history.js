// One step for the Back button per page, each with that page's settings as they were left.

let ownLink = new URL(location.href), byLink = false;
for (const input of ["pointerdown", "keydown", "click"]) {
  addEventListener(input, ({ target }) => {
    ownLink = new URL(location.href);
    byLink = Boolean(target.closest?.("a"));
  }, { capture: true });
}

// Streamlit writes a new page's settings before its path, and so over the old page's settings.
// They are those of the link that was clicked, or else none at all.
const pushState = history.pushState.bind(history);
history.pushState = (state, title, url) => {
  const next = new URL(url, location.href);
  if (next.pathname === location.pathname) { // every slider move rewrites the link
    if (!byLink && next.search) ownLink = next;
    return history.replaceState(state, title, url);
  }
  if (ownLink.pathname === location.pathname) history.replaceState(history.state, title, ownLink);
  pushState(state, title, url);
};
