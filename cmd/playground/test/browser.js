// Builds the page, and drives it in the chromium on PATH. The browser opens only the page's file URL.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const moduleDirectory = join(import.meta.dirname, "../../..");
export const temporaryDirectory = mkdtempSync(join(tmpdir(), "playground-"));
process.on("exit", () => rmSync(temporaryDirectory, { recursive: true }));

export function runGo(...goArguments) {
  execFileSync("go", goArguments, { cwd: moduleDirectory, stdio: "inherit" });
}

/** Returns the file URL of a newly built page. */
export function buildPage() {
  const path = join(temporaryDirectory, "tggsolve.html");
  runGo("run", "./cmd/playground", "-o", path);
  return pathToFileURL(path).href;
}

export const findExecutable = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();

export function launchBrowser() {
  return chromium.launch({ executablePath: findExecutable("chromium"), args: ["--disable-gpu", "--disable-quic"] });
}

export async function waitUntilIdle(page) {
  await page.waitForFunction(() => document.querySelector("main").ariaBusy === "false");
}

/** Waits until action, which may be answered asynchronously, has replaced the document, and that is solved. */
export async function waitForUpdate(page, action) {
  await page.evaluate(() => {
    const main = document.querySelector("main");
    window.hasUpdated = false;
    new MutationObserver((records, observer) => {
      if (main.ariaBusy === "false" && records.some(({ oldValue }) => oldValue === "true")) {
        window.hasUpdated = true;
        observer.disconnect();
      }
    }).observe(main, { attributeOldValue: true });
  });
  await action();
  await page.waitForFunction(() => window.hasUpdated); // unlike evaluate, it has a timeout
}

export const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const selectTab = (page, name) => page.getByRole("tab", { name }).click().then(() => waitUntilIdle(page));

export const chooseExample = (page, label) => waitForUpdate(page, () => page.getByLabel("Examples", { exact: true }).selectOption({ label }));

export async function submitText(page, text) {
  await clickButton(page, "Open…");
  await page.getByLabel("Or paste").fill(text);
  await clickButton(page, "Open text");
}

export const openText = (page, text) => waitForUpdate(page, () => submitText(page, text));

/** Returns the pixel at the centre of the vertex with this label, in the first drawing. */
export function locateVertex(page, label) {
  return page.evaluate((expectedLabel) => {
    const vertex = [...document.querySelectorAll(".vertex")].find(({ dataset }) => dataset.label === expectedLabel);
    const { x, y, width, height } = vertex.querySelector("circle").getBoundingClientRect();
    return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  }, label);
}

/** Returns the pixel that is factor times as far from the vertex labelled from as the vertex labelled to. */
export async function extrapolatePoint(page, from, to, factor) {
  const [a, b] = [await locateVertex(page, from), await locateVertex(page, to)];
  return { x: a.x + factor * (b.x - a.x), y: a.y + factor * (b.y - a.y) };
}

export async function clickPoint(page, { x, y }) {
  await page.mouse.click(x, y);
  await waitUntilIdle(page);
}

export const clickVertex = async (page, label) => clickPoint(page, await locateVertex(page, label));
