// The key to a drawing, both under the boards and in a downloaded file.
import { pageData } from "#data.js";
import { createElement, createSvgElement, getElement, isOutdated, replaceChildren } from "#dom.js";
import { colors, drawRing } from "#picture.js";
import { buildScene, findShownTwinClass } from "#scene.js";
import { addRenderer, listShownVariants } from "#store.js";

export const keyLineHeight = 24;

const scaleWidth = 260;

const drawSymbol = (stroke, width, attributes) => () => drawRing({ x: 9, y: 9 }, 7, stroke, width, attributes);

/** Returns the name and the symbol of each mark that the scene can have. */
function listKeyEntries(scene) {
  const { drawing, position, solution, isRunning } = scene;
  const twinClass = findShownTwinClass(scene);
  const badgeName = isRunning ? position?.labelName : drawing.vertices.some(({ weight }) => weight > 1) && "weight";
  return [
    ["active", drawSymbol(colors.active, 3)],
    [solution && "never elected", drawSymbol(colors.defect, 2, { "stroke-dasharray": "4 3" })],
    [badgeName, drawSymbol(colors.text, 1, { fill: colors.text })],
    [position?.history.length > 0 && "removed last", drawSymbol(colors.text, 1.5)],
    [twinClass && `twin class${twinClass.counted.length > 0 ? ", and its removed components" : ""}`, drawSymbol(colors.twin, 2, { fill: colors.twin })],
  ].filter(([name]) => name);
}

/** Returns the colour scale, which is two lines high. */
function drawScale({ center, max }) {
  const { palette } = pageData;
  const step = scaleWidth / palette.length;
  const drawLabel = (text, x, anchor) => createSvgElement("text", { x, y: 30, "text-anchor": anchor }, text);
  return [
    createSvgElement("g", { "shape-rendering": "crispEdges" },
      palette.map(({ color }, i) => createSvgElement("rect", { x: (i * step).toFixed(1), y: 2, width: Math.ceil(step), height: 12, fill: color }))),
    drawLabel("0", 0, "start"), drawLabel(`fair: ${center.brief}`, scaleWidth / 2, "middle"), drawLabel(max.brief, scaleWidth, "end"),
  ];
}

/** Returns the key as lines of SVG, each keyLineHeight high. */
export function drawKeyLines(scene) {
  const drawText = (text, x) => createSvgElement("text", { x, y: 14 }, text);
  const lines = listKeyEntries(scene).map(([name, draw]) => [draw(), drawText(name, 24)]);
  return scene.solution ? [[drawText("probability of election", 0)], drawScale(scene.scale), [], ...lines] : lines;
}

function renderLegend() {
  const scenes = listShownVariants().map(buildScene);
  const entries = new Map(scenes.flatMap(listKeyEntries));
  const [{ scale }] = scenes;
  if (isOutdated(getElement("key"), [scale?.center.brief, scale?.max.brief, ...entries.keys()])) {
    replaceChildren(getElement("key"),
      scale && createSvgElement("svg", { id: "scale", viewBox: `0 0 ${scaleWidth} 36` }, drawScale(scale)),
      [...entries].map(([name, draw]) => createElement("span", {}, createSvgElement("svg", { viewBox: "0 0 18 18", "aria-hidden": "true" }, draw()), name)));
  }
}

export function initializeLegend() {
  addRenderer(renderLegend);
}
