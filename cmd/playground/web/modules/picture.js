// Draws a graph as SVG. Styles are attributes, so that the same elements make the downloaded file.
import { createSvgElement } from "#dom.js";
import { convertToPosition, listPositions, measureDistance, rowHeight } from "#drawing.js";

export const vertexRadius = 0.33;

const unit = 100; // SVG units in one lattice edge
const radius = vertexRadius * unit;
const maxGridPoints = 4000;
const colors = {
  text: "#17202b", edge: "#66717f", faint: "#d5dbe3", unsolved: "#eef1f5",
  active: "#00795a", defect: "#d55e00", selected: "#4c9be8", leader: "#f0b400",
};

/** Returns the rectangle around the drawing, as its centre, width and height. */
export function computeBounds(drawing, margin) {
  const positions = drawing.vertices.length > 0 ? listPositions(drawing) : [{ x: -2, y: -1 }, { x: 2, y: 1 }];
  const [xs, ys] = ["x", "y"].map((axis) => positions.map((position) => position[axis]));
  const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { x: (left + right) / 2, y: (bottom + top) / 2, width: right - left + 2 * margin, height: top - bottom + 2 * margin };
}

// Coordinates are relative to the centre of the view, because browsers draw SVG in single precision.
const project = (view, { x, y }) => ({ x: Math.round((x - view.x) * unit * 10) / 10, y: Math.round((view.y - y) * unit * 10) / 10 });

const formatSegment = (a, b) => `M${a.x} ${a.y}L${b.x} ${b.y}`;

const drawPath = (d, stroke, width, attributes) =>
  createSvgElement("path", { d, stroke, "stroke-width": width, "stroke-linecap": "round", fill: "none", ...attributes });

const drawRing = ({ x, y }, r, stroke, width, attributes) =>
  createSvgElement("circle", { cx: x, cy: y, r, stroke, "stroke-width": width, fill: "none", ...attributes });

function shortenText(text, maxLength) {
  const characters = [...text];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : text;
}

/** Reduces the font size until the text is about maxWidth wide. */
function drawText(text, { x, y }, maxSize, maxWidth, attributes) {
  const size = Math.min(maxSize, maxWidth / (0.58 * text.length));
  const baseline = y + 0.35 * size;
  return createSvgElement("text", { x, y: baseline.toFixed(1), "font-size": size.toFixed(1), "text-anchor": "middle", ...attributes }, text);
}

function drawGrid(lattice, view) {
  if (lattice === "none" || view.width * view.height > maxGridPoints) {
    return [];
  }
  const isTriangular = lattice === "triangular";
  const spacing = isTriangular ? rowHeight : 1;
  const steps = isTriangular ? [[1, 0], [0, 1], [-1, 1]] : [[1, 0], [0, 1]];
  const locate = (x, y) => project(view, convertToPosition(lattice, { x, y }));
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

function drawProblem({ cycle, gap, hole, vertices }, centers, locate) {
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

function drawVertex(center, { label, status, probability, badge, isLeader }) {
  const attributes = { class: "vertex", "data-label": label };
  const name = shortenText(label, 10);
  if (status?.isAlive === false) {
    return createSvgElement("g", attributes,
      drawRing(center, radius - 8, colors.faint, 2, { fill: "white" }),
      drawText(name, center, 13, 44, { fill: "#7b8694" }));
  }
  const isNeverElected = probability?.exact === "0";
  const fill = probability?.textColor ?? colors.text;
  const offset = (dy) => ({ x: center.x, y: center.y + dy });
  return createSvgElement("g", attributes,
    isLeader && drawRing(center, radius + 5, colors.leader, 9, { class: "leader" }),
    Boolean(status?.rate) && drawRing(center, radius + 2, colors.active, 6, { class: "active", fill: "white" }),
    isNeverElected
      ? drawRing(center, radius - 3, colors.defect, 3, { fill: "white", "stroke-dasharray": "7 5" })
      : drawRing(center, radius - 1, status?.rate ? "white" : colors.edge, 1.5, { fill: probability?.color ?? colors.unsolved }),
    probability && drawText(probability.brief, offset(-5), 22, 49, { class: "probability", fill, "font-weight": "bold" }),
    probability ? drawText(name, offset(15), 12, 44, { fill }) : drawText(name, center, 17, 54, { fill }),
    badge && drawBadge(badge, center),
  );
}

/** Fills svg with the part of the drawing inside view. The other fields of scene are optional. */
export function drawPicture(svg, view, scene) {
  const { drawing, labels, position, solution, problem, isRunning, showsGrid, selectedVertex, cursor } = scene;
  const locate = (point) => project(view, convertToPosition(drawing.lattice, point));
  const centers = drawing.vertices.map(locate);
  const edgesByLiveness = Object.groupBy(drawing.edges, (edge) => edge.every((v) => position?.vertices[v].isAlive ?? true));
  const formatEdges = (edges = []) => edges.map(([u, v]) => formatSegment(centers[u], centers[v])).join("");
  const vertices = drawing.vertices.map(({ weight, name }, index) => drawVertex(centers[index], {
    label: labels?.[index] ?? name ?? "",
    status: position?.vertices[index],
    probability: solution?.probabilities[index],
    badge: isRunning ? position?.vertices[index].label || null : weight > 1 && String(weight),
    isLeader: isRunning && position?.leader === index,
  }));
  const transfers = position?.moves.filter((move) => move.receiver >= 0) ?? [];
  svg.setAttribute("viewBox", [-view.width / 2, -view.height / 2, view.width, view.height].map((length) => length * unit).join(" "));
  svg.replaceChildren(createSvgElement("g", { "font-family": "system-ui, sans-serif" },
    showsGrid && drawGrid(drawing.lattice, view),
    centers[selectedVertex] && drawRing(centers[selectedVertex], radius + 13, "none", 0, { fill: colors.selected, opacity: 0.45 }),
    drawPath(formatEdges(edgesByLiveness.false), colors.faint, 2, { "stroke-dasharray": "3 6" }),
    drawPath(formatEdges(edgesByLiveness.true), colors.edge, 2.5),
    problem && drawProblem(problem, centers, locate),
    transfers.map((move) => drawArrow(centers[move.vertex], centers[move.receiver])),
    vertices,
    cursor && drawRing(project(view, cursor), radius + 11, colors.text, 3, { class: "cursor", "stroke-dasharray": "4 5" }),
  ));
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
