// The tools that edit the drawing, and their toolbar.
import { getElement, isOutdated, markPressed } from "#dom.js";
import * as drawings from "#drawing.js";
import { formatCount, formatList } from "#losses.js";
import { vertexRadius } from "#picture.js";
import { addRenderer, editDocument, redoEdit, showNotice, store, undoEdit, updateView } from "#store.js";
import { resetLatticeRules } from "#variants.js";

export const minFreeSpacing = 2 * vertexRadius;

const hitRadius = vertexRadius + 0.08;

const hints = {
  add: "Choose a grid point to add a vertex, or a vertex to see its rule. Drag to move the view.",
  addFreely: "Choose an empty point to add a vertex, joined to the selected one. Drag a vertex, or the view.",
  join: "Choose two vertices to add or remove the edge between them.",
  erase: "Choose a vertex or an edge to erase it.",
  run: "Choose an active vertex to remove it, or any other to see why it is inactive.",
};

/** Returns the index of the vertex that is drawn at position, or null. */
export const findVertex = (position) => drawings.findVertexAt(store.document.drawing, position, hitRadius);

export const allowsDragging = () => drawings.isFree(store.document.drawing) && store.tool === "add" && !store.document.isRunning;

function editDrawing(drawing, selectedVertex) {
  store.selectedVertex = selectedVertex;
  editDocument({ drawing });
}

export const eraseVertex = (index) => editDrawing(drawings.removeVertex(store.document.drawing, index), null);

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

function joinAt(position) {
  const { selectedVertex, document: { drawing } } = store;
  const vertex = findVertex(position);
  if (vertex === null || selectedVertex === null || vertex === selectedVertex) {
    updateView({ selectedVertex: vertex === selectedVertex ? null : vertex });
  } else if (drawings.isFree(drawing) || drawings.areLatticeNeighbors(drawing.lattice, drawing.vertices[vertex], drawing.vertices[selectedVertex])) {
    editDrawing(drawings.toggleEdge(drawing, selectedVertex, vertex), null);
  } else {
    store.selectedVertex = null;
    showNotice("Only neighbouring points can be joined on a lattice. Choose Free drawing for other edges.");
  }
}

function eraseAt(position) {
  const { drawing } = store.document;
  const vertex = findVertex(position);
  const edge = drawings.findEdgeAt(drawing, position, 0.2);
  if (vertex !== null) {
    eraseVertex(vertex);
  } else if (edge) {
    editDrawing(drawings.toggleEdge(drawing, ...edge), null);
  }
}

export const applyToolAt = (position) => ({ add: addAt, join: joinAt, erase: eraseAt })[store.tool](position);

function switchLattice(lattice) {
  const previous = store.document.drawing;
  const { drawing, removedEdgeCount, addedEdgeCount } = drawings.changeLattice(previous, lattice);
  const mergedCount = previous.vertices.length - drawing.vertices.length;
  const changes = [
    mergedCount > 0 && `merged ${formatCount(mergedCount, "vertex", "vertices")} into others`,
    removedEdgeCount > 0 && `removed ${formatCount(removedEdgeCount, "edge")}`,
    addedEdgeCount > 0 && `added ${formatCount(addedEdgeCount, "edge")}`,
    drawings.isFree(previous) && previous.vertices.length > 0 && "replaced the names with coordinates",
  ].filter(Boolean);
  const { variants, message } = resetLatticeRules(store.document.variants);
  const drawingMessage = changes.length > 0 ? `The new lattice ${formatList(changes)}.` : "";
  store.selectedVertex = null;
  editDocument({ drawing, variants }, { message: `${drawingMessage} ${message}`.trim(), refitsView: true });
}

/** The rate goes with the drawing, because an example may have set it. */
function clearDrawing() {
  const { drawing: { lattice }, variants } = store.document;
  store.tool = "add";
  editDocument({
    drawing: { lattice, vertices: [], edges: [] },
    variants: variants.map((variant) => (variant.rate ? { ...variant, rate: "" } : variant)),
  }, { replacesDrawing: true });
}

/** Leaves the field alone while it holds an unfinished value for the same vertex. */
function renderWeight() {
  const { drawing, isRunning } = store.document;
  const field = getElement("weight");
  const vertex = drawing.vertices[store.selectedVertex];
  const weight = vertex?.weight ?? 1;
  getElement("vertex-fields").hidden = !vertex || isRunning;
  const hasChanged = isOutdated(field, [store.selectedVertex, vertex]);
  if ((hasChanged || document.activeElement !== field) && field.valueAsNumber !== weight) {
    field.value = weight;
  }
}

function renderEditor() {
  const { drawing, isRunning } = store.document;
  getElement("edit-toolbar").hidden = isRunning;
  markPressed(getElement("tools"), store.tool);
  getElement("lattice").value = drawing.lattice;
  getElement("undo").ariaDisabled = store.undoStack.length === 0;
  getElement("redo").ariaDisabled = store.redoStack.length === 0;
  getElement("hint").textContent = isRunning ? hints.run : hints[allowsDragging() ? "addFreely" : store.tool];
  renderWeight();
}

function handleUndoKey(event) {
  const key = event.key?.toLowerCase();
  const isTyping = event.target.matches("textarea, input:not([type=checkbox]), dialog *");
  if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y") && !isTyping) {
    event.preventDefault();
    (key === "y" || event.shiftKey ? redoEdit : undoEdit)();
  }
}

export function initializeEditor() {
  for (const button of getElement("tools").children) {
    button.onclick = () => updateView({ tool: button.value, selectedVertex: null });
  }
  getElement("lattice").onchange = ({ target }) => switchLattice(target.value);
  getElement("undo").onclick = undoEdit;
  getElement("redo").onclick = redoEdit;
  getElement("clear").onclick = clearDrawing;
  getElement("weight").oninput = ({ target }) => {
    if (target.checkValidity() && store.selectedVertex !== null) {
      const drawing = drawings.changeVertex(store.document.drawing, store.selectedVertex, { weight: target.valueAsNumber });
      editDocument({ drawing }, { editKey: `weight ${store.selectedVertex}` });
    }
  };
  getElement("weight").onblur = renderWeight;
  addEventListener("keydown", handleUndoKey);
  addRenderer(renderEditor);
}
