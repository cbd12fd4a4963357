// Turns pointer and keyboard input on a drawing into edits and moves.
import { getElement, markPressed } from "#dom.js";
import * as drawings from "#drawing.js";
import { vertexRadius } from "#picture.js";
import { makeMove } from "#run.js";
import { addRenderer, editDocument, getLabel, getOutcome, redoEdit, resetLatticeRules, store, undoEdit, updateView } from "#store.js";

const hitRadius = vertexRadius + 0.08;
const minFreeSpacing = 2 * vertexRadius;
const dragThresholdPixels = 6;
const arrowSteps = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const hints = {
  add: "Choose a grid point to add a vertex, or a vertex to see its rule.",
  addFreely: "Choose an empty point to add a vertex, joined to the selected one. Drag a vertex to move it.",
  join: "Choose two vertices to add or remove the edge between them.",
  erase: "Choose a vertex or an edge to erase it.",
  run: "Choose an active vertex to remove it, or any other to see why it is inactive.",
};

function editDrawing(drawing, selectedVertex) {
  store.selectedVertex = selectedVertex;
  editDocument({ drawing });
}

const eraseVertex = (index) => editDrawing(drawings.removeVertex(store.document.drawing, index), null);

function addAt(position) {
  const { drawing } = store.document;
  const point = drawings.findNearestPoint(drawing.lattice, position);
  const existing = drawings.findVertexAt(drawing, drawings.convertToPosition(drawing.lattice, point), minFreeSpacing);
  if (existing === null) {
    editDrawing(drawings.addVertex(drawing, point, store.selectedVertex), drawing.vertices.length);
  } else {
    updateView({ selectedVertex: existing });
  }
}

function joinTo(vertex) {
  const { selectedVertex, document: { drawing } } = store;
  if (vertex === null || selectedVertex === null || vertex === selectedVertex) {
    updateView({ selectedVertex: vertex === selectedVertex ? null : vertex });
  } else if (drawings.isFree(drawing) || drawings.areLatticeNeighbors(drawing.lattice, drawing.vertices[vertex], drawing.vertices[selectedVertex])) {
    editDrawing(drawings.toggleEdge(drawing, selectedVertex, vertex), null);
  } else {
    updateView({ selectedVertex: null, notice: "Only neighbouring points can be joined on a lattice. Choose Free drawing for other edges." });
  }
}

function actAt(position) {
  const { drawing, isRunning } = store.document;
  const vertex = drawings.findVertexAt(drawing, position, hitRadius);
  if (isRunning) {
    const moves = getOutcome(0).position?.moves.filter((move) => move.vertex === vertex) ?? [];
    if (moves.length === 1) {
      makeMove(moves[0]);
    } else {
      updateView({ selectedVertex: vertex });
    }
  } else if (store.tool === "add") {
    addAt(position);
  } else if (store.tool === "join") {
    joinTo(vertex);
  } else if (vertex !== null) {
    eraseVertex(vertex);
  } else {
    const edge = drawings.findEdgeAt(drawing, position, 0.2);
    if (edge) {
      editDrawing(drawings.toggleEdge(drawing, ...edge), null);
    }
  }
}

/** Returns the next lattice point or, in a free drawing, the nearest vertex or empty integer point in that direction. */
function findNextCursor(drawing, cursor, [dx, dy]) {
  if (!drawings.isFree(drawing)) {
    const { x, y } = drawings.findNearestPoint(drawing.lattice, cursor);
    return drawings.convertToPosition(drawing.lattice, { x: x + dx, y: y + dy });
  }
  const emptyPoints = [1, 2]
    .map((distance) => ({ x: Math.round(cursor.x) + distance * dx, y: Math.round(cursor.y) + distance * dy }))
    .filter((point) => drawings.findVertexAt(drawing, point, minFreeSpacing) === null);
  const measureAdvance = ({ x, y }) => (x - cursor.x) * dx + (y - cursor.y) * dy;
  const measure = (position) => drawings.measureDistance(position, cursor);
  const candidates = [...drawings.listPositions(drawing), ...emptyPoints]
    .filter((position) => measureAdvance(position) > 0.7 * measure(position));
  return candidates.toSorted((a, b) => measure(a) - measure(b))[0] ?? cursor;
}

function findInitialCursor() {
  return drawings.listPositions(store.document.drawing)[store.selectedVertex ?? 0] ?? { x: 0, y: 0 };
}

function handleKey(event) {
  const { drawing, isRunning } = store.document;
  const cursor = store.cursor ?? findInitialCursor();
  const vertex = drawings.findVertexAt(drawing, cursor, hitRadius);
  if (event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  if (Object.hasOwn(arrowSteps, event.key)) {
    const next = findNextCursor(drawing, cursor, arrowSteps[event.key]);
    const nextVertex = drawings.findVertexAt(drawing, next, hitRadius);
    getElement("cursor-status").textContent = nextVertex === null ? "Empty point" : `Vertex ${getLabel(nextVertex)}`;
    updateView({ cursor: next });
    event.currentTarget.querySelector(".cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
  } else if (event.key === "Enter" || event.key === " ") {
    store.cursor = cursor;
    actAt(cursor);
  } else if ((event.key === "Delete" || event.key === "Backspace") && vertex !== null && !isRunning) {
    store.cursor = cursor;
    eraseVertex(vertex);
  } else if (event.key === "Escape") {
    updateView({ selectedVertex: null });
  } else {
    return;
  }
  event.preventDefault();
}

export const allowsDragging = () => drawings.isFree(store.document.drawing) && store.tool === "add" && !store.document.isRunning;

/** Listens to svg. locateEvent returns the position of a pointer event. */
export function attachEditor(svg, locateEvent) {
  let press = null;
  svg.addEventListener("keydown", handleKey);
  svg.addEventListener("focus", () => {
    if (svg.matches(":focus-visible")) {
      updateView({ cursor: store.cursor ?? findInitialCursor() });
    }
  });
  // Pointer events, because a render between press and release replaces the target of a click.
  svg.addEventListener("pointerdown", (event) => {
    press = null;
    if (event.isPrimary && event.button === 0) {
      const position = locateEvent(event);
      const vertex = allowsDragging() ? drawings.findVertexAt(store.document.drawing, position, hitRadius) : null;
      press = { x: event.x, y: event.y, position, vertex, hasMoved: false };
      svg.setPointerCapture(event.pointerId);
    }
  });
  svg.addEventListener("pointermove", (event) => {
    if (!press) {
      return;
    }
    press.hasMoved ||= drawings.measureDistance(press, event) > dragThresholdPixels;
    if (press.hasMoved && press.vertex !== null) {
      const point = drawings.findNearestPoint("none", locateEvent(event));
      updateView({ draggedDrawing: drawings.changeVertex(store.document.drawing, press.vertex, point) });
    }
  });
  svg.addEventListener("pointerup", () => {
    const { draggedDrawing } = store;
    store.draggedDrawing = null;
    if (draggedDrawing) {
      editDocument({ drawing: draggedDrawing, run: store.document.run });
    } else if (press) {
      store.cursor = null;
      actAt(press.position);
    }
    press = null;
  });
  svg.addEventListener("pointercancel", () => {
    press = null;
    updateView({ draggedDrawing: null });
  });
}

function switchLattice(lattice) {
  const variants = resetLatticeRules(store.document.variants);
  Object.assign(store, { selectedVertex: null, cursor: null, bounds: null });
  editDocument({ drawing: drawings.changeLattice(store.document.drawing, lattice), variants });
}

function renderEditor() {
  const { drawing, isRunning } = store.document;
  getElement("edit-toolbar").hidden = isRunning;
  markPressed(getElement("tools"), store.tool);
  getElement("lattice").value = drawing.lattice;
  getElement("undo").ariaDisabled = store.undoStack.length === 0;
  getElement("redo").ariaDisabled = store.redoStack.length === 0;
  getElement("hint").textContent = isRunning ? hints.run : hints[allowsDragging() ? "addFreely" : store.tool];
  const vertex = drawing.vertices[store.selectedVertex];
  getElement("vertex-fields").hidden = !vertex || isRunning;
  if (vertex && document.activeElement !== getElement("weight")) {
    getElement("weight").value = vertex.weight ?? 1;
  }
}

export function initializeEditor() {
  for (const button of getElement("tools").children) {
    button.onclick = () => updateView({ tool: button.value, selectedVertex: null });
  }
  getElement("lattice").onchange = ({ target }) => switchLattice(target.value);
  getElement("undo").onclick = undoEdit;
  getElement("redo").onclick = redoEdit;
  getElement("clear").onclick = () => {
    Object.assign(store, { bounds: null, cursor: null, tool: "add", zoom: 1 });
    editDrawing({ lattice: store.document.drawing.lattice, vertices: [], edges: [] }, null);
  };
  getElement("weight").oninput = ({ target }) => {
    if (target.checkValidity()) {
      const drawing = drawings.changeVertex(store.document.drawing, store.selectedVertex, { weight: target.valueAsNumber });
      editDocument({ drawing }, `weight ${store.selectedVertex}`);
    }
  };
  getElement("weight").onchange = ({ target }) => target.reportValidity();
  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    const isTyping = event.target.matches("textarea, input:not([type=checkbox]), dialog *");
    if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y") && !isTyping) {
      event.preventDefault();
      (key === "y" || event.shiftKey ? redoEdit : undoEdit)();
    }
  });
  addRenderer(renderEditor);
}
