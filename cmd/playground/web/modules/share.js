// The link, the downloads and the equivalent command.
import { createElement, createSvgElement, getElement, replaceChildren, setValue } from "#dom.js";
import { drawKeyLines, keyLineHeight } from "#legend.js";
import { colors, computeBounds, drawGraph, drawHighlights, project, unit } from "#picture.js";
import { buildScene, findShownTwinClass } from "#scene.js";
import { formatUrl } from "#session.js";
import { addRenderer, getOutcome, getVariantName, listShownVariants, showNotice, store } from "#store.js";

const keyMargin = 20;
const minKeyWidth = 320;
const titleCharacterWidth = 9.5;

const isLocal = location.protocol === "file:";

function downloadFile(name, content, type) {
  const url = URL.createObjectURL(new Blob([content], { type }));
  createElement("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Returns the whole drawing of a variant, above the name of its rules and its key. */
function drawStandalonePicture(index) {
  const scene = buildScene(index);
  const view = computeBounds(scene.drawing, 0.6);
  const center = project(scene.drawing, view);
  const moveCount = scene.position?.history.length;
  const title = `Rules: ${getVariantName(index)}${moveCount > 0 ? `, after move ${moveCount}` : ""}`;
  const lines = [[createSvgElement("text", { y: 14, "font-weight": "bold" }, title)], ...drawKeyLines(scene)];
  const keyWidth = Math.max(minKeyWidth, title.length * titleCharacterWidth) + 2 * keyMargin;
  const keyScale = Math.max(1, (view.width * unit) / (2 * keyWidth)); // keeps the key legible under a large drawing
  const width = Math.ceil(Math.max(view.width * unit, keyWidth));
  const height = Math.ceil(view.height * unit + (lines.length * keyLineHeight + keyMargin) * keyScale);
  const createGroup = (transform, children) => createSvgElement("g", { transform }, children);
  return createSvgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "system-ui, sans-serif", "font-size": 14, fill: colors.text },
    createSvgElement("rect", { width, height, fill: "white" }),
    createGroup(`translate(${width / 2 - center.x} ${(view.height * unit) / 2 - center.y})`,
      [...drawHighlights(scene.drawing, findShownTwinClass(scene)), drawGraph(scene)]),
    createGroup(`translate(0 ${view.height * unit}) scale(${keyScale})`,
      lines.map((line, i) => createGroup(`translate(${keyMargin} ${i * keyLineHeight})`, line))));
}

function downloadPicture(name, index) {
  const markup = new XMLSerializer().serializeToString(drawStandalonePicture(index));
  // XML cannot hold most control characters, which a name may contain.
  downloadFile(name, markup.replace(/[\p{Cc}\ufffe\uffff]/gu, " "), "image/svg+xml");
}

function renderShare() {
  const { link, graph } = getOutcome(0);
  setValue(getElement("link"), link ? formatUrl(link) : "");
  getElement("copy-link").ariaDisabled = !link;
  if (store.tab !== "share") {
    return;
  }
  const analyses = listShownVariants().map((index) => getOutcome(index).analysis);
  const files = [graph, ...analyses].map((part) => part?.file).filter(Boolean);
  const createButton = (name, click) => createElement("button", { "data-key": name, "aria-label": `Download ${name}`, click }, `↓ ${name}`);
  replaceChildren(getElement("downloads"),
    files.map(({ name, content }) => createButton(name, () => downloadFile(name, content, "application/octet-stream"))),
    listShownVariants().map((index) => {
      const name = index === 0 ? "drawing.svg" : "other-drawing.svg";
      return createButton(name, () => downloadPicture(name, index));
    }));
  getElement("command").textContent = analyses.map((analysis) => analysis?.command).filter(Boolean).join("\n");
}

async function copyLink() {
  const { link } = getOutcome(0);
  if (!link) {
    return;
  }
  getElement("link").select();
  try {
    await navigator.clipboard.writeText(formatUrl(link));
    showNotice(`The link is copied.${isLocal ? " It names a file on your disk, so others must paste it into their own copy of this page." : ""}`);
  } catch {
    showNotice("The browser does not allow copying here. The link is selected, so that you can copy it.");
  }
}

export function initializeShare() {
  getElement("local-note").hidden = !isLocal;
  getElement("copy-link").onclick = copyLink;
  addRenderer(renderShare);
}
