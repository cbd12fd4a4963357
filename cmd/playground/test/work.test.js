// Every number belongs to the model on screen, and no work is lost in silence.
import assert from "node:assert/strict";
import { describe, test } from "node:test";

import {
  chooseExample, clickButton, clickPoint, clickVertex, extrapolatePoint, locateVertex, openText, selectTab, waitUntilIdle,
} from "./browser.js";
import {
  assertMatchesCommand, chooseLattice, chooseRules, countElements, countMoves, counterexample, page, pageUrl, perform, pressButton,
  readDrawnOdds, readLink, readNotice, readTexts, slowScript, typeScript, usePage,
} from "./fixture.js";

const paw = "source target\n0 1\n1 2\n0 2\n2 3\n";
const ownScript = "def list_moves(g, v):\n    return [move(1 + v)]\n";

const readColumn = (index) => readTexts(`#vertices tbody td:nth-child(${index + 2}) .exact`);
const readSource = () => page.getByLabel("Source of the rules").inputValue();
const undoFromNotice = () => pressButton("Undo this change");

describe("the numbers on screen", () => {
  usePage();

  test("Compare adds no rate", async () => {
    await openText(page, paw);
    await pressButton("Compare");
    await perform(page.getByLabel("Second rules").selectOption("simplicial"));
    assert.deepEqual(await readColumn(1), ["28/135", "28/135", "34/135", "1/3"]);
    assert.equal(await countElements(".modifiers button"), 0);
  });

  test("a rate is shown on its board, is removed there, and goes with Clear", async () => {
    await chooseExample(page, "Constant rates");
    await pressButton("Remove: rate constant");
    assert.deepEqual(await readDrawnOdds(), Array(10).fill("1/10"));
    await pressButton("Undo");
    assert.deepEqual(await readTexts(".modifiers button"), ["rate constant"]);
    await pressButton("Clear");
    assert.equal(await countElements(".modifiers button"), 0);
  });

  test("the table has no odds during a solve, or after a limit", async () => {
    await openText(page, "hexagon:9");
    assert.deepEqual(await readTexts("#vertices .exact"), []);
    await openText(page, "path:22");
    await chooseRules("script");
    await page.getByLabel("Source of the rules").fill(slowScript);
    await page.getByRole("tab", { name: "Odds" }).click();
    await page.getByText(/Solving… [\d,]+ /).waitFor();
    assert.deepEqual(await readTexts("#vertices .exact, .probability:visible"), []);
    await chooseRules("completed");
  });

  test("the second board neither waits for the first nor fails with it", async () => {
    await openText(page, "path:22");
    await pressButton("Compare");
    await chooseRules("script");
    await page.getByLabel("Source of the rules").fill(slowScript);
    await page.getByText(/Solving… [\d,]+ /).waitFor();
    await page.locator("figure:nth-child(2) .verdict.uniform").waitFor();
    assert.equal(await page.locator("figure:nth-child(1) progress").count(), 1);
    await typeScript("def list_moves(g, v):\n    return list_moves(g, v)\n");
    assert.equal(await countElements(".probability"), 22);
  });

  test("the weight field follows the selection", async () => {
    const field = page.getByLabel("Initial weight");
    await perform(field.fill("7"));
    await clickVertex(page, "(0,0)");
    assert.equal(await field.inputValue(), "1");
    await field.fill("0");
    await clickVertex(page, "(1,0)");
    assert.equal(await field.inputValue(), "7");
  });

  test("a script numbers a redrawn vertex as the command does", async () => {
    await chooseExample(page, "A script on a cycle");
    const position = await locateVertex(page, "2");
    await pressButton("Erase");
    await clickPoint(page, position);
    await pressButton("Add");
    await clickVertex(page, "1");
    await clickPoint(page, position);
    await pressButton("Join");
    await clickVertex(page, "2");
    await clickVertex(page, "3");
    await assertMatchesCommand();
  });
});

describe("the user's work", () => {
  usePage();

  for (const [name, discard] of Object.entries({
    "an example": () => chooseExample(page, "A tree"),
    "an example script": () => perform(page.getByLabel("Example scripts").selectOption("leaf.star")),
    "the end of a comparison": () => pressButton("Compare"),
  })) {
    test(`a script that ${name} discards is reported, and restored by Undo`, async () => {
      await pressButton("Compare");
      await perform(page.getByLabel("Second rules").selectOption("script"));
      await typeScript(ownScript);
      await discard();
      assert.match(await readNotice(), /discarded your script/);
      await undoFromNotice();
      await pressButton("Second rule set");
      assert.equal(await readSource(), ownScript);
    });
  }

  test("browsing the examples needs no notice", async () => {
    for (const label of ["Constant rates", "Unfair without R5", "A script on a cycle", "A tree"]) {
      await chooseExample(page, label);
      assert.ok(await page.locator("#notice").isHidden(), label);
    }
  });

  test("a change of lattice reports the edges and names that it drops", async () => {
    await chooseLattice("Square lattice");
    assert.match(await readNotice(), /removed 3 edges\. The rules are now the default/);
    await undoFromNotice();
    assert.deepEqual(await readDrawnOdds(), counterexample);
    await openText(page, "a b\nb c\n");
    await chooseLattice("Triangular grid");
    assert.match(await readNotice(), /replaced the names/);
  });

  test("a run that other rules discard is restored by Undo", async () => {
    await selectTab(page, "Run");
    await pressButton("Random move");
    await chooseRules("completed");
    assert.match(await readNotice(), /discarded the run of 1 move/);
    await undoFromNotice();
    assert.equal(await countMoves(), 1);
  });

  test("a reload directly after an edit keeps the edit", async () => {
    const { x, y } = await extrapolatePoint(page, "(1,0)", "(0,0)", 2);
    await page.mouse.click(x, y);
    await perform(page.reload());
    assert.equal(await countElements(".probability"), 6);
  });

  test("a damaged link keeps the last document, also across a load", async () => {
    await openText(page, "path:3");
    const link = await readLink();
    await page.goto(`${pageUrl}#v1.damaged`);
    await page.waitForURL(link);
    await page.goto("about:blank");
    await page.goto(`${pageUrl}#v1.damaged`);
    await waitUntilIdle(page);
    assert.match(await readNotice(), /link is damaged/);
    assert.deepEqual(await readDrawnOdds(), Array(3).fill("1/3"));
    await clickButton(page, "Dismiss");
  });
});
