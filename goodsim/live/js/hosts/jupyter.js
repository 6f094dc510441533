// The live view as a Jupyter widget, for anywidget.

import { Store } from "../session/store.js";
import { Mount } from "./mount.js";

function render({ model, el }) {
  const mount = new Mount(el, new Store());
  mount.root.classList.add("gs-alone");
  // Or JupyterLab would take the arrow keys.
  el.addEventListener("focusin", (event) => event.target.setAttribute("data-lm-suppress-shortcuts", "true"));
  mount.send = (report) => model.send(report);
  const { frames } = mount.store;
  frames.asksForRivals = true;
  frames.connect((request) => model.send({ request }));
  model.on("msg:custom", (text) => {
    const message = JSON.parse(text);
    if (message.run) frames.connect();
    else mount.show(message);
  });
  for (const trait of ["_view", "_rivals", "_replay", "_point", "_space"]) {
    const show = () => [JSON.parse(model.get(trait))].flat().forEach((message) => mount.show(message));
    model.on(`change:${trait}`, show);
    show();
  }
}

export default { render };
