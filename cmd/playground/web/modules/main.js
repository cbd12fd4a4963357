import { initializeBoards } from "#boards.js";
import { getElement, showText } from "#dom.js";
import { initializeEditor } from "#editor.js";
import { initializeLegend } from "#legend.js";
import { initializeOdds } from "#odds.js";
import { initializeOpening, openInitialDocument } from "#open.js";
import { initializeRules } from "#rules.js";
import { initializeRun } from "#run.js";
import { startSession } from "#session.js";
import { initializeShare } from "#share.js";
import { initializeSource } from "#source.js";
import { addRenderer, isBusy, render, store, undoEdit, updateDocument, updateView } from "#store.js";
import { startSpareWorker } from "#workers.js";

const spareWorkerDelayMs = 1000; // so that it does not compete with the first solve

const tabs = [...getElement("tabs").children];

/** The tab Run starts or resumes a run. Once it has a move, it stays on screen under every tab. */
function selectTab(tab) {
  const isRunning = tab === "run" || (store.document.isRunning && (tab === "share" || store.document.run.length > 0));
  store.tab = tab;
  if (isRunning !== store.document.isRunning) {
    updateDocument({ isRunning });
  }
  render();
}

function renderFrame() {
  document.querySelector("main").ariaBusy = isBusy();
  getElement("hide-answers").checked = store.document.hidesAnswers;
  for (const tab of tabs) {
    tab.ariaSelected = tab.value === store.tab;
    tab.tabIndex = tab.value === store.tab ? 0 : -1;
  }
  for (const section of document.querySelectorAll("[data-tabs]")) {
    section.hidden = !section.dataset.tabs.split(" ").includes(store.tab);
  }
  getElement("notice").hidden = !store.notice;
  showText(getElement("notice-text"), store.notice?.text);
  getElement("notice-undo").hidden = !store.notice?.offersUndo;
}

function initializeFrame() {
  for (const [index, tab] of tabs.entries()) {
    tab.onclick = () => {
      selectTab(tab.value);
      // On a phone the panel is below the drawing, and a run is controlled from above it.
      getElement(tab.value === "run" ? "run-toolbar" : "panel").scrollIntoView({ block: "nearest" });
    };
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) {
        const next = tabs.at((index + step) % tabs.length);
        next.focus();
        selectTab(next.value);
      }
    };
  }
  getElement("hide-answers").onchange = ({ target }) => updateDocument({ hidesAnswers: target.checked });
  getElement("notice-undo").onclick = undoEdit;
  getElement("notice-dismiss").onclick = () => updateView({ notice: null });
  addRenderer(renderFrame);
}

initializeFrame();
initializeEditor();
initializeRun();
initializeRules();
initializeSource();
initializeOdds();
initializeShare();
initializeOpening();
initializeLegend();
initializeBoards(); // last, because it measures the space that the others leave
render();
await openInitialDocument();
startSession();
setTimeout(startSpareWorker, spareWorkerDelayMs);
