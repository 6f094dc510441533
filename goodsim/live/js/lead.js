// Brings a part of the app's page into sight and gives it the focus, after a button has led there.

const followedLeads = new Set();

export function followLead({ key, id }) {
  const part = document.querySelector(`.st-key-${key}`);
  if (!part || followedLeads.has(id)) return;
  followedLeads.add(id);
  part.tabIndex = -1;
  part.focus({ preventScroll: true });
  // Charts take their size in the frame after they are mounted.
  requestAnimationFrame(() => requestAnimationFrame(() => part.scrollIntoView({ block: "nearest" })));
}
