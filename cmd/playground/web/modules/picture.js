// Draws a graph as SVG. Styles are attributes, so that the same elements make the downloaded file.
import { pageData } from "#data.js";
import { createSvgElement } from "#dom.js";
import { convertToPosition, listPositions, measureDistance, rowHeight } from "#drawing.js";
import { abbreviateNames, shortenText } from "#names.js";

export const vertexRadius = 0.33;

export const unit = 100; // SVG units in one lattice edge
const radius = vertexRadius * unit;
const maxGridPoints = 4000;
export const colors = {
  text: "#17202b", edge: "#66717f", faint: "#d5dbe3", unsolved: "#eef1f5",
  active: "#00795a", defect: "#d55e00", selected: "#4c9be8", leader: "#f0b400", twin: "#dcc4f5",
};

/** Returns the rectangle around the drawing, as its centre, width and height. */
export function computeBounds(drawing, margin) {
  const positions = drawing.vertices.length > 0 ? listPositions(drawing) : [{ x: -2.5, y: -2 }, { x: 2.5, y: 2 }];
  const [xs, ys] = ["x", "y"].map((axis) => positions.map((position) => position[axis]));
  const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { x: (left + right) / 2, y: (bottom + top) / 2, width: right - left + 2 * margin, height: top - bottom + 2 * margin };
}

/** SVG coordinates are relative to the first vertex, because browsers draw them in single precision. */
const findOrigin = ({ lattice, vertices }) => convertToPosition(lattice, vertices[0] ?? { x: 0, y: 0 });

/** Converts a position to SVG coordinates. */
export function project(drawing, { x, y }) {
  const origin = findOrigin(drawing);
  return { x: Math.round((x - origin.x) * unit * 10) / 10, y: Math.round((origin.y - y) * unit * 10) / 10 };
}

const locatePoint = (drawing, point) => project(drawing, convertToPosition(drawing.lattice, point));

const formatSegment = (a, b) => `M${a.x} ${a.y}L${b.x} ${b.y}`;

const drawPath = (d, stroke, width, attributes) =>
  createSvgElement("path", { d, stroke, "stroke-width": width, "stroke-linecap": "round", fill: "none", ...attributes });

export const drawRing = ({ x, y }, r, stroke, width, attributes) =>
  createSvgElement("circle", { cx: x, cy: y, r, stroke, "stroke-width": width, fill: "none", ...attributes });

/** Returns the colours of a probability on a backend.Scale, at the position that heatmap.Scale gives it. */
function findShade({ center, max }, value) {
  const { palette } = pageData;
  const ratio = value / center.value;
  const offset = ratio <= 1 ? ratio - 1 : Math.log(ratio) / Math.log(max.value / center.value);
  return palette[Math.round(((offset + 1) / 2) * (palette.length - 1))];
}

/** Reduces the font size until the text is about maxWidth wide. */
function drawText(text, { x, y }, maxSize, maxWidth, attributes) {
  const size = Math.min(maxSize, maxWidth / (0.58 * text.length));
  const baseline = y + 0.35 * size;
  return createSvgElement("text", { x, y: baseline.toFixed(1), "font-size": size.toFixed(1), "text-anchor": "middle", ...attributes }, text);
}

export function drawGrid(drawing, view) {
  const { lattice } = drawing;
  if (lattice === "none" || view.width * view.height > maxGridPoints) {
    return [];
  }
  const isTriangular = lattice === "triangular";
  const spacing = isTriangular ? rowHeight : 1;
  const steps = isTriangular ? [[1, 0], [0, 1], [-1, 1]] : [[1, 0], [0, 1]];
  const locate = (x, y) => locatePoint(drawing, { x, y });
  let [lines, dots] = ["", ""];
  for (let y = Math.floor((view.y - view.height / 2) / spacing); y * spacing <= view.y + view.height / 2; y++) {
    const left = view.x - view.width / 2 - (isTriangular ? y / 2 : 0);
    for (let x = Math.floor(left); x <= left + view.width + 1; x++) {
      dots += formatSegment(locate(x, y), locate(x, y));
      lines += steps.map(([dx, dy]) => formatSegment(locate(x, y), locate(x + dx, y + dy))).join("");
    }
  }
  return [drawPath(lines, colors.unsolved, 1.2), drawPath(dots, colors.faint, 11)];
}

function drawArrow(from, to) {
  const length = measureDistance(from, to);
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const tip = Math.min(length - radius - 3, radius + 45);
  return createSvgElement("path", {
    d: `M${radius} -3H${tip - 12}V-8L${tip} 0L${tip - 12} 8V3H${radius}Z`,
    fill: colors.active,
    transform: `translate(${from.x} ${from.y}) rotate(${angle})`,
  });
}

function drawProblem({ cycle = [], gap = [], hole, vertices = [] }, centers, locate) {
  const mark = (index) => drawRing(centers[index], radius + 5, colors.defect, 6);
  const sides = cycle.map((index, i) => formatSegment(centers[index], centers[cycle.at(i - 1)]));
  return createSvgElement("g", { class: "defect" },
    [...cycle, ...gap, ...vertices].map(mark),
    cycle.length > 0 && drawPath(sides.join(""), colors.defect, 9, { class: "cycle" }),
    gap.length > 0 && drawPath(formatSegment(...gap.map((index) => centers[index])), colors.defect, 6, { class: "gap", "stroke-dasharray": "2 11" }),
    hole && drawRing(locate(hole), radius - 4, colors.defect, 4, { class: "hole", fill: "#ffe2cf", "stroke-dasharray": "8 6" }),
    hole && drawText("hole", locate(hole), 17, 50, { fill: "#a93a00" }),
  );
}

function drawBadge(text, center) {
  const shortened = shortenText(text, 9);
  const width = Math.max(24, 8.5 * shortened.length + 10);
  const [x, y] = [center.x, center.y - radius - 5];
  return createSvgElement("g", { class: "badge" },
    createSvgElement("rect", { x: x - width / 2, y: y - 11, width, height: 22, rx: 11, fill: colors.text }),
    drawText(shortened, { x, y }, 15, width, { fill: "white", "font-weight": "bold" }));
}

function drawRemovedVertex(center, name, isLastRemoved) {
  return [
    drawRing(center, radius - 8, isLastRemoved ? colors.text : colors.faint, 2, { class: isLastRemoved && "last-removed", fill: "white" }),
    drawText(name, center, 13, 44, { fill: colors.edge }),
  ];
}

function drawSurvivor(center, { name, isActive, isLeader, probability, shade, badge }) {
  const isNeverElected = probability?.exact === "0";
  const fill = shade?.textColor ?? colors.text;
  const offset = (dy) => ({ x: center.x, y: center.y + dy });
  return [
    isLeader && drawRing(center, radius + 5, colors.leader, 9, { class: "leader" }),
    isActive && drawRing(center, radius + 2, colors.active, 6, { class: "active", fill: "white" }),
    isNeverElected
      ? drawRing(center, radius - 3, colors.defect, 3, { fill: "white", "stroke-dasharray": "7 5" })
      : drawRing(center, radius - 1, isActive ? "white" : colors.edge, 1.5, { fill: shade?.color ?? colors.unsolved }),
    probability && drawText(probability.brief, offset(-5), 22, 49, { class: "probability", fill, "font-weight": "bold" }),
    probability ? drawText(name, offset(15), 12, 44, { fill }) : drawText(name, center, 17, 54, { fill }),
    badge && drawBadge(badge, center),
  ];
}

function drawVertices(centers, { drawing, labels, position, solution, scale, isRunning }) {
  const fullNames = labels ?? drawing.vertices.map(({ name = "" }) => name);
  const names = abbreviateNames(fullNames);
  return drawing.vertices.map(({ weight = 1 }, index) => {
    const status = position?.vertices[index];
    const probability = solution?.probabilities[index];
    const name = names[index];
    const shapes = status?.isAlive === false
      ? drawRemovedVertex(centers[index], name, position.history.at(-1).vertex === index)
      : drawSurvivor(centers[index], {
        name, probability, shade: probability && findShade(scale, probability.value),
        isActive: Boolean(status?.rate), isLeader: isRunning && position?.leader === index,
        badge: isRunning ? status?.label || null : weight > 1 && String(weight),
      });
    return createSvgElement("g", { class: "vertex", "data-label": fullNames[index], "data-weight": weight }, shapes);
  });
}

/** The members are all adjacent, so a broad band through them covers only their own edges. */
function drawTwinClass({ members, counted }, locate) {
  const band = members.map((index, i) => formatSegment(locate(index), locate(members.at(i - 1)))).join("");
  return createSvgElement("g", { class: "twin-class" },
    drawPath(band, colors.twin, 26),
    members.map((index) => drawRing(locate(index), radius + 15, "none", 0, { class: "twin", fill: colors.twin })),
    counted.map((index) => drawRing(locate(index), radius + 2, "none", 0, { fill: colors.twin })));
}

/** Returns the marks that lie beneath the graph. Each is optional. */
export function drawHighlights(drawing, twinClass, selectedVertex, cursor) {
  const locate = (index) => locatePoint(drawing, drawing.vertices[index]);
  return [
    twinClass && drawTwinClass(twinClass, locate),
    drawing.vertices[selectedVertex] && drawRing(locate(selectedVertex), radius + 11, "none", 0, { fill: colors.selected, opacity: 0.45 }),
    cursor && drawRing(project(drawing, cursor), radius + 11, colors.text, 3, { class: "cursor", "stroke-dasharray": "4 5" }),
  ].filter(Boolean);
}

/** Returns the edges and the vertices. Of the fields of scene, only drawing is required. */
export function drawGraph(scene) {
  const { drawing, position, problem } = scene;
  const locate = (point) => locatePoint(drawing, point);
  const centers = drawing.vertices.map(locate);
  const edgesByLiveness = Object.groupBy(drawing.edges, (edge) => edge.every((v) => position?.vertices[v].isAlive ?? true));
  const formatEdges = (edges = []) => edges.map(([u, v]) => formatSegment(centers[u], centers[v])).join("");
  const transfers = position?.moves.filter((move) => move.receiver >= 0) ?? [];
  return createSvgElement("g", { "font-family": "system-ui, sans-serif" },
    drawPath(formatEdges(edgesByLiveness.false), colors.faint, 2, { class: "edges", "stroke-dasharray": "3 6" }),
    drawPath(formatEdges(edgesByLiveness.true), colors.edge, 2.5, { class: "edges" }),
    problem && drawProblem(problem, centers, locate),
    transfers.map((move) => drawArrow(centers[move.vertex], centers[move.receiver])),
    drawVertices(centers, scene),
  );
}

/** Returns the diagram of a backend.Switch. */
export function drawRule({ neighbours, requires, forbids, receiver }) {
  const origin = { x: 0, y: 0 };
  const locate = (direction, length = 1) =>
    ({ x: unit * length * Math.cos((direction * Math.PI) / 3), y: -unit * length * Math.sin((direction * Math.PI) / 3) });
  const drawCell = (side, attributes) => {
    const corners = [locate(side), locate(side + 0.5, Math.sqrt(3)), locate(side + 1)];
    return createSvgElement("polygon", { points: corners.map(({ x, y }) => `${x},${y}`).join(" "), ...attributes });
  };
  const sides = neighbours.filter((direction) => neighbours.includes((direction + 1) % 6));
  const edges = [...neighbours.map((d) => formatSegment(origin, locate(d))), ...sides.map((d) => formatSegment(locate(d), locate(d + 1)))];
  const hasUpperCell = [...requires, ...forbids].includes(1);
  return createSvgElement("svg", { viewBox: hasUpperCell ? "-160 -180 320 360" : "-160 -115 320 295", "aria-hidden": "true" },
    requires.map((side) => drawCell(side, { fill: "#a9c6e8" })),
    forbids.map((side) => drawCell(side, { fill: "none", stroke: colors.defect, "stroke-width": 7, "stroke-dasharray": "14 10" })),
    drawPath(edges.join(""), colors.edge, 6),
    neighbours.map((direction) => drawRing(locate(direction), 15, colors.edge, 6, { fill: "white" })),
    createSvgElement("path", { d: "M0 -8H45V-25L86 0L45 25V8H0Z", fill: colors.active, transform: `rotate(${-60 * receiver})` }),
    drawRing(origin, 20, "none", 0, { fill: colors.text }),
  );
}
