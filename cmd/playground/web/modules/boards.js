// Shows the drawing once for each rule set, with its verdict and the legend.
import { pageData } from "#data.js";
import { createElement, getElement, isOutdated, replaceChildren, showText } from "#dom.js";
import { allowsDragging, attachEditor } from "#editor.js";
import { computeBounds, drawPicture } from "#picture.js";
import { chooseRules } from "#rules.js";
import { addRenderer, getOutcome, listShownVariants, render, store, updateView } from "#store.js";

const viewMargin = 1.15; // shows the grid points next to the drawing
const minViewMargin = 0.95;
const runMargin = 0.65;
const minViewWidth = 4;
const zoomFactor = 1.5;
const maxZoom = 12;

const boards = [];

/** Returns the bounds, extended to the aspect ratio. They change only when the drawing or the cursor nears their border. */
function computeView(drawing, aspectRatio) {
  const extend = (bounds) => {
    const width = Math.max(bounds.width, bounds.height * aspectRatio, minViewWidth);
    return { ...bounds, width, height: width / aspectRatio };
  };
  const contains = (outer, inner) =>
    2 * Math.abs(inner.x - outer.x) + inner.width <= outer.width && 2 * Math.abs(inner.y - outer.y) + inner.height <= outer.height;
  if (store.document.isRunning) {
    return extend(computeBounds(drawing, runMargin));
  }
  if (!store.bounds || !(store.draggedDrawing || contains(extend(store.bounds), computeBounds(drawing, minViewMargin)))) {
    store.bounds = computeBounds(drawing, viewMargin);
  }
  const view = extend(store.bounds);
  const { cursor } = store;
  if (!cursor || contains(view, { ...cursor, width: 0, height: 0 })) {
    return view;
  }
  return extend({ ...view, width: 2 * Math.abs(cursor.x - view.x) + 1, height: Math.max(view.height, 2 * Math.abs(cursor.y - view.y) + 1) });
}

export function buildScene(index) {
  const { drawing, isRunning } = store.document;
  return { ...getOutcome(index), drawing: store.draggedDrawing ?? drawing, labels: store.analysis?.labels, isRunning };
}

function formatNumber({ exact, decimal }) {
  const maxFractionLength = 24;
  if (exact.length > maxFractionLength) {
    return `about ${decimal}`;
  }
  return exact.includes("/") ? `${exact} (${decimal})` : exact;
}

function describeSolution({ isUniform, verdict, mean, noLeader }, position) {
  const hasMoved = position.history.length > 0;
  const duration = `${hasMoved ? "Mean time left" : "Mean duration"}: ${formatNumber(mean)}.`;
  const deadlock = noLeader.exact === "0" ? "" : ` No leader with probability ${formatNumber(noLeader)}.`;
  if (hasMoved) {
    const isOver = position.moves.length === 0;
    const heading = isOver ? position.summary : `The odds after move ${position.history.length}`;
    return [createElement("p", { class: "verdict" }, heading), !isOver && createElement("p", {}, duration, deadlock)];
  }
  return [createElement("p", { class: `verdict ${isUniform ? "uniform" : "problem"}` }, verdict), createElement("p", {}, duration, deadlock)];
}

function describeOutcome(index) {
  const { problem, solution, position } = getOutcome(index);
  if (solution) {
    return describeSolution(solution, position);
  }
  if (problem || store.failure) {
    return [createElement("p", { class: problem?.field === "source" ? "problem located" : "problem" }, problem?.message ?? store.failure)];
  }
  if (store.isBusy) {
    const { done = 0, total = 0 } = store.progress ?? {};
    const count = done > 0 ? ` ${done.toLocaleString("en")} states or edges done.` : "";
    return [
      createElement("p", { "aria-hidden": "true" }, `${store.link ? "Solving" : "Loading"}…${count}`),
      createElement("progress", { "aria-label": "Solving", max: total || null, value: total > 0 && done }),
    ];
  }
  if (!position) {
    return [createElement("p", {}, "The graph is empty. Add a vertex, or choose an example.")];
  }
  const heading = position.history.length > 0 ? position.summary : "The answers are hidden. Is this election fair?";
  return [createElement("p", { class: "verdict" }, heading)];
}

function createBoard(index) {
  const figure = getElement("board-template").content.firstElementChild.cloneNode(true);
  const [select, viewport, svg, caption] = ["select", ".viewport", "svg", "figcaption"].map((selector) => figure.querySelector(selector));
  const board = { figure, select, viewport, svg, caption, view: null, zoom: 1 };
  select.ariaLabel = index === 0 ? "Rules" : "Second rules";
  svg.ariaLabel = index === 0 ? "Drawing" : "Second drawing";
  select.append(...pageData.ruleNames.map((name) => new Option(name)), new Option("a script…", "script"), new Option("a rule file…", "table"));
  select.onchange = () => chooseRules(index, select.value);
  attachEditor(svg, (event) => {
    const box = svg.getBoundingClientRect();
    const { x, y, width, height } = board.view;
    return { x: x + ((event.x - box.x) / box.width - 0.5) * width, y: y - ((event.y - box.y) / box.height - 0.5) * height };
  });
  getElement("boards").append(figure);
  return board;
}

function applyZoom(board) {
  const { svg, viewport } = board;
  const factor = store.zoom / board.zoom;
  const scale = (offset, length) => (offset + length / 2) * factor - length / 2;
  const [left, top] = [scale(viewport.scrollLeft, viewport.clientWidth), scale(viewport.scrollTop, viewport.clientHeight)];
  svg.style.width = svg.style.height = `${100 * store.zoom}%`;
  if (factor !== 1) {
    viewport.scrollTo(left, top);
  }
  board.zoom = store.zoom;
}

function renderBoard(board, index) {
  const scene = buildScene(index);
  const variant = store.document.variants[index];
  board.select.value = variant.rules;
  board.select.options[0].text = variant.rules === "" && scene.analysis?.baseName ? `default: ${scene.analysis.baseName}` : "default for the graph";
  showText(board.figure.querySelector(".rules-changes"), scene.analysis?.changes);
  applyZoom(board);
  board.svg.classList.toggle("allows-dragging", allowsDragging() && store.zoom === 1);
  const { width, height } = board.svg.getBoundingClientRect();
  board.view = computeView(scene.drawing, width / height || 1);
  Object.assign(scene, { showsGrid: !scene.isRunning, selectedVertex: store.selectedVertex, cursor: store.cursor });
  if (isOutdated(board.svg, [...Object.values(scene), ...Object.values(board.view)])) {
    drawPicture(board.svg, board.view, scene);
  }
  const paragraphs = describeOutcome(index).filter(Boolean);
  // A screen reader announces every replacement.
  if (store.isBusy || paragraphs.map((paragraph) => paragraph.textContent).join("") !== board.caption.textContent) {
    replaceChildren(board.caption, paragraphs);
  }
}

function renderLegend() {
  const legend = store.answers?.legend;
  const hasScale = legend?.colors.length > 0;
  if (hasScale || !store.isBusy) {
    getElement("scale").hidden = getElement("never-key").hidden = !hasScale;
  }
  if (hasScale) {
    getElement("scale-center").textContent = `fair: ${legend.center}`;
    getElement("scale-colors").style.background = `linear-gradient(to right, ${legend.colors.join()})`;
    getElement("scale-max").textContent = legend.max;
  }
  const { isRunning, drawing } = store.document;
  const hasBadges = isRunning || drawing.vertices.some(({ weight }) => weight > 1);
  getElement("badge-key").hidden = !hasBadges;
  getElement("badge-name").textContent = (isRunning && getOutcome(0).position?.labelName) || "weight";
  getElement("zoom-out").ariaDisabled = store.zoom === 1;
}

function renderBoards() {
  const shownVariants = listShownVariants();
  renderLegend();
  for (const [index, board] of boards.entries()) {
    board.figure.hidden = !shownVariants.includes(index);
  }
  for (const index of shownVariants) {
    renderBoard(boards[index], index);
  }
}

export function initializeBoards() {
  boards.push(createBoard(0), createBoard(1));
  getElement("zoom-in").onclick = () => updateView({ zoom: Math.min(maxZoom, store.zoom * zoomFactor) });
  getElement("zoom-out").onclick = () => updateView({ zoom: Math.max(1, store.zoom / zoomFactor), bounds: null });
  new ResizeObserver(() => requestAnimationFrame(render)).observe(boards[0].viewport, { box: "border-box" });
  addRenderer(renderBoards);
}
