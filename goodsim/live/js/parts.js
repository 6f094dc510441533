// The packed messages of a page that has no Python. Each is in the page itself, or in a script of its own:
// a page that was opened from a disk may load a script, but may not fetch a file.

import { element } from "./text.js";

const loadedParts = new Map();

function packedPart(name) {
  const inPage = document.getElementById(`part-${name}`);
  if (inPage) return inPage.textContent;
  return new Promise((resolve, reject) => {
    const script = element("script", { src: `${document.documentElement.dataset.parts}/${name}.js` });
    for (const type of ["load", "error"]) {
      script.addEventListener(type, () => {
        script.remove();
        if (script.packed) resolve(script.packed);
        else reject(new Error(`The file ${script.getAttribute("src")} did not load. Check the connection, or copy the whole site again.`));
      });
    }
    document.head.append(script);
  });
}

async function unpackedPart(name) {
  const bytes = Uint8Array.from(atob(await packedPart(name)), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// Gives the messages. One that failed is tried again when it is next asked for.
export function loadParts(names) {
  for (const name of names.filter((each) => !loadedParts.has(each))) {
    loadedParts.set(name, unpackedPart(name));
    loadedParts.get(name).catch(() => loadedParts.delete(name));
  }
  return Promise.all(names.map((name) => loadedParts.get(name)));
}
