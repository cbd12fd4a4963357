// Collects from the store what picture.js draws.
import { getOutcome, listShownVariants, store } from "#store.js";

/** Returns the widest scale of the solutions on screen, so that a colour means the same on both boards. */
function findSharedScale() {
  const scales = listShownVariants().map((index) => getOutcome(index).solution?.scale).filter(Boolean);
  return scales.toSorted((a, b) => b.max.value - a.max.value)[0];
}

/** The twin class is that of selectedVertex or, without a selection, the one that the last move has changed. */
export function buildScene(index, selectedVertex = null) {
  const { drawing, isRunning } = store.document;
  const { position, solution, problem } = getOutcome(index);
  const twinClass = selectedVertex === null ? position?.twinClass : position?.vertices[selectedVertex].twinClass;
  return {
    drawing: store.draggedDrawing ?? drawing, labels: store.responses[0].graph?.labels, scale: findSharedScale(),
    position, solution, problem, isRunning, selectedVertex, twinClass,
  };
}
