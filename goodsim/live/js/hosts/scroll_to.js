// Scrolls to a container of the app's page and gives it the focus, once for each request.

import { containerOf } from "./streamlit_page.js";

const doneScrolls = new Set();

export function scrollToContainer({ key, id }) {
  const part = containerOf(key);
  if (!part || doneScrolls.has(id)) return;
  doneScrolls.add(id);
  part.tabIndex = -1;
  part.focus({ preventScroll: true });
  // Charts take their size in the frame after they are mounted.
  requestAnimationFrame(() => requestAnimationFrame(() => part.scrollIntoView({ block: "nearest" })));
}
