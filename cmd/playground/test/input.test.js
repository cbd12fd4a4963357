// The mouse, the keyboard, touch, the clipboard, dropping and cancelling.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";

import {
  chooseExample, clickButton, clickPoint, clickVertex, extrapolatePoint, locateVertex, moduleDirectory, openText, selectTab,
  waitForUpdate,
} from "./browser.js";
import {
  chooseRules, countElements, countMoves, counterexample, dismissNotice, page, perform, phone, pressButton, pressKeys, readDrawnOdds,
  readLink, readNotice, readTexts, slowScript, usePage,
} from "./fixture.js";

const script = "def list_moves(g, v):\n    return [move(1)] if v > 0 else []\n";

/** Calls action with a session of the Chrome DevTools Protocol, which has input that Playwright lacks. */
async function useDevTools(action) {
  const session = await page.context().newCDPSession(page);
  await action(session);
  await session.detach();
}

function swipe({ x, y }, dx, dy) {
  return perform(useDevTools(async (session) => {
    const sendTouch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
    await sendTouch("touchStart", { x, y });
    for (const fraction of [0.25, 0.5, 0.75, 1]) {
      await sendTouch("touchMove", { x: x + fraction * dx, y: y + fraction * dy });
    }
    // Without a pause Chromium starts a fling, and a tap that stops a fling is not a click.
    await page.waitForTimeout(200);
    await sendTouch("touchEnd");
  }));
}

function drop({ text, files = [] }) {
  const data = { items: text ? [{ mimeType: "text/plain", data: text }] : [], files, dragOperationsMask: 1 };
  const events = ["dragEnter", "dragOver", "drop"].map((type) => ({ type, x: 300, y: 300, data }));
  return waitForUpdate(page, () => useDevTools(async (session) => {
    for (const event of events) {
      await session.send("Input.dispatchDragEvent", event);
    }
  }));
}

async function paste(text) {
  if (text) {
    await page.evaluate((content) => navigator.clipboard.writeText(content), text);
  }
  await page.getByRole("heading", { level: 1 }).click();
  await waitForUpdate(page, () => page.keyboard.press("ControlOrMeta+v"));
}

describe("the mouse and the keyboard", () => {
  usePage();

  test("a drag moves the view, and adds no vertex", async () => {
    const [start, before] = [await extrapolatePoint(page, "(1,0)", "(0,0)", 2), await locateVertex(page, "(0,0)")];
    await page.mouse.move(start.x, start.y);
    await page.mouse.down();
    await page.mouse.move(start.x + 100, start.y, { steps: 4 });
    await perform(page.mouse.up());
    assert.deepEqual(await readDrawnOdds(), counterexample);
    assert.equal((await locateVertex(page, "(0,0)")).x - before.x, 100);
    await pressButton("Fit");
    assert.deepEqual(await locateVertex(page, "(0,0)"), before);
  });

  test("the view stays between clicks", async () => {
    const before = await locateVertex(page, "(0,0)");
    const points = [await extrapolatePoint(page, "(1,-1)", "(0,0)", 2), await extrapolatePoint(page, "(1,-1)", "(2,-2)", 2),
      await extrapolatePoint(page, "(1,0)", "(0,0)", 2), await extrapolatePoint(page, "(1,0)", "(0,0)", 3)];
    for (const point of points) {
      await clickPoint(page, point);
      assert.deepEqual(await locateVertex(page, "(0,0)"), before);
    }
    assert.equal(await countElements(".vertex"), 9);
  });

  test("Delete erases only a vertex that is selected or under the cursor", async () => {
    await page.getByLabel("Drawing", { exact: true }).focus();
    await pressKeys("Escape", "Delete");
    assert.equal(await countElements(".vertex"), 5);
    await clickVertex(page, "(2,-2)");
    await pressKeys("Delete", "Delete");
    assert.deepEqual([await countElements(".vertex"), await countElements('.vertex[data-label="(2,-2)"]')], [4, 0]);
  });

  test("the keyboard draws, undoes and runs", async () => {
    await page.getByLabel("Rules", { exact: true }).focus();
    await pressKeys("Tab", "ArrowRight", "Enter");
    assert.equal(await countElements('.vertex[data-label="(2,0)"]'), 1);
    await pressKeys("ArrowDown", "Delete");
    assert.equal(await countElements('.vertex[data-label="(2,-1)"]'), 0);
    await pressKeys("Control+z", "Control+z");
    assert.deepEqual(await readDrawnOdds(), counterexample);
    await page.getByRole("tab", { name: "Odds" }).focus();
    await pressKeys("ArrowRight", "ArrowRight", "Tab", "Enter", "Enter");
    assert.equal(await countMoves(), 2);
  });

  test("the arrow keys pass through the examples", async () => {
    await page.getByLabel("Examples", { exact: true }).focus();
    for (const expectedCount of [10, 7, 13]) {
      await waitForUpdate(page, () => page.keyboard.press("ArrowDown"));
      assert.equal(await countElements(".vertex"), expectedCount);
    }
  });
});

describe("the clipboard and dropping", () => {
  usePage();

  test("a copied link opens when it is pasted, and says that it names a local file", async () => {
    await selectTab(page, "Share");
    await clickButton(page, "Copy link");
    assert.match(await readNotice(), /copied.*on your disk/);
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await readLink());
    await chooseExample(page, "A tree");
    await paste();
    assert.deepEqual(await readDrawnOdds(), counterexample);
  });

  test("a pasted graph and a pasted script open", async () => {
    await paste("a b\nb c\n");
    assert.deepEqual(await readDrawnOdds(), Array(3).fill("1/3"));
    await paste(script);
    assert.deepEqual(await readDrawnOdds(), ["1", "0", "0"]);
  });

  test("a link with padding opens from the dialog", async () => {
    const link = await readLink();
    await chooseExample(page, "A tree");
    await openText(page, `${link}==`);
    assert.deepEqual(await readDrawnOdds(), counterexample);
  });

  test("dropped files and text open", async () => {
    const link = await readLink();
    await drop({ files: [join(moduleDirectory, "examples/seven.txt")] });
    assert.equal(await countElements(".vertex"), 7);
    await drop({ files: [join(moduleDirectory, "examples/scripts/split-weight.star")] });
    assert.deepEqual(await readTexts("figure:not([hidden]) option:checked"), ["script: split-weight.star"]);
    await drop({ text: link });
    assert.deepEqual(await readDrawnOdds(), counterexample);
  });
});

describe("cancelling", () => {
  usePage();

  test("an edit ends a long solve and its worker", async () => {
    await openText(page, "path:22");
    await chooseRules("script");
    await page.getByLabel("Source of the rules").fill(slowScript);
    await page.getByText(/Solving… [\d,]+ /).waitFor();
    const workerClosed = Promise.any(page.workers().map((worker) => worker.waitForEvent("close")));
    await chooseRules("completed");
    assert.deepEqual(await readDrawnOdds(), Array(22).fill("1/22"));
    await workerClosed;
  });

  test("closing the dialog abandons the text that it is opening", async () => {
    await clickButton(page, "Open…");
    await page.getByLabel("Or paste").fill("ktree:2x500");
    await page.evaluate(() => ["read-pasted", "close-dialog"].forEach((id) => document.getElementById(id).click()));
    await page.waitForTimeout(3000); // longer than the graph takes to open
    assert.deepEqual(await readDrawnOdds(), counterexample);
  });
});

describe("touch on a phone", () => {
  usePage(phone);
  const readScrollOffset = () => page.evaluate(() => scrollY);
  const scrollToTop = () => page.evaluate(() => scrollTo(0, 0));

  test("a tap adds a vertex, and a swipe scrolls the page or moves the view", async () => {
    await scrollToTop();
    await swipe(await extrapolatePoint(page, "(1,0)", "(0,0)", 2), 0, -120);
    assert.ok((await readScrollOffset()) > 50);
    await scrollToTop();
    const before = await locateVertex(page, "(0,0)");
    await swipe(before, 60, 0);
    assert.ok((await locateVertex(page, "(0,0)")).x > before.x + 30);
    assert.deepEqual(await readDrawnOdds(), counterexample);
    const { x, y } = await extrapolatePoint(page, "(1,0)", "(0,0)", 2);
    await waitForUpdate(page, () => page.touchscreen.tap(x, y));
    assert.equal(await countElements(".probability"), 6);
  });

  test("in a free drawing, a finger drags a vertex, and elsewhere scrolls", async () => {
    await chooseExample(page, "A tree");
    await scrollToTop();
    const before = await locateVertex(page, "0");
    await swipe(before, 0, -40);
    assert.equal(await readScrollOffset(), 0);
    assert.ok((await locateVertex(page, "0")).y < before.y - 30);
    const box = await page.getByLabel("Drawing", { exact: true }).boundingBox();
    await swipe({ x: box.x + 10, y: box.y + box.height - 10 }, 0, -120);
    assert.ok((await readScrollOffset()) > 50);
    assert.equal(await countElements(".vertex"), 10);
  });

  test("a swipe moves a magnified drawing in any direction", async () => {
    await chooseExample(page, "A hexagon");
    await pressButton("Zoom in");
    await scrollToTop();
    const before = await locateVertex(page, "(0,0)");
    await swipe(before, 0, -60);
    assert.equal(await readScrollOffset(), 0);
    assert.ok((await locateVertex(page, "(0,0)")).y < before.y - 30);
  });

  test("no tab is wider than the screen", async () => {
    await chooseExample(page, "Constant rates");
    await pressButton("Compare");
    for (const width of [320, 390]) {
      await page.setViewportSize({ width, height: 700 });
      for (const name of ["Rules", "Run", "Share", "Odds"]) {
        await dismissNotice();
        await perform(page.getByRole("tab", { name }).tap());
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, name);
      }
    }
  });
});
