// Drives the firefox-esr on PATH. It uses Puppeteer, because Playwright needs its own build of Firefox.
import assert from "node:assert/strict";
import { test } from "node:test";

import puppeteer from "puppeteer-core";

import { findExecutable, locateVertex, waitUntilIdle } from "./browser.js";
import { counterexample, pageUrl, slowScript } from "./fixture.js";

test("Firefox loads the page, cancels a solve, makes a move and reloads", async (t) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: findExecutable("firefox-esr") });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const readTexts = (selector) => page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
  const openText = async (text) => {
    await page.click("#open");
    await page.$eval("#pasted", (field, value) => (field.value = value), text);
    await page.click("#read-pasted");
    await page.waitForSelector("#open-dialog", { hidden: true });
  };

  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(pageUrl);
  await waitUntilIdle(page);
  assert.deepEqual(await readTexts(".probability"), counterexample);

  await openText("path:22");
  await openText(slowScript);
  await page.waitForFunction(() => /Solving… [\d,]+ /.test(document.querySelector("figcaption").textContent));
  await page.evaluate(() => {
    const { terminate } = Worker.prototype;
    Worker.prototype.terminate = function () {
      window.hasTerminatedWorker = true;
      terminate.call(this);
    };
  });
  await page.select("figure select", "completed");
  await waitUntilIdle(page);
  assert.deepEqual(await readTexts(".probability"), Array(22).fill("1/22"));
  await page.waitForFunction(() => window.hasTerminatedWorker);

  await page.click("[role=tab][value=run]");
  await waitUntilIdle(page);
  const { x, y } = await locateVertex(page, "(0,0)");
  await page.mouse.click(x, y);
  await page.reload();
  await waitUntilIdle(page);
  assert.deepEqual(await readTexts("#last-move h2"), ["Move 1 removed vertex (0,0) by R1"]);
  assert.deepEqual(errors, []);
});
