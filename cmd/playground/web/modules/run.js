// Steps through a run. The backend lists the moves, and draws the random one.
import { createElement, getElement, isOutdated, replaceChildren } from "#dom.js";
import { addRenderer, getLabel, getOutcome, store, updateDocument, updateView } from "#store.js";

const maxStepDelayMs = 700;
const targetPlayDurationMs = 8000;
const maxListedMoves = 200;

let playTimer = null;

export function makeMove({ vertex, index }) {
  updateDocument({ run: [...store.document.run, [vertex, index]] });
}

function makeRandomMove() {
  const move = getOutcome(0).position?.randomMove;
  if (move) {
    makeMove(move);
  }
}

function truncateRun(length) {
  store.isPlaying = false;
  updateDocument({ run: store.document.run.slice(0, length) });
}

function schedulePlayback(position) {
  if (!position?.randomMove && (store.analysis || !store.isBusy)) {
    store.isPlaying = false;
  }
  if (!store.isPlaying) {
    clearTimeout(playTimer);
    playTimer = null;
  } else if (position) {
    playTimer ??= setTimeout(() => {
      playTimer = null;
      makeRandomMove();
    }, Math.min(maxStepDelayMs, targetPlayDurationMs / position.vertices.length));
  }
}

const describeMove = ({ vertex, name }) => `vertex ${getLabel(vertex)}${name ? ` by ${name}` : ""}`;

function createMoveButton(move, listIndex, position) {
  // The list stays on screen until the next analysis, when its moves may no longer exist.
  const choose = () => position === getOutcome(0).position && makeMove(move);
  return createElement("button", { "data-key": listIndex, click: choose },
    `Remove ${describeMove(move)}`,
    createElement("span", { class: "note" }, `rate ${move.rate}, probability ${move.probability}; ${move.effect}`));
}

function renderRun() {
  const { isRunning, run } = store.document;
  const { position } = getOutcome(0);
  schedulePlayback(position);
  getElement("run-toolbar").hidden = !isRunning;
  getElement("play").textContent = store.isPlaying ? "Pause" : "Play";
  if (!isRunning || !store.analysis || !isOutdated(getElement("moves"), [store.analysis, store.selectedVertex])) {
    return;
  }
  getElement("restart").ariaDisabled = getElement("back").ariaDisabled = run.length === 0;
  getElement("random-move").ariaDisabled = getElement("play").ariaDisabled = !position?.randomMove;
  const { moves = [], history = [], summary = "A run needs a valid graph and valid rules." } = position ?? {};
  getElement("run-summary").textContent = summary;
  const listedMoves = moves.toSorted((a, b) => (b.vertex === store.selectedVertex) - (a.vertex === store.selectedVertex));
  replaceChildren(getElement("moves"),
    listedMoves.slice(0, maxListedMoves).map((move, i) => createMoveButton(move, i, position)),
    moves.length > maxListedMoves && createElement("p", {}, `${moves.length - maxListedMoves} more. Select a vertex to list its moves first.`));
  getElement("history-title").hidden = history.length === 0;
  replaceChildren(getElement("history"), history.map((move) => createElement("li", {}, `Removed ${describeMove(move)}; ${move.effect}`)));
}

export function initializeRun() {
  getElement("restart").onclick = () => truncateRun(0);
  getElement("back").onclick = () => truncateRun(-1);
  getElement("random-move").onclick = makeRandomMove;
  getElement("play").onclick = () => updateView({ isPlaying: !store.isPlaying });
  addRenderer(renderRun);
}
