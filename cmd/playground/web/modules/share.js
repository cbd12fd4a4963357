// The link, the downloads and the equivalent command.
import { buildScene } from "#boards.js";
import { createElement, createSvgElement, getElement, replaceChildren, setValue } from "#dom.js";
import { computeBounds, drawPicture } from "#picture.js";
import { addRenderer, listShownVariants, store, updateView } from "#store.js";

const addressDelayMs = 400; // browsers limit how often the address may change
const pixelsPerEdge = 100;

let addressTimer, addressLink;

const formatUrl = (link) => new URL(`#${link}`, location.href).href;

function downloadFile(name, content, type) {
  const url = URL.createObjectURL(new Blob([content], { type }));
  createElement("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

function downloadPicture(name, index) {
  const view = computeBounds(store.document.drawing, 0.6);
  const svg = createSvgElement("svg", { width: Math.round(view.width * pixelsPerEdge), height: Math.round(view.height * pixelsPerEdge) });
  drawPicture(svg, view, buildScene(index));
  // XML cannot hold most control characters, which a name may contain.
  downloadFile(name, new XMLSerializer().serializeToString(svg).replace(/[\p{Cc}\ufffe\uffff]/gu, " "), "image/svg+xml");
}

/** Keeps the document in the address, so that a reload loses nothing. */
function updateAddress() {
  const { link } = store;
  if (link && link !== addressLink) {
    addressLink = link;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", formatUrl(link)), addressDelayMs);
  }
}

function renderShare() {
  updateAddress();
  if (store.tab !== "share") {
    return;
  }
  setValue(getElement("link"), store.link ? formatUrl(store.link) : "");
  const { downloads = [], variants = [] } = store.analysis ?? {};
  const createButton = (name, click) => createElement("button", { "data-key": name, "aria-label": `Download ${name}`, click }, `↓ ${name}`);
  replaceChildren(getElement("downloads"),
    downloads.map(({ name, content }) => createButton(name, () => downloadFile(name, content, "application/octet-stream"))),
    listShownVariants().map((index) => {
      const name = index === 0 ? "drawing.svg" : "other-drawing.svg";
      return createButton(name, () => downloadPicture(name, index));
    }));
  getElement("command").textContent = variants.map(({ command }) => command).join("\n").trim();
}

async function copyLink() {
  const field = getElement("link");
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    updateView({ notice: "The link is copied." });
  } catch {
    updateView({ notice: "The browser does not allow copying here. The link is selected, so that you can copy it." });
  }
}

export function initializeShare() {
  getElement("copy-link").onclick = copyLink;
  addRenderer(renderShare);
}
