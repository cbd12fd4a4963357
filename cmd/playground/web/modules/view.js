// The part of the plane that the boards show. It changes when the user moves it or opens another graph,
// and never through an edit, so that consecutive clicks land where the user aims them.
import { computeBounds, vertexRadius } from "#picture.js";
import { store, updateView } from "#store.js";

const margin = 1.15; // shows the grid points next to the drawing
const minFittedWidth = 4;
const minZoomedSize = 2;

/** Returns the bounds, extended to the aspect ratio. */
export function computeView(aspectRatio) {
  if (!store.bounds) {
    const bounds = computeBounds(store.document.drawing, margin);
    store.bounds = { ...bounds, width: Math.max(bounds.width, minFittedWidth) };
  }
  const width = Math.max(store.bounds.width, store.bounds.height * aspectRatio);
  return { ...store.bounds, width, height: width / aspectRatio };
}

export function panView(dx, dy) {
  const { bounds } = store;
  updateView({ bounds: bounds && { ...bounds, x: bounds.x + dx, y: bounds.y + dy } });
}

/** A factor above 1 magnifies the drawing. */
export function zoomView(factor) {
  const { bounds } = store;
  if (bounds && Math.max(bounds.width, bounds.height) / factor >= minZoomedSize) {
    updateView({ bounds: { ...bounds, width: bounds.width / factor, height: bounds.height / factor } });
  }
}

/** Pans by the least distance that brings position into view. */
export function revealPosition(view, position) {
  const measureExcess = (offset, length) => Math.sign(offset) * Math.max(0, Math.abs(offset) + 0.5 - length / 2);
  panView(measureExcess(position.x - view.x, view.width), measureExcess(position.y - view.y, view.height));
}

export function isDrawingInView(view) {
  const { x, y, width, height } = computeBounds(store.document.drawing, vertexRadius);
  return 2 * Math.abs(x - view.x) + width <= view.width && 2 * Math.abs(y - view.y) + height <= view.height;
}
