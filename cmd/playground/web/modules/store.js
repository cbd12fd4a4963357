// The state of the page. Every change of the document discards all that the backend said about the previous one,
// so a renderer that reads only the store cannot show a number that belongs to another model.
import { describeLosses } from "#losses.js";
import { runRequest } from "#workers.js";

const renderDelayMs = 80; // most answers arrive within it, so that an edit is drawn once, without flicker

export const store = {
  /** A backend.Document, which is never modified in place. */
  document: {
    drawing: { lattice: "triangular", vertices: [], edges: [] },
    variants: [{ rules: "", toggled: [] }],
    run: [],
    isRunning: false,
    hidesAnswers: false,
  },
  undoStack: [], // of { document, refitsView }
  redoStack: [],

  /** For each variant on screen: the fields of its backend.Message so far, with isBusy and failure. */
  responses: [{ isBusy: true }],

  tab: "odds",
  tool: "add",
  editedVariant: 0,
  selectedVertex: null,
  cursor: null, // the position at which the keyboard acts
  draggedDrawing: null, // shown in place of the document's during a drag
  bounds: null, // of the view; null fits it to the drawing
  isPlaying: false,
  notice: null, // { text, offersUndo }
};

const renderers = [];
let abortController, renderTimer, lastEditKey;

export function addRenderer(renderer) {
  renderers.push(renderer);
}

export function render() {
  clearTimeout(renderTimer);
  renderTimer = null;
  renderers.forEach((renderer) => renderer());
}

function scheduleRender() {
  renderTimer ??= setTimeout(render, renderDelayMs);
}

/** Changes fields of the store other than the document. */
export function updateView(fields) {
  Object.assign(store, fields);
  render();
}

export const showNotice = (text) => updateView({ notice: { text } });

export const isBusy = () => store.responses.some((response) => response.isBusy);

/** Each variant has its own worker and time limit, so that it neither waits for the other nor fails with it. */
function requestVariant(variant, signal) {
  const response = { isBusy: true };
  const onMessage = (message) => {
    Object.assign(response, message);
    scheduleRender();
  };
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  runRequest({ document: store.document, variant, seed }, onMessage, signal)
    .catch((error) => (response.failure = { message: error.message }))
    .then(() => {
      response.isBusy = false;
      if (!signal.aborted) {
        (isBusy() ? scheduleRender : render)();
      }
    });
  return response;
}

/** Resets the fields of the view that refer to something that the document lacks. */
function reconcileView() {
  const { drawing, isRunning } = store.document;
  if (store.selectedVertex >= drawing.vertices.length) {
    store.selectedVertex = null;
  }
  store.editedVariant = Math.min(store.editedVariant, listShownVariants().at(-1));
  if (!isRunning) {
    store.tab = store.tab === "run" ? "odds" : store.tab;
    store.isPlaying = false;
  }
}

/** Changes fields of the document, without an undo step. It cancels the running requests, and sends new ones. */
export function updateDocument(fields) {
  abortController?.abort();
  abortController = new AbortController();
  store.document = { ...store.document, ...fields };
  store.responses = listShownVariants().map((variant) => requestVariant(variant, abortController.signal));
  reconcileView();
  document.querySelector("main").ariaBusy = true;
  scheduleRender();
}

function refitView() {
  Object.assign(store, { bounds: null, cursor: null, isPlaying: false });
}

/**
 * Changes the document as an undo step. Unless fields has a run, the run is discarded. If the edit discards work,
 * or has a message, a notice says so and offers Undo.
 *
 * editKey names the control whose value the user is changing. Consecutive edits with one editKey are one step.
 * replacesDrawing means that the new drawing is not an edit of the old one.
 */
export function editDocument(fields, { editKey = null, message = "", replacesDrawing = false, refitsView = replacesDrawing } = {}) {
  const previous = store.document;
  if (editKey === null || editKey !== lastEditKey) {
    store.undoStack.push({ document: previous, refitsView });
    store.notice = null;
  }
  lastEditKey = editKey;
  store.redoStack = [];
  if (refitsView) {
    refitView();
  }
  updateDocument({ run: [], ...fields });
  const losses = describeLosses(previous, store.document, { isDirect: editKey !== null, replacesDrawing });
  if (message || losses) {
    store.notice = { text: `${message} ${losses}`.trim(), offersUndo: true };
  }
}

/** The run belongs to the first variant. It outlasts a change of the rate, which leaves the moves as they are. */
export function editVariant(index, fields, options) {
  const { variants, run } = store.document;
  const keepsRun = index > 0 || Object.keys(fields).every((field) => field === "rate");
  editDocument({ variants: variants.with(index, { ...variants[index], ...fields }), run: keepsRun ? run : [] }, options);
}

function restoreDocument(source, destination) {
  if (source.length === 0) {
    return;
  }
  const { document: restored, refitsView } = source.pop();
  destination.push({ document: store.document, refitsView });
  lastEditKey = null;
  Object.assign(store, { selectedVertex: null, notice: null, isPlaying: false });
  if (refitsView) {
    refitView();
  }
  const { isRunning } = restored.run.length > 0 ? restored : store.document;
  updateDocument({ ...restored, isRunning, hidesAnswers: store.document.hidesAnswers });
}

export const undoEdit = () => restoreDocument(store.undoStack, store.redoStack);

export const redoEdit = () => restoreDocument(store.redoStack, store.undoStack);

/** Returns the indexes of the variants on screen. A run belongs to the first. */
export function listShownVariants() {
  return store.document.isRunning ? [0] : [...store.document.variants.keys()];
}

/** Returns what is known so far about a variant. Any field may be undefined. */
export function getOutcome(index) {
  const response = store.responses[index] ?? { isBusy: true };
  const { analysis, solution, failure } = response;
  const problem = analysis?.problem ?? solution?.problem ?? failure;
  return { ...response, position: analysis?.position, problem, solution: problem ? undefined : solution };
}

/** Returns the name of a variant, which differs from that of the other. */
export function getVariantName(index) {
  const ordinal = ["first", "second"][index];
  const names = store.responses.map(({ analysis }) => analysis?.name);
  if (!names[index]) {
    return `${ordinal} rule set`;
  }
  return names[0] === names[1] ? `${names[index]} (${ordinal})` : names[index];
}

export const getLabel = (vertex) => store.responses[0].graph?.labels[vertex] ?? "";
