import { initializeBoards } from "#boards.js";
import { getElement } from "#dom.js";
import { initializeEditor } from "#editor.js";
import { initializeOdds } from "#odds.js";
import { initializeOpening, openInitialDocument } from "#open.js";
import { initializeRules } from "#rules.js";
import { initializeRun } from "#run.js";
import { initializeShare } from "#share.js";
import { addRenderer, render, store, updateDocument, updateView } from "#store.js";
import { startSpareWorker } from "#workers.js";

const spareWorkerDelayMs = 1000; // so that it does not compete with the first solve

const tabs = [...getElement("tabs").children];

/** The tab Share keeps a run on screen, so that its link and its drawing show the run. */
function selectTab(tab) {
  const isRunning = tab === "run" || (tab === "share" && store.document.isRunning);
  store.tab = tab;
  if (isRunning !== store.document.isRunning) {
    updateDocument({ isRunning });
  }
  render();
}

function renderFrame() {
  document.querySelector("main").ariaBusy = store.isBusy;
  getElement("hide-answers").checked = store.document.hidesAnswers;
  for (const tab of tabs) {
    tab.ariaSelected = tab.value === store.tab;
    tab.tabIndex = tab.value === store.tab ? 0 : -1;
  }
  for (const section of document.querySelectorAll("[data-tabs]")) {
    section.hidden = !section.dataset.tabs.split(" ").includes(store.tab);
  }
  const notice = getElement("notice");
  notice.hidden = !store.notice;
  notice.firstElementChild.textContent = store.notice;
}

function initializeFrame() {
  for (const [index, tab] of tabs.entries()) {
    tab.onclick = () => {
      selectTab(tab.value);
      // On a phone the panel is below the drawing, and a run is controlled from above it.
      getElement(tab.value === "run" ? "examples" : "panel").scrollIntoView({ block: "nearest" });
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
  getElement("notice").lastElementChild.onclick = () => updateView({ notice: null });
  addRenderer(renderFrame);
}

initializeFrame();
initializeEditor();
initializeRun();
initializeRules();
initializeOdds();
initializeShare();
initializeOpening();
initializeBoards(); // last, because it measures the space that the others leave
render();
await openInitialDocument();
setTimeout(startSpareWorker, spareWorkerDelayMs);
