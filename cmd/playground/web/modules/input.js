// Turns pointer and keyboard input on a board into edits, moves and changes of the view.
import { getElement } from "#dom.js";
import * as drawings from "#drawing.js";
import { allowsDragging, applyToolAt, eraseVertex, findVertex, minFreeSpacing } from "#editor.js";
import { chooseVertex } from "#run.js";
import { editDocument, getLabel, store, updateView } from "#store.js";
import { isDrawingInView, panView, revealPosition } from "#view.js";

const dragThresholdPixels = 6;
const arrowSteps = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** Returns the position at a pixel of the window. */
function convertFromPixel({ svg, view }, { clientX, clientY }) {
  const box = svg.getBoundingClientRect();
  const scale = view.width / box.width;
  return { x: view.x + (clientX - box.x - box.width / 2) * scale, y: view.y - (clientY - box.y - box.height / 2) * scale };
}

function convertToPixel({ svg, view }, { x, y }) {
  const box = svg.getBoundingClientRect();
  const scale = box.width / view.width;
  return { x: box.x + box.width / 2 + (x - view.x) * scale, y: box.y + box.height / 2 - (y - view.y) * scale };
}

function panByPixels({ svg, view }, dx, dy) {
  const scale = view.width / svg.getBoundingClientRect().width;
  panView(dx * scale, -dy * scale);
}

/** isRepeated marks the second click of a double click, or a key that is held down. It changes no document. */
function actAt(board, position, isRepeated) {
  if (store.document.isRunning) {
    chooseVertex(findVertex(position), convertToPixel(board, position), isRepeated);
  } else if (!isRepeated) {
    applyToolAt(position);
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

function moveCursor(board, cursor) {
  const vertex = findVertex(cursor);
  getElement("cursor-status").textContent = vertex === null ? "Empty point" : `Vertex ${getLabel(vertex)}`;
  store.cursor = cursor;
  revealPosition(board.view, cursor);
}

/** A key acts at the cursor, or else on the selected vertex. With neither, it can only show the cursor. */
function handleKey(board, event) {
  const { drawing, isRunning } = store.document;
  const positions = drawings.listPositions(drawing);
  const target = store.cursor ?? positions[store.selectedVertex];
  if (event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  const isArrow = Object.hasOwn(arrowSteps, event.key);
  const isChoice = event.key === "Enter" || event.key === " ";
  if ((isArrow || isChoice) && !target) {
    moveCursor(board, positions[0] ?? { x: 0, y: 0 });
  } else if (isArrow) {
    moveCursor(board, findNextCursor(drawing, target, arrowSteps[event.key]));
  } else if (isChoice) {
    store.cursor = target;
    actAt(board, target, event.repeat);
  } else if (event.key === "Delete" || event.key === "Backspace") {
    const vertex = store.cursor ? findVertex(store.cursor) : store.selectedVertex;
    if (vertex !== null && !isRunning) {
      eraseVertex(vertex);
    }
  } else if (event.key === "Escape") {
    updateView({ selectedVertex: null, cursor: null });
  } else {
    return;
  }
  event.preventDefault();
}

/** A press that moves is a drag, of a vertex or else of the view. Only a press that stays is a click. */
function attachPointer(board) {
  const { svg } = board;
  const findDraggedVertex = (pixel) => (allowsDragging() ? findVertex(convertFromPixel(board, pixel)) : null);
  let press = null;
  let hasDragged = false;
  svg.addEventListener("pointerdown", (event) => {
    hasDragged = false;
    press = event.isPrimary && event.button === 0 ? { x: event.x, y: event.y, vertex: findDraggedVertex(event) } : null;
    svg.setPointerCapture(event.pointerId);
  });
  // A finger on a vertex drags it. Anywhere else, the browser may scroll the page.
  svg.addEventListener("touchmove", (event) => Number.isInteger(press?.vertex) && event.preventDefault(), { passive: false });
  svg.addEventListener("pointermove", (event) => {
    hasDragged ||= press !== null && drawings.measureDistance(press, event) > dragThresholdPixels;
    if (!press || !hasDragged) {
      return;
    }
    if (press.vertex === null) {
      panByPixels(board, press.x - event.x, press.y - event.y);
      press = { ...press, x: event.x, y: event.y };
    } else {
      const point = drawings.findNearestPoint("none", convertFromPixel(board, event));
      updateView({ draggedDrawing: drawings.changeVertex(store.document.drawing, press.vertex, point) });
    }
  });
  svg.addEventListener("pointerup", () => {
    const { draggedDrawing } = store;
    press = store.draggedDrawing = null;
    if (draggedDrawing) {
      editDocument({ drawing: draggedDrawing, run: store.document.run });
    }
  });
  svg.addEventListener("pointercancel", () => {
    press = null;
    updateView({ draggedDrawing: null });
  });
  svg.addEventListener("click", (event) => {
    if (!hasDragged) {
      store.cursor = null;
      actAt(board, convertFromPixel(board, event), event.detail > 1);
    }
  });
  svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !isDrawingInView(board.view)) {
      event.preventDefault();
      panByPixels(board, event.deltaX, event.deltaY);
    }
  }, { passive: false });
}

/** Listens to board.svg, which shows board.view. */
export function attachInput(board) {
  attachPointer(board);
  board.svg.addEventListener("keydown", (event) => handleKey(board, event));
}
