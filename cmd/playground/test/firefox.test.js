// Drives the firefox-esr on PATH through WebDriver BiDi, which needs no patched browser.
import assert from "node:assert/strict";
import { test } from "node:test";

import { firefox } from "playwright-core";

import { clickVertex, findExecutable, openText, selectTab, waitUntilIdle } from "./browser.js";
import { counterexample, pageUrl } from "./fixture.js";

test("Firefox loads the page, cancels a solve, runs and reloads", async (t) => {
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath: findExecutable("firefox-esr") });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const readDrawnOdds = () => page.locator(".probability").allTextContents();
  const chooseRules = (rules) => page.getByLabel("Rules", { exact: true }).selectOption(rules).then(() => waitUntilIdle(page));

  await page.goto(pageUrl);
  await waitUntilIdle(page);
  assert.deepEqual(await readDrawnOdds(), counterexample);

  await openText(page, "path:22");
  await chooseRules("script");
  await page.getByLabel("Source of the rules").fill("def list_moves(g, v):\n    return [move(1)]\n");
  await page.getByText(/Solving… [\d,]+ /).waitFor();
  await page.evaluate(() => {
    const { terminate } = Worker.prototype;
    Worker.prototype.terminate = function () {
      window.hasTerminatedWorker = true;
      terminate.call(this);
    };
  });
  await chooseRules("completed");
  assert.deepEqual(await readDrawnOdds(), Array(22).fill("1/22"));
  await page.waitForFunction(() => window.hasTerminatedWorker);

  await selectTab(page, "Run");
  await clickVertex(page, "(0,0)");
  await page.reload();
  await waitUntilIdle(page);
  assert.equal(await page.locator("#history li").count(), 1);
  assert.deepEqual(errors, []);
});
