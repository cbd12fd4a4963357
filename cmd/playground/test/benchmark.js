// Prints the page's size, its load time, and the time from an edit or a move to the frame with its answers.
import { statSync } from "node:fs";

import { buildPage, clickButton, launchBrowser, locateVertex, openText, selectTab, waitUntilIdle } from "./browser.js";

const loadCount = 5;
const editPairCount = 15;
const cases = [
  { shape: "rhombus:5x4", rules: "completed", label: "(0,0)" },
  { shape: "rhombus:5x4", rules: "printed", label: "(0,0)" },
  { shape: "rectangle:5x4", rules: "polyominoid", label: "(0,0)" },
  { shape: "tree:20", rules: "leaf" },
  { shape: "ktree:2x20", rules: "chordal" },
  { shape: "triangle:30", rules: "completed", label: "(0,0)" },
];
const moveCount = 15;
const runCases = [
  { shape: "rhombus:5x4", rules: "completed" },
  { shape: "ktree:2x40", rules: "chordal" },
  { shape: "triangle:30", rules: "completed" },
];

function formatTimes(times) {
  const sorted = times.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1].toFixed(0)} ms, maximum ${sorted.at(-1).toFixed(0)} ms`;
}

/** Runs in the page. Records the time from the last release of the pointer, or from navigation, to each solved frame. */
function recordUpdateTimes() {
  let start = 0;
  window.updateTimes = [];
  addEventListener("pointerup", (event) => (start = event.timeStamp), true);
  const record = () => window.updateTimes.push(performance.now() - start);
  new MutationObserver((records) => {
    if (records.some(({ target, oldValue }) => oldValue === "true" && target.ariaBusy === "false")) {
      requestAnimationFrame(() => setTimeout(record));
    }
  }).observe(document, { subtree: true, attributeFilter: ["aria-busy"], attributeOldValue: true });
}

async function takeUpdateTime(page) {
  await page.waitForFunction(() => window.updateTimes.length > 0, null, { polling: 200 });
  return page.evaluate(() => window.updateTimes.pop());
}

async function loadPage(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } }); // a new context, with empty caches
  await page.addInitScript(recordUpdateTimes);
  await page.goto(url);
  return { page, loadTime: await takeUpdateTime(page) };
}

async function openModel(page, shape, rules) {
  await openText(page, shape);
  await page.getByLabel("Rules", { exact: true }).selectOption(rules);
  await waitUntilIdle(page);
}

/** Makes the first listed move, repeatedly. */
async function measureMoves(page, { shape, rules }) {
  await openModel(page, shape, rules);
  await selectTab(page, "Run");
  await page.waitForTimeout(500); // until the last frame is recorded
  await page.evaluate(() => (window.updateTimes = []));
  const times = [];
  for (let i = 0; i < moveCount; i++) {
    await page.locator("#moves button").first().click();
    times.push(await takeUpdateTime(page));
    await page.locator(".verdict").first().waitFor();
  }
  return times;
}

/** Erases a vertex and restores it, repeatedly. Without a label, it is an active one, so that the graph stays valid. */
async function measureEdits(page, { shape, rules, label }) {
  await openModel(page, shape, rules);
  await clickButton(page, "Erase");
  const erasedLabel = label ?? (await page.locator(".vertex:has(.active)").first().getAttribute("data-label"));
  await page.evaluate(() => (window.updateTimes = []));
  const times = [];
  for (let i = 0; i < editPairCount; i++) {
    const { x, y } = await locateVertex(page, erasedLabel);
    for (const edit of [() => page.mouse.click(x, y), () => clickButton(page, "Undo")]) {
      await edit();
      times.push(await takeUpdateTime(page));
      await page.locator(".verdict").first().waitFor();
    }
  }
  return times;
}

const url = buildPage();
console.log(`size: ${(statSync(new URL(url)).size / 1e6).toFixed(2)} MB`);
const browser = await launchBrowser();
try {
  const loadTimes = [];
  let page;
  for (let i = 0; i < loadCount; i++) {
    await page?.close();
    const loaded = await loadPage(browser, url);
    page = loaded.page;
    loadTimes.push(loaded.loadTime);
  }
  console.log(`load, to the first answers: ${formatTimes(loadTimes)}`);
  for (const editCase of cases) {
    console.log(`edit of ${editCase.shape} under ${editCase.rules}: ${formatTimes(await measureEdits(page, editCase))}`);
  }
  for (const runCase of runCases) {
    console.log(`move on ${runCase.shape} under ${runCase.rules}: ${formatTimes(await measureMoves(page, runCase))}`);
  }
} finally {
  await browser.close();
}
