// What the tests in Chromium share: one build, one browser, and the steps of a user on the current page.
// The test files run in one process, so that the page is built once.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";

import { buildPage, chooseExample, clickButton, launchBrowser, runGo, selectTab, temporaryDirectory, waitUntilIdle } from "./browser.js";

export const counterexample = ["0", "1/10", "2/5", "1/5", "3/10"];
export const slowScript = "def list_moves(g, v):\n    return [move(1)]\n"; // on path:22 it has 4 million states
export const desktop = { viewport: { width: 1440, height: 900 }, permissions: ["clipboard-read", "clipboard-write"] };
export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

export const pageUrl = buildPage();
runGo("build", "-o", temporaryDirectory, "./cmd/tggsolve", "./cmd/playground/test/oracle");

/** The page on which the steps below act. */
export let page;

const browser = await launchBrowser();
after(() => browser.close());

const sharedPages = new Map(); // by their options; each load compiles the program again
let faults = []; // errors in the page, and requests for anything but the page

export async function createPage(options = desktop) {
  const newPage = await browser.newPage({ offline: true, ...options });
  newPage.on("pageerror", (error) => faults.push(error.message));
  newPage.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  newPage.on("request", (request) => /^(data:|blob:)/.test(request.url()) || request.url().startsWith(pageUrl) || faults.push(request.url()));
  return newPage;
}

export async function loadPage(url, options) {
  const newPage = await createPage(options);
  await newPage.goto(url);
  await waitUntilIdle(newPage);
  return newPage;
}

/** Gives the tests of a suite a page, on which each starts from the first example, and must cause no error. */
export function usePage(options = desktop) {
  before(async () => {
    page = sharedPages.get(options) ?? (await loadPage(pageUrl, options));
    sharedPages.set(options, page);
  });
  beforeEach(async () => {
    await perform(page.getByLabel("Hide answers").uncheck());
    await selectTab(page, "Odds");
    if (await page.locator("#leave-run").isVisible()) {
      await pressButton("Edit graph");
    }
    await clickButton(page, "Add");
    await chooseExample(page, "The smallest counterexample");
    await dismissNotice();
  });
  afterEach(() => {
    const found = faults;
    faults = [];
    assert.deepEqual(found, []);
  });
}

export const readTexts = (selector) => page.locator(selector).allTextContents();
export const readCaption = () => page.locator("figcaption").first().textContent();
export const readExplanation = () => page.locator("#explanation").textContent();
export const readDrawnOdds = () => readTexts("figure:not([hidden]) .probability");
export const readNotice = () => page.locator("#notice-text:visible").textContent();
export const readLink = () => page.locator("#link").inputValue();
export const countElements = (selector) => page.locator(`figure:not([hidden]) ${selector}`).count();
export const countMoves = () => page.locator("#history li").count();

export async function perform(action) {
  await action;
  await waitUntilIdle(page);
}

export const pressButton = (name) => perform(clickButton(page, name));
export const chooseRules = (rules) => perform(page.getByLabel("Rules", { exact: true }).selectOption(rules));
export const chooseLattice = (label) => perform(page.getByLabel("Lattice", { exact: true }).selectOption(label));
export const typeScript = (source) => perform(page.getByLabel("Source of the rules").fill(source));
export const typeRate = (rate) => perform(page.getByRole("combobox", { name: "Rate" }).fill(rate));

export async function dismissNotice() {
  if (await page.locator("#notice").isVisible()) {
    await clickButton(page, "Dismiss");
  }
}

export async function pressKeys(...keys) {
  for (const key of keys) {
    await perform(page.keyboard.press(key));
  }
}

export async function downloadFile(name, directory = temporaryDirectory) {
  const [download] = await Promise.all([page.waitForEvent("download"), clickButton(page, `Download ${name}`)]);
  const path = join(directory, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Downloads the files, runs each command that the page shows, and compares every fraction of the table with its result. */
export async function assertMatchesCommand() {
  await dismissNotice();
  await selectTab(page, "Share");
  const commands = (await page.locator("#command").textContent()).split("\n");
  const directory = mkdtempSync(join(temporaryDirectory, "downloads-"));
  for (const name of new Set(commands.join(" ").match(/[\w-]+\.(txt|json|toml|star)/g))) {
    await downloadFile(name, directory);
  }
  await selectTab(page, "Odds");
  for (const [index, command] of commands.entries()) {
    const env = { ...process.env, PATH: `${temporaryDirectory}:${process.env.PATH}` };
    const result = JSON.parse(execFileSync("sh", ["-c", `${command} --format json`], { cwd: directory, env, stdio: "pipe" }));
    const expected = [...result.probabilities.map((row) => row.probability), result.no_leader, result.duration.mean, result.duration.variance];
    assert.deepEqual(await readTexts(`#vertices td:nth-child(${index + 2}) .exact`), expected, command);
    assert.deepEqual(await readTexts("#vertices tbody th"), result.probabilities.map((row) => row.name ?? `(${row.x},${row.y})`));
  }
}
