import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";

import {
  buildPage, chooseExample, clickButton, clickPoint, clickVertex, extrapolatePoint, launchBrowser, locateVertex,
  moduleDirectory, openText, runGo, selectTab, submitText, temporaryDirectory, waitForUpdate, waitUntilIdle,
} from "./browser.js";

const counterexample = ["0", "1/10", "2/5", "1/5", "3/10"];
const pageUrl = buildPage();
runGo("build", "-o", temporaryDirectory, "./cmd/tggsolve");
const browser = await launchBrowser();
after(() => browser.close());

let page;
let faults = []; // errors in the page, and requests for anything but the page

async function loadPage(url, options = { viewport: { width: 1440, height: 900 } }) {
  const newPage = await browser.newPage({ offline: true, ...options });
  newPage.on("pageerror", (error) => faults.push(error.message));
  newPage.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  newPage.on("request", (request) => /^(data:|blob:)/.test(request.url()) || request.url().startsWith(pageUrl) || faults.push(request.url()));
  await newPage.goto(url);
  await waitUntilIdle(newPage);
  return newPage;
}

afterEach(() => {
  const found = faults;
  faults = [];
  assert.deepEqual(found, []);
});

const readTexts = (selector) => page.locator(selector).allTextContents();
const readCaption = () => page.locator("figcaption").first().textContent();
const readExplanation = () => page.locator("#explanation").textContent();
const readDrawnOdds = () => readTexts("figure:not([hidden]) .probability");
const countElements = (selector) => page.locator(`figure:not([hidden]) ${selector}`).count();

async function perform(action) {
  await action;
  await waitUntilIdle(page);
}

const pressButton = (name) => perform(clickButton(page, name));
const chooseRules = (rules) => perform(page.getByLabel("Rules", { exact: true }).selectOption(rules));
const typeScript = (source) => perform(page.getByLabel("Source of the rules").fill(source));

async function pressKeys(...keys) {
  for (const key of keys) {
    await perform(page.keyboard.press(key));
  }
}

async function downloadFile(name, directory = temporaryDirectory) {
  const [download] = await Promise.all([page.waitForEvent("download"), clickButton(page, `Download ${name}`)]);
  const path = join(directory, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Downloads the files, runs each command that the page shows, and compares every fraction of the table with its result. */
async function assertMatchesCommand() {
  await selectTab(page, "Share");
  const commands = (await page.locator("#command").textContent()).split("\n");
  const directory = mkdtempSync(join(temporaryDirectory, "downloads-"));
  for (const name of new Set(commands.join(" ").match(/[\w-]+\.(txt|json|toml|star)/g))) {
    await downloadFile(name, directory);
  }
  await selectTab(page, "Odds");
  for (const [index, command] of commands.entries()) {
    const env = { ...process.env, PATH: `${temporaryDirectory}:${process.env.PATH}` };
    const result = JSON.parse(execFileSync("sh", ["-c", `${command} --format json`], { cwd: directory, env }));
    const expected = [...result.probabilities.map((row) => row.probability), result.no_leader, result.duration.mean, result.duration.variance];
    assert.deepEqual(await readTexts(`#vertices td:nth-child(${index + 2}) .exact`), expected, command);
    assert.deepEqual(await readTexts("#vertices tbody th"), result.probabilities.map((row) => row.name ?? `(${row.x},${row.y})`));
  }
}

async function readLink() {
  await selectTab(page, "Share");
  return page.getByRole("textbox", { name: "Link" }).inputValue();
}

test("the file is smaller than 6 MB", () => assert.ok(statSync(new URL(pageUrl)).size < 6e6));

describe("on a desktop", () => {
  let initialOdds;
  before(async () => {
    page = await loadPage(pageUrl);
    initialOdds = await readDrawnOdds();
  });
  beforeEach(async () => {
    await selectTab(page, "Odds");
    await clickButton(page, "Add");
    await chooseExample(page, "The smallest counterexample");
  });
  after(() => page.close());

  test("opens on the counterexample, and explains it", async () => {
    assert.deepEqual(initialOdds, counterexample);
    assert.match(await readCaption(), /not uniform.*107\/60/);
    assert.match(await readExplanation(), /R3.3 would match, but it is switched off/);
    await clickVertex(page, "(0,0)");
    assert.match(await readExplanation(), /Rule R2.3 matches/);
  });

  test("opens every example", async () => {
    for (const label of await readTexts("#examples optgroup option")) {
      await chooseExample(page, label);
      assert.match(await readCaption(), /uniform/, label);
    }
  });

  test("draws on the triangular grid, with undo and redo", async () => {
    await clickPoint(page, await extrapolatePoint(page, "(1,0)", "(0,0)", 2));
    assert.equal(await countElements(".vertex"), 6);
    await assertMatchesCommand();
    await pressButton("Undo");
    assert.deepEqual(await readDrawnOdds(), counterexample);
    await pressButton("Redo");
    assert.equal(await countElements(".vertex"), 6);
  });

  test("draws on the square lattice, with initial weights", async () => {
    await openText(page, "rectangle:2x2");
    await clickPoint(page, await extrapolatePoint(page, "(0,0)", "(1,0)", 2));
    assert.deepEqual(await readDrawnOdds(), Array(5).fill("1/5"));
    await perform(page.getByLabel("Initial weight").fill("3"));
    assert.match(await readCaption(), /not uniform/);
    await assertMatchesCommand();
  });

  test("draws freely, and marks a chordless cycle", async () => {
    await perform(page.getByLabel("Lattice", { exact: true }).selectOption("Free drawing"));
    await pressButton("Clear");
    for (const [x, y] of [[300, 300], [500, 300], [500, 500], [300, 500]]) {
      await clickPoint(page, { x, y });
    }
    await pressButton("Join");
    await clickVertex(page, "0");
    await clickVertex(page, "3");
    assert.match(await readCaption(), /chordless cycle/);
    assert.equal(await countElements(".cycle"), 1);
    await clickVertex(page, "0");
    await clickVertex(page, "2");
    assert.deepEqual(await readDrawnOdds(), Array(4).fill("1/4"));
    await pressButton("Add");
    const start = await locateVertex(page, "1");
    await page.mouse.move(start.x, start.y);
    await page.mouse.down();
    await page.mouse.move(start.x + 90, start.y, { steps: 2 });
    await perform(page.mouse.up());
    assert.ok((await locateVertex(page, "1")).x > start.x + 80);
    await assertMatchesCommand();
  });

  test("keeps an invalid graph, and marks its hole or gap", async () => {
    await openText(page, "hexagon:2");
    await pressButton("Erase");
    await clickVertex(page, "(0,0)");
    assert.match(await readCaption(), /a hole at \(0,0\)/);
    assert.deepEqual([await countElements(".hole"), await countElements(".vertex")], [1, 6]);
    await clickPoint(page, await extrapolatePoint(page, "(1,0)", "(0,1)", 0.5));
    assert.match(await readCaption(), /uniform/);
    await openText(page, "x y\n0 0\n3 0\n");
    assert.match(await readCaption(), /no path joins \(0,0\) to \(3,0\)/);
    assert.equal(await countElements(".gap"), 1);
  });

  test("switches single rules, and compares two rule sets", async () => {
    await selectTab(page, "Rules");
    await perform(page.getByRole("checkbox", { name: "R3.3" }).check());
    assert.deepEqual(await readDrawnOdds(), Array(5).fill("1/5"));
    await perform(page.getByRole("checkbox", { name: "R2.2" }).uncheck());
    await pressButton("Compare");
    await pressButton("Second rule set");
    await perform(page.getByLabel("Rate").fill("weight ^ 2"));
    assert.match(await page.locator("#rate-error").textContent(), /pow/);
    await perform(page.getByLabel("Rate").fill("pow(weight, 2) / degree"));
    assert.equal(await countElements(".probability"), 10);
    await assertMatchesCommand();
  });

  test("shows a script's errors beside it", async () => {
    await chooseRules("script");
    await typeScript("def list_moves(g, v):\n    return [move(1 + v)\n\n");
    assert.match(await page.locator("#source-error").textContent(), /rules.star: line/);
    await typeScript("def list_moves(g, v):\n    x = 1\n    return [move(x / v)]\n");
    assert.deepEqual(await readTexts("#line-numbers .problem"), ["3"]);
    await typeScript("def list_moves(g, v):\n    return list_moves(g, v)\n"); // which may overflow the worker's stack
    assert.match(await readCaption(), /recurses too deeply|exceeds the limit/);
    await typeScript("def list_moves(g, v):\n    return [move(1 + v)]\n");
    assert.ok(await page.locator("#source-error").isHidden());
    await assertMatchesCommand();
  });

  test("opens a graph file and a rule file", async () => {
    for (const name of ["seven.txt", "without-r5.toml"]) {
      await clickButton(page, "Open…");
      await waitForUpdate(page, () => page.getByLabel("Choose a graph file").setInputFiles(join(moduleDirectory, "examples", name)));
    }
    assert.ok((await readDrawnOdds()).includes("3/14"));
    await assertMatchesCommand();
  });

  test("steps through a run", async () => {
    await openText(page, "path:4");
    await selectTab(page, "Run");
    await clickVertex(page, "(0,0)");
    assert.deepEqual(await readDrawnOdds(), ["1/6", "1/3", "1/2"]);
    assert.deepEqual(await readTexts("svg .badge"), ["2", "1", "1"]);
    assert.match(await page.getByRole("button", { name: "Remove vertex (1,0)" }).textContent(), /rate 2, probability 2\/3/);
    await perform(page.getByRole("button", { name: "Remove vertex (3,0)" }).click());
    assert.deepEqual(await readDrawnOdds(), ["1/2", "1/2"]);
    await pressButton("Back");
    assert.deepEqual(await readDrawnOdds(), ["1/6", "1/3", "1/2"]);
    await pressButton("Random move");
    assert.equal((await readTexts("#history li")).length, 2);
    await pressButton("Back");
    await clickButton(page, "Play");
    await page.locator(".leader").waitFor();
    await waitUntilIdle(page);
    assert.deepEqual(await readDrawnOdds(), ["1"]);
    await pressButton("Restart");
    assert.deepEqual(await readDrawnOdds(), Array(4).fill("1/4"));
  });

  test("a link holds the graph, the rules, the run and the hidden answers", async () => {
    await selectTab(page, "Run");
    await pressButton("Random move");
    const expected = await readDrawnOdds();
    await perform(page.getByLabel("Hide answers").check());
    const link = await readLink();
    await perform(page.getByLabel("Hide answers").uncheck());
    const firstPage = page;
    page = await loadPage(link);
    try {
      assert.equal(await page.locator(".probability, .exact").count(), 0);
      assert.equal((await readTexts("#history li")).length, 1);
      await perform(page.getByLabel("Hide answers").uncheck());
      assert.deepEqual(await readDrawnOdds(), expected);
    } finally {
      await page.close();
      page = firstPage;
    }
  });

  test("a damaged link or file gives a message, and keeps the drawing", async () => {
    await openText(page, "path:3");
    await page.goto((await readLink()).slice(0, -9));
    assert.match(await page.locator("#notice p:not(:empty)").textContent(), /link is damaged/);
    await clickButton(page, "Dismiss");
    await submitText(page, "x y\n0 0\n1 oops\n");
    assert.match(await page.locator("#open-error:visible").textContent(), /line 3/);
    await clickButton(page, "Cancel");
    assert.deepEqual(await readDrawnOdds(), Array(3).fill("1/3"));
  });

  test("names and scripts from a link stay text", async () => {
    const name = "</svg><b id=markup>&amp;";
    await openText(page, JSON.stringify({ nodes: [{ id: name }, { id: "b" }], edges: [{ source: name, target: "b" }] }));
    await chooseRules("script");
    const source = `# </textarea></script>\ndef list_moves(g, v):\n    return [move(1, name = "${name}")]\n`;
    await typeScript(source);
    const link = await readLink();
    await chooseExample(page, "A tree");
    await waitForUpdate(page, () => page.goto(link.replace(/$/, "."))); // as at the end of a sentence
    await selectTab(page, "Rules");
    assert.equal(await page.getByLabel("Source of the rules").inputValue(), source);
    await selectTab(page, "Run");
    assert.ok((await readTexts("#moves button"))[0].includes(`vertex ${name} by ${name}`));
    assert.equal(await page.locator("#markup").count(), 0);
    await selectTab(page, "Share");
    const svg = readFileSync(await downloadFile("drawing.svg"), "utf8");
    const parseLabels = (text) => [...new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll(".vertex")].map((g) => g.dataset.label);
    assert.deepEqual(await page.evaluate(parseLabels, svg), [name, "b"]);
  });

  test("a long solve shows progress, and an edit cancels it", async () => {
    await openText(page, "path:22");
    await chooseRules("script");
    await page.getByLabel("Source of the rules").fill("def list_moves(g, v):\n    return [move(1)]\n");
    await page.getByText(/Solving… [\d,]+ /).waitFor();
    const workerClosed = Promise.any(page.workers().map((worker) => worker.waitForEvent("close")));
    await chooseRules("completed");
    assert.deepEqual(await readDrawnOdds(), Array(22).fill("1/22"));
    await workerClosed;
  });

  test("work past a limit is refused, with a pointer to the command", async () => {
    await openText(page, "hexagon:8");
    assert.match(await readCaption(), /exceeds the limit of .* the command tggsolve/);
    await submitText(page, "triangle:40");
    assert.match(await page.locator("#open-error:visible").textContent(), /820, which exceeds the limit of 500 .* the command tggsolve/);
    await clickButton(page, "Cancel");
  });

  test("works by keyboard", async () => {
    await page.getByLabel("Rules", { exact: true }).focus();
    await pressKeys("Tab", "ArrowRight", "Enter");
    assert.equal(await countElements('.vertex[data-label="(2,0)"]'), 1);
    await pressKeys("ArrowDown", "Delete");
    assert.equal(await countElements('.vertex[data-label="(2,-1)"]'), 0);
    await pressKeys("Control+z", "Control+z");
    assert.deepEqual(await readDrawnOdds(), counterexample);
    await page.getByRole("tab", { name: "Odds" }).focus();
    await pressKeys("ArrowRight", "ArrowRight", "Tab", "Enter", "Enter");
    assert.equal((await readTexts("#history li")).length, 2);
  });
});

test("works by touch on a phone, even from a damaged link", async () => {
  page = await loadPage(`${pageUrl}#v1.damaged`, { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  assert.match(await page.locator("#notice p").textContent(), /link is damaged/);
  await page.getByRole("button", { name: "Dismiss" }).tap();
  const { x, y } = await extrapolatePoint(page, "(1,0)", "(0,0)", 2);
  await perform(page.touchscreen.tap(x, y));
  assert.equal(await countElements(".probability"), 6);
  for (const name of ["Rules", "Run", "Share", "Odds"]) {
    await perform(page.getByRole("tab", { name }).tap());
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, name);
  }
});
