// Collects from the store what picture.js draws.
import { getOutcome, listShownVariants, store } from "#store.js";

/** Returns the widest scale of the solutions on screen, so that a colour means the same on both boards. */
function findSharedScale() {
  const scales = listShownVariants().map((index) => getOutcome(index).solution?.scale).filter(Boolean);
  return scales.toSorted((a, b) => b.max.value - a.max.value)[0];
}

export function buildScene(index) {
  const { drawing, isRunning } = store.document;
  const { position, solution, problem } = getOutcome(index);
  return {
    drawing: store.draggedDrawing ?? drawing, labels: getOutcome(0).graph?.labels, scale: findSharedScale(),
    position, solution, problem, isRunning,
  };
}

/** Returns the twin class of the selected vertex or, without a selection, the one on which the last move has acted. */
export function findShownTwinClass({ position }) {
  return store.selectedVertex === null ? position?.twinClass : position?.vertices[store.selectedVertex].twinClass;
}
