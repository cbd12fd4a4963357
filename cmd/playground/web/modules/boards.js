// Shows the drawing once for each rule set, between its rules and its verdict.
import { pageData } from "#data.js";
import { createElement, getElement, isOutdated, replaceAnnouncedChildren, replaceChildren } from "#dom.js";
import { attachInput } from "#input.js";
import { drawGraph, drawGrid, drawHighlights, project, unit } from "#picture.js";
import { chooseRules } from "#rules.js";
import { buildScene, findShownTwinClass } from "#scene.js";
import { addRenderer, editVariant, getLabel, getOutcome, listShownVariants, render, store, updateView } from "#store.js";
import { listModifiers } from "#variants.js";
import { computeView, isDrawingInView, zoomView } from "#view.js";

const zoomFactor = 1.5;

const boards = [];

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
    const { history } = position;
    const heading = isOver ? position.summary : `The odds after move ${history.length}, which removed vertex ${getLabel(history.at(-1).vertex)}`;
    return [createElement("p", { class: "verdict" }, heading), !isOver && createElement("p", {}, duration, deadlock)];
  }
  return [createElement("p", { class: `verdict ${isUniform ? "uniform" : "problem"}` }, verdict), createElement("p", {}, duration, deadlock)];
}

function describeOutcome({ problem, solution, position, isBusy, progress, analysis }) {
  if (solution) {
    return describeSolution(solution, position);
  }
  if (problem) {
    return [createElement("p", { class: problem.field === "source" ? "problem located" : "problem" }, problem.message)];
  }
  if (isBusy) {
    const { done = 0, total = 0 } = progress ?? {};
    const count = done > 0 ? ` ${done.toLocaleString("en")} states or edges done.` : "";
    return [
      createElement("p", { "aria-hidden": "true" }, `${analysis ? "Solving" : "Loading"}…${count}`),
      createElement("progress", { "aria-label": "Solving", max: total || null, value: total > 0 && done }),
    ];
  }
  if (!position) {
    return [createElement("p", {}, "The graph is empty. Add a vertex, or choose an example.")];
  }
  const heading = position.history.length > 0 ? position.summary : "The answers are hidden. Who is likely to be elected?";
  return [createElement("p", { class: "verdict" }, heading)];
}

function createBoard(index) {
  const figure = getElement("board-template").content.firstElementChild.cloneNode(true);
  const [select, modifiers, svg, caption] = ["select", ".modifiers", "svg", "figcaption"].map((selector) => figure.querySelector(selector));
  const board = { figure, select, modifiers, svg, caption, view: null };
  select.ariaLabel = index === 0 ? "Rules" : "Second rules";
  svg.ariaLabel = index === 0 ? "Drawing" : "Second drawing";
  select.append(...pageData.ruleNames.map((name) => new Option(name)), new Option("", "script"), new Option("a rule file…", "table"));
  select.onchange = () => chooseRules(index, select.value);
  attachInput(board);
  getElement("boards").append(figure);
  return board;
}

function renderRulesChoice({ select, modifiers }, index) {
  const variant = store.document.variants[index];
  const { baseName } = getOutcome(index).analysis ?? {};
  const nameOption = (rules, prefix, fallback) => {
    select.querySelector(`[value="${rules}"]`).text = variant.rules === rules && baseName ? `${prefix}: ${baseName}` : fallback;
  };
  select.value = variant.rules;
  nameOption("", "default", "default for the graph");
  nameOption("script", "script", "a script…");
  if (isOutdated(modifiers, [variant])) {
    replaceChildren(modifiers, listModifiers(variant).map(({ text, fields }) =>
      createElement("button", { "aria-label": `Remove: ${text}`, title: `Remove: ${text}`, click: () => editVariant(index, fields) },
        createElement("span", {}, text))));
  }
}

function renderLayer(layer, inputs, draw) {
  if (isOutdated(layer, inputs)) {
    layer.replaceChildren(...draw());
  }
}

/** The drawing has three layers, because a large graph is too slow to redraw for each selection or change of the view. */
function renderDrawing(board, index) {
  const { svg } = board;
  const scene = buildScene(index);
  const { drawing, isRunning } = scene;
  const { width, height } = svg.getBoundingClientRect();
  const view = computeView(width / height || 1);
  const corner = project(drawing, { x: view.x - view.width / 2, y: view.y + view.height / 2 });
  board.view = view;
  svg.classList.toggle("overflows", !isDrawingInView(view));
  const viewBox = [corner.x, corner.y, view.width * unit, view.height * unit].join(" ");
  if (svg.getAttribute("viewBox") !== viewBox) {
    svg.setAttribute("viewBox", viewBox);
  }
  const [gridLayer, highlightLayer, graphLayer] = svg.children;
  const highlights = [drawing, findShownTwinClass(scene), store.selectedVertex, store.cursor];
  renderLayer(gridLayer, [drawing, isRunning, viewBox], () => (isRunning ? [] : drawGrid(drawing, view)));
  renderLayer(highlightLayer, highlights, () => drawHighlights(...highlights));
  renderLayer(graphLayer, Object.values(scene), () => [drawGraph(scene)]);
}

function renderBoards() {
  const shownVariants = listShownVariants();
  for (const [index, board] of boards.entries()) {
    board.figure.hidden = !shownVariants.includes(index);
  }
  for (const index of shownVariants) {
    renderRulesChoice(boards[index], index);
    replaceAnnouncedChildren(boards[index].caption, describeOutcome(getOutcome(index)));
  }
  for (const index of shownVariants) { // last, because a drawing measures the space that the rest leaves
    renderDrawing(boards[index], index);
  }
}

export function initializeBoards() {
  boards.push(createBoard(0), createBoard(1));
  getElement("zoom-in").onclick = () => zoomView(zoomFactor);
  getElement("zoom-out").onclick = () => zoomView(1 / zoomFactor);
  getElement("fit").onclick = () => updateView({ bounds: null });
  new ResizeObserver(() => requestAnimationFrame(render)).observe(boards[0].svg.parentElement);
  addRenderer(renderBoards);
}
