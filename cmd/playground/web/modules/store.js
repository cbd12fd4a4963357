// The state of the page. Every change of the document cancels the running request and sends a new one.
import { runRequest } from "#workers.js";

const renderDelayMs = 80; // most answers arrive within it, so that an edit is drawn once, without flicker

export const createVariant = (fields = {}) => ({ rules: "", toggled: [], ...fields });

/** Returns the variants for a drawing on another lattice, to which only a script still applies. */
export function resetLatticeRules(variants) {
  return variants.map((variant) => (variant.rules === "script" ? variant : { ...variant, rules: "", toggled: [] }));
}

export const store = {
  /** A backend.Document, which is never modified in place. */
  document: {
    drawing: { lattice: "triangular", vertices: [], edges: [] },
    variants: [createVariant()],
    run: [],
    isRunning: false,
    hidesAnswers: false,
  },
  undoStack: [],
  redoStack: [],

  // The messages of the backend about the present document.
  link: null,
  analysis: null,
  answers: null,
  progress: null,
  failure: null,
  isBusy: true,

  tab: "odds",
  tool: "add",
  editedVariant: 0,
  selectedVertex: null,
  cursor: null, // the position at which the keyboard acts
  draggedDrawing: null, // shown in place of the document's during a drag
  bounds: null, // of the view; null fits it to the drawing
  zoom: 1,
  isPlaying: false,
  notice: null,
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

/** Changes fields of the document, without an undo step. */
export async function updateDocument(fields) {
  abortController?.abort();
  abortController = new AbortController();
  const { signal } = abortController;
  store.document = { ...store.document, ...fields };
  Object.assign(store, { link: null, analysis: null, answers: null, progress: null, failure: null, isBusy: true });
  if (store.selectedVertex >= store.document.drawing.vertices.length) {
    store.selectedVertex = null;
  }
  store.editedVariant = Math.min(store.editedVariant, store.document.variants.length - 1);
  if (store.document.isRunning) {
    store.tab = store.tab === "share" ? "share" : "run";
  } else {
    store.tab = store.tab === "run" ? "odds" : store.tab;
    store.isPlaying = false;
  }
  document.querySelector("main").ariaBusy = true;
  scheduleRender();
  const onMessage = (message) => {
    Object.assign(store, message);
    scheduleRender();
  };
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  let failure = null;
  try {
    await runRequest({ document: store.document, seed }, onMessage, signal);
  } catch (error) {
    failure = error.message;
  }
  if (!signal.aborted) {
    updateView({ failure, isBusy: false });
  }
}

/** Changes the document as an undo step, and discards the run. Consecutive edits with one editKey are one step. */
export function editDocument(fields, editKey = null) {
  if (editKey === null || editKey !== lastEditKey) {
    store.undoStack.push(store.document);
  }
  lastEditKey = editKey;
  store.redoStack = [];
  store.notice = null;
  return updateDocument({ run: [], ...fields });
}

export function editVariant(index, fields, editKey = null) {
  const { variants, run } = store.document;
  editDocument({ variants: variants.with(index, { ...variants[index], ...fields }), run: index === 0 ? [] : run }, editKey);
}

function restoreDocument(source, destination) {
  if (source.length === 0) {
    return;
  }
  destination.push(store.document);
  lastEditKey = null;
  store.selectedVertex = null;
  const { isRunning, hidesAnswers } = store.document;
  updateDocument({ ...source.pop(), isRunning, hidesAnswers });
}

export const undoEdit = () => restoreDocument(store.undoStack, store.redoStack);

export const redoEdit = () => restoreDocument(store.redoStack, store.undoStack);

/** Returns the indexes of the variants on screen. A run belongs to the first. */
export function listShownVariants() {
  return store.document.isRunning ? [0] : [...store.document.variants.keys()];
}

/** Returns what is known so far about a variant. Any field may be undefined. */
export function getOutcome(index) {
  const analysis = store.analysis?.variants[index];
  const solution = store.answers?.solutions[index] ?? undefined;
  const problem = analysis?.problem ?? solution?.problem;
  return { analysis, position: analysis?.position, problem, solution: problem ? undefined : solution };
}

export const getLabel = (vertex) => store.analysis?.labels[vertex] ?? "";
