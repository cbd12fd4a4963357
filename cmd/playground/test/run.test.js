import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { clickButton, clickVertex, locateVertex, openText, selectTab, waitUntilIdle } from "./browser.js";
import {
  countElements, countMoves, loadPage, page, perform, pressButton, pressKeys, readCaption, readDrawnOdds, readLink, readNotice, readTexts,
  typeRate, usePage,
} from "./fixture.js";

const diamond = "source target\n0 1\n0 2\n1 2\n1 3\n2 3\n";

async function startRun(graph) {
  await openText(page, graph);
  await perform(page.getByLabel("Rules", { exact: true }).selectOption(""));
  await selectTab(page, "Run");
}

describe("a run", () => {
  usePage();

  test("goes forward, back and to its end", async () => {
    await startRun("path:4");
    await clickVertex(page, "(0,0)");
    assert.deepEqual(await readDrawnOdds(), ["1/6", "1/3", "1/2"]);
    assert.deepEqual(await readTexts("figure:not([hidden]) .badge"), ["2", "1", "1"]);
    assert.match(await page.getByRole("button", { name: "Remove vertex (1,0)" }).textContent(), /Rate 2 out of 3 in all, so probability 2\/3/);
    await perform(page.getByRole("button", { name: "Remove vertex (3,0)" }).click());
    assert.deepEqual(await readDrawnOdds(), ["1/2", "1/2"]);
    await pressButton("Back");
    assert.deepEqual(await readDrawnOdds(), ["1/6", "1/3", "1/2"]);
    await pressButton("Random move");
    assert.equal(await countMoves(), 2);
    await pressButton("Back");
    await clickButton(page, "Play");
    await page.locator(".leader").waitFor();
    await waitUntilIdle(page);
    assert.deepEqual(await readDrawnOdds(), ["1"]);
    await pressButton("Restart");
    assert.deepEqual(await readDrawnOdds(), Array(4).fill("1/4"));
    assert.match(await readNotice(), /discarded the run of 3 moves/);
  });

  test("offers the moves of a vertex, and explains the one that is made", async () => {
    await startRun(diamond);
    await clickVertex(page, "0");
    assert.equal(await page.locator("#move-menu button:visible").count(), 2);
    await pressKeys("Escape");
    assert.deepEqual([await page.locator("#move-menu").isVisible(), await countMoves()], [false, 0]);
    await clickVertex(page, "0");
    await perform(page.locator("#move-menu button").last().click());
    assert.ok(await page.locator("#move-menu").isHidden());
    const explanation = await page.locator("#last-move:visible").textContent();
    assert.match(explanation, /removed vertex 0.*from the start.*Rate 1\/2 .*probability 1\/4.*Vertex 2 becomes active at rate 2.*\{1, 2, 3\}/);
    assert.deepEqual([await countElements(".twin"), await countElements(".last-removed")], [3, 1]);
  });

  test("stays on screen, and in the link, under every tab", async () => {
    await startRun("path:4");
    await clickVertex(page, "(0,0)");
    for (const tab of ["Odds", "Rules", "Share"]) {
      await selectTab(page, tab);
      assert.match(await readCaption(), /after move 1/, tab);
    }
    const otherPage = await loadPage(await readLink());
    assert.deepEqual(await otherPage.locator(".probability").allTextContents(), ["1/6", "1/3", "1/2"]);
    await otherPage.close();
    await pressButton("Edit graph");
    assert.match(await readNotice(), /resumes your run of 1 move/);
    await selectTab(page, "Run");
    assert.equal(await countMoves(), 1);
  });

  test("outlasts a change of the rate", async () => {
    await startRun("path:4");
    await clickVertex(page, "(0,0)");
    await selectTab(page, "Rules");
    await typeRate("constant");
    assert.deepEqual(await readDrawnOdds(), ["1/4", "1/2", "1/4"]);
  });

  test("a double click makes one move", async () => {
    await startRun("path:9");
    const { x, y } = await locateVertex(page, "(0,0)");
    const targets = [page.locator("#moves button").first(), page.locator("#random-move")];
    await perform(page.mouse.dblclick(x, y, { delay: 60 }));
    for (const target of targets) {
      await perform(target.dblclick({ delay: 60 }));
    }
    assert.equal(await countMoves(), 3);
  });

  test("has odds on a chordal graph that is too large to enumerate", async () => {
    await startRun("ktree:2x40");
    await pressButton("Random move");
    assert.equal(await countElements(".probability"), 39);
  });
});
