// A component that reports the cell of a Plotly grid under a click or a tap.
// Plotly's own events name the point last hovered over, which a finger or a quick mouse has not reached.

// How far a pointer may slip between down and up, in pixels.
const SLIP = 10;

// Kept outside the component, which Streamlit may call again between pointerdown and pointerup.
let [pressed, send] = [null, null];

function press({ target, button, isPrimary, clientX, clientY }) {
  const grid = target.closest?.(".js-plotly-plot")?.layout?.meta?.cells;
  pressed = null;
  // Plotly's .nsewdrag is the rectangle between the axes.
  if (!grid || !isPrimary || button !== 0 || !target.matches(".nsewdrag")) return;
  const { left, bottom, width, height } = target.getBoundingClientRect();
  const shares = [(clientX - left) / width, (bottom - clientY) / height];
  const cell = shares.map((share, axis) => Math.max(0, Math.min(Math.floor(share * grid.shape[axis]), grid.shape[axis] - 1)));
  pressed = { clientX, clientY, report: { names: grid.names, cell } };
}

// A finger that scrolls the page never gets here: its pointer is cancelled.
function lift({ clientX, clientY }) {
  if (pressed && Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) <= SLIP) send("cell", pressed.report);
  pressed = null;
}

export default function reportCells({ setTriggerValue }) {
  send = setTriggerValue;
  // Adding a listener twice does nothing.
  document.addEventListener("pointerdown", press, true);
  document.addEventListener("pointerup", lift, true);
}
