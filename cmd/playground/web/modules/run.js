// Steps through a run. The backend lists and explains the moves, and draws the random one.
import { createElement, getElement, isOutdated, replaceAnnouncedChildren, replaceChildren } from "#dom.js";
import { formatCount } from "#losses.js";
import { addRenderer, editDocument, getLabel, getOutcome, showNotice, store, updateDocument, updateView } from "#store.js";

const maxStepDelayMs = 700;
const targetPlayDurationMs = 8000;
const maxListedMoves = 200;
const menuOffsetPixels = 12;

let playTimer = null;

/** Consecutive moves are one undo step. The selection is cleared, so that the drawing marks what the move has changed. */
function makeMove({ vertex, index }) {
  store.selectedVertex = null;
  editDocument({ run: [...store.document.run, [vertex, index]] }, { editKey: "run" });
}

function makeRandomMove() {
  const move = getOutcome(0).position?.randomMove;
  if (move) {
    makeMove(move);
  }
}

function takeBackMove() {
  store.isPlaying = false;
  updateDocument({ run: store.document.run.slice(0, -1) });
}

function restartRun() {
  store.isPlaying = false;
  if (store.document.run.length > 0) {
    editDocument({ run: [] });
  }
}

function leaveRun() {
  const { run } = store.document;
  updateDocument({ isRunning: false });
  if (run.length > 0) {
    showNotice(`These are the odds from the start. The tab Run resumes your run of ${formatCount(run.length, "move")}.`);
  }
}

function schedulePlayback({ position, analysis, isBusy }) {
  if (!position?.randomMove && (analysis || !isBusy)) {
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

const nameMove = ({ vertex, name }) => `vertex ${getLabel(vertex)}${name ? ` by ${name}` : ""}`;

const explainOdds = ({ rate, exitRate, probability }) => `Rate ${rate} out of ${exitRate} in all, so probability ${probability}.`;

const explainMove = (move) => [move.cause, explainOdds(move), move.effect];

function createMoveButtons(moves, position) {
  const createButton = (move, listIndex) => {
    // The second click of a double click would land on the next state's button, and a click before the next render on a stale one.
    const choose = ({ detail }) => detail <= 1 && position === getOutcome(0).position && makeMove(move);
    return createElement("button", { "data-key": listIndex, title: move.cause, click: choose },
      `Remove ${nameMove(move)}`, createElement("span", { class: "note" }, `${explainOdds(move)} ${move.effect}`));
  };
  const omittedCount = moves.length - maxListedMoves;
  return [...moves.slice(0, maxListedMoves).map(createButton), omittedCount > 0 && createElement("p", {}, `${omittedCount} more are not listed.`)];
}

/** Opens the menu of moves next to a pixel, inside the window. */
function offerMoves(moves, position, pixel) {
  const menu = getElement("move-menu");
  isOutdated(menu, [position]);
  replaceChildren(menu, createMoveButtons(moves, position));
  menu.showPopover();
  const { clientWidth, clientHeight } = document.documentElement;
  const clamp = (start, length, limit) => `${Math.max(0, Math.min(start + menuOffsetPixels, limit - length - menuOffsetPixels))}px`;
  menu.style.left = clamp(pixel.x, menu.offsetWidth, clientWidth);
  menu.style.top = clamp(pixel.y, menu.offsetHeight, clientHeight);
  menu.firstElementChild.focus({ preventScroll: true });
}

/** Makes the only move of a vertex, offers its several moves at pixel, or selects it if it has none. */
export function chooseVertex(vertex, pixel, isRepeated) {
  const { position } = getOutcome(0);
  const moves = position?.moves.filter((move) => move.vertex === vertex) ?? [];
  if (moves.length > 1) {
    updateView({ selectedVertex: vertex, isPlaying: false });
    offerMoves(moves, position, pixel);
  } else if (moves.length === 1 && !isRepeated) {
    makeMove(moves[0]);
  } else if (!isRepeated) {
    updateView({ selectedVertex: vertex });
  }
}

function renderLastMove(history) {
  const move = history.at(-1);
  getElement("last-move").hidden = !move;
  replaceAnnouncedChildren(getElement("last-move"), !move ? [] : [
    createElement("h2", {}, `Move ${history.length} removed ${nameMove(move)}`),
    explainMove(move).map((text) => createElement("p", {}, text)),
  ]);
}

function renderMoveLists({ position, isBusy }) {
  const { moves = [], history = [], summary = isBusy ? "" : "A run needs a valid graph and valid rules." } = position ?? {};
  getElement("run-summary").textContent = summary;
  const isSelected = (move) => move.vertex === store.selectedVertex;
  replaceChildren(getElement("moves"), createMoveButtons(moves.toSorted((a, b) => isSelected(b) - isSelected(a)), position));
  getElement("history-title").hidden = history.length === 0;
  replaceChildren(getElement("history"), history.toReversed().map((move) =>
    createElement("li", { "data-label": getLabel(move.vertex) }, `Removed ${nameMove(move)}. `, createElement("span", { class: "note" }, explainMove(move).join(" ")))));
}

function renderRun() {
  const { isRunning, run } = store.document;
  const outcome = getOutcome(0);
  const { position } = outcome;
  schedulePlayback(outcome);
  getElement("run-toolbar").hidden = !isRunning;
  getElement("run-status").textContent = run.length > 0 ? `Run: move ${run.length}` : "Run: start";
  getElement("play").textContent = store.isPlaying ? "Pause" : "Play";
  getElement("restart").ariaDisabled = getElement("back").ariaDisabled = run.length === 0;
  getElement("random-move").ariaDisabled = getElement("play").ariaDisabled = !position?.randomMove;
  if (isOutdated(getElement("move-menu"), [position])) {
    getElement("move-menu").hidePopover();
  }
  renderLastMove(position?.history ?? []);
  const shown = isRunning ? outcome : {};
  if (isOutdated(getElement("moves"), [shown.position, !shown.position && shown.isBusy, store.selectedVertex])) {
    renderMoveLists(shown);
  }
}

export function initializeRun() {
  getElement("restart").onclick = restartRun;
  getElement("back").onclick = takeBackMove;
  getElement("random-move").onclick = ({ detail }) => detail !== 2 && makeRandomMove(); // further quick clicks are deliberate
  getElement("play").onclick = () => updateView({ isPlaying: !store.isPlaying });
  getElement("leave-run").onclick = leaveRun;
  addRenderer(renderRun);
}
