// A button on each view that enlarges it to fill the dashboard, and then restores the others.

import { svgElement } from "../charts/svg_file.js";
import { button } from "../common/inputs.js";

const ARROWS_OUT = "M7 1h4v4M11 1L7 5M5 11H1V7M1 11l4-4";
const ARROWS_IN = "M11 5H7V1M11 1L7 5M1 7h4v4M1 11l4-4";

export class Enlarger {
  // The enlarged view's name.
  name = null;
  buttons = {};

  // `views` are by name, and each has a `root` and `tools`.
  constructor(views, dashboard, changed) {
    Object.assign(this, { views, dashboard, changed });
    for (const [name, { tools }] of Object.entries(views)) {
      const icon = svgElement("svg", { viewBox: "0 0 12 12", "aria-hidden": "true" }, svgElement("path"));
      this.buttons[name] = button(icon, () => this.toggle(name), { class: "gs-button gs-enlarge" });
      tools.append(this.buttons[name]);
    }
    // A popover also closes at a click outside it.
    dashboard.addEventListener("toggle", ({ newState }) => newState === "closed" && this.name && this.toggle(this.name));
    dashboard.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.defaultPrevented && this.name) this.toggle(this.name);
    });
  }

  toggle(name) {
    this.name = name === this.name ? null : name;
    this.changed();
    requestAnimationFrame(() => this.views[name].root.scrollIntoView({ block: "nearest" }));
  }

  // Show the views that are true in `wanted`, or only the enlarged one. Returns their names.
  // One of several scenes has little room, and is enlarged over the page.
  show(wanted, isSideBySide) {
    const names = Object.keys(wanted).filter((name) => wanted[name]);
    if (!names.includes(this.name)) this.name = null;
    const shown = this.name ? [this.name] : names;
    this.dashboard.classList.toggle("gs-enlarged", Boolean(this.name));
    const popover = isSideBySide && this.name ? "auto" : null;
    if (this.dashboard.popover !== popover) this.dashboard.popover = popover;
    if (popover) this.dashboard.togglePopover(true);
    for (const [name, { root }] of Object.entries(this.views)) {
      root.hidden = !shown.includes(name);
      const control = this.buttons[name];
      const label = name === this.name ? "Back to all views" : `Enlarge the ${name} view`;
      control.hidden = names.length < 2 && !isSideBySide && name !== this.name;
      if (control.title === label) continue;
      control.title = control.ariaLabel = label;
      control.querySelector("path").setAttribute("d", name === this.name ? ARROWS_IN : ARROWS_OUT);
    }
    return shown;
  }
}
