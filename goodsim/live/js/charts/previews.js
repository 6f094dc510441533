// What stands for a row: its sentence or its picture.

import { element } from "../common/dom.js";

// A canvas of this shape, whose pixels `colourAt` gives as [red, green, blue, opacity].
export function pictureOf([height, width], colourAt, label) {
  const image = new ImageData(width, height);
  for (let pixel = 0; pixel < height * width; pixel++) image.data.set(colourAt(pixel), 4 * pixel);
  const canvas = element("canvas", { class: "gs-thumbnail", width, height, role: "img", "aria-label": label });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

export function preview({ previews, numbers }, row) {
  if (previews.texts) return element("bdi", { class: "gs-sentence", title: previews.texts[row] }, previews.texts[row]);
  const [height, width, depth] = previews.shape;
  const byte = (pixel, colour) => previews.pixels[(row * height * width + pixel) * depth + (colour % depth)] & 255;
  return pictureOf(previews.shape, (pixel) => [byte(pixel, 0), byte(pixel, 1), byte(pixel, 2), 255], `The picture of row ${numbers[row]}`);
}

// A list of rows, each a button with its preview, its class and any detail. Entries are [row, detail].
export function previewList(scene, entries) {
  const item = ([row, detail]) => {
    const [name, short] = scene.card.classes[scene.codes[row]];
    const about = element("small", { title: name }, element("bdi", {}, short), detail ? ` (${detail})` : "");
    return element("button", { type: "button", "data-row": row }, preview(scene, row), about);
  };
  return element("div", { class: scene.previews.texts ? "gs-sentences" : "gs-pictures" }, ...entries.map(item));
}
