import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import {
  chooseExample, clickButton, clickPoint, clickVertex, extrapolatePoint, locateVertex, moduleDirectory, openText, selectTab, submitText,
  waitForUpdate, waitUntilIdle,
} from "./browser.js";
import {
  assertMatchesCommand, chooseRules, countElements, counterexample, createPage, downloadFile, loadPage, page, pageUrl, perform, pressButton,
  pressKeys, readCaption, readDrawnOdds, readExplanation, readLink, readNotice, readTexts, typeRate, typeScript, usePage,
} from "./fixture.js";

test("the file is smaller than 6 MB", () => assert.ok(statSync(new URL(pageUrl)).size < 6e6));

describe("the page", () => {
  usePage();

  test("opens on the counterexample, and explains it", async () => {
    const newPage = await loadPage(pageUrl);
    assert.deepEqual(await newPage.locator(".probability").allTextContents(), counterexample);
    await newPage.close();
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
    await typeRate("weight ^ 2");
    assert.match(await page.locator("#rate-error").textContent(), /pow/);
    await typeRate("weight - 1"); // which fails only when it is applied
    assert.match(await page.locator("#rate-error").textContent(), /is 0 at weight 1/);
    await typeRate("pow(weight, 2) / degree");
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

  test("a link holds the graph, the rules, the run and the hidden answers", async () => {
    await selectTab(page, "Run");
    await pressButton("Random move");
    const expected = await readDrawnOdds();
    await perform(page.getByLabel("Hide answers").check());
    const link = await readLink();
    await perform(page.getByLabel("Hide answers").uncheck());
    const otherPage = await loadPage(link);
    assert.equal(await otherPage.locator(".probability, .exact").count(), 0);
    assert.equal(await otherPage.locator("#history li").count(), 1);
    await otherPage.getByLabel("Hide answers").uncheck();
    await waitUntilIdle(otherPage);
    assert.deepEqual(await otherPage.locator(".probability").allTextContents(), expected);
    await otherPage.close();
  });

  test("a damaged link or file gives a message, and keeps the drawing", async () => {
    await openText(page, "path:3");
    await page.goto((await readLink()).slice(0, -9));
    assert.match(await readNotice(), /link is damaged/);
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

  test("work past a limit is refused, with a pointer to the command", async () => {
    await chooseExample(page, "Constant rates");
    await openText(page, "hexagon:13");
    assert.match(await readCaption(), /exceeds the limit of .* the command tggsolve/);
    await submitText(page, "triangle:40");
    assert.match(await page.locator("#open-error:visible").textContent(), /820, which exceeds the limit of 500 .* the command tggsolve/);
    await clickButton(page, "Cancel");
  });

  test("hidden answers stay out of the descriptions and the menus", async () => {
    await openText(page, "ktree:2x6");
    await perform(page.getByLabel("Hide answers").check());
    const verdicts = /uniform|fair|fail|counterexample|deadlock/i;
    for (const tab of ["Odds", "Rules", "Run"]) {
      await selectTab(page, tab);
      assert.doesNotMatch(await page.locator("body").innerText(), verdicts, tab);
    }
    assert.doesNotMatch(await page.locator("#examples *").evaluateAll((items) => items.map(({ label }) => label).join()), verdicts);
  });

  test("long names stay distinct, in the drawing and in the table", async () => {
    const names = ["router-north-0001", "router-north-0002", "site-alpha-gateway", "site-gamma-gateway", "a-x-b-x-long-suffix", "a-x-b-y-long-suffix"];
    await openText(page, `source target\n${names.slice(1).map((name) => `${names[0]} ${name}`).join("\n")}`);
    assert.equal(new Set(await readTexts("figure:not([hidden]) .vertex text:not(.probability)")).size, names.length);
    assert.deepEqual(await page.locator("#vertices tbody button").evaluateAll((cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth)), []);
  });

  test("a downloaded drawing has its key and the name of its rules", async () => {
    await selectTab(page, "Rules");
    await typeRate("constant");
    await selectTab(page, "Share");
    const svg = readFileSync(await downloadFile("drawing.svg"), "utf8");
    for (const text of ["Rules: printed, rate constant", "fair: 1/5", "never elected", ">active<"]) {
      assert.ok(svg.includes(text), text);
    }
  });

  test("a browser that lacks a feature gets a plain message", async () => {
    const oldPage = await createPage();
    await oldPage.addInitScript(() => delete Uint8Array.fromBase64);
    await oldPage.goto(pageUrl);
    assert.match(await oldPage.getByRole("alert").textContent(), /cannot run in this browser: it lacks Uint8Array.fromBase64/);
    await oldPage.close();
  });
});

describe("the script editor", () => {
  usePage();
  const readSource = () => page.getByLabel("Source of the rules").inputValue();

  test("opens from the tab Rules, indents, and lets the keyboard leave", async () => {
    await selectTab(page, "Rules");
    await pressButton("Write your own rules as a script…");
    await typeScript("");
    await page.keyboard.type("def list_moves(g, v):\nif v == 0:\nreturn []\n");
    await pressKeys("Shift+Tab");
    await page.keyboard.type("return [move(1)]");
    const source = "def list_moves(g, v):\n    if v == 0:\n        return []\n    return [move(1)]";
    assert.equal(await readSource(), source);
    await pressKeys("Control+a", "Tab");
    assert.equal(await readSource(), source.replace(/^/gm, "    "));
    await pressKeys("Shift+Tab", "Escape", "Tab");
    assert.equal(await readSource(), source);
    assert.equal(await page.locator("#source:focus").count(), 0);
    assert.deepEqual(await readDrawnOdds(), ["1", "0", "0", "0", "0"]);
  });

  test("marks the line of each kind of error", async () => {
    await chooseRules("script");
    for (const [source, line] of [
      ["def list_moves(g, v)\n    return []\n", "1"],
      ["def list_moves(g, v):\n    if v == 0\n        return []\n    return []\n", "2"],
      ["def list_moves(g, v):\n    x = 1 +\n    return []\n", "2"],
      ["def list_moves(g, v):\n    return [move(1 + v)\n\n", "2"],
      ["def list_moves(g, v):\n    x = 1\n    return unknown\n", "3"],
      ["```python\ndef list_moves(g, v):\n    return [move(1 / v)]\n```\n", "3"],
    ]) {
      await typeScript(source);
      assert.deepEqual(await readTexts("#line-numbers .problem"), [line], source);
    }
  });

  test("shows what a script prints, and has a field for each parameter", async () => {
    await openText(page, "path:2");
    await chooseRules("script");
    await typeScript('alpha = param("alpha", 1/2)\ndef list_moves(g, v):\n    print("vertex", v)\n    return [move(alpha if v == 0 else 1)]\n');
    assert.match(await page.locator("#output").textContent(), /vertex 0\nvertex 1/);
    assert.deepEqual(await readDrawnOdds(), ["2/3", "1/3"]);
    const field = page.getByRole("textbox", { name: "alpha" });
    await perform(field.pressSequentially("3/"));
    assert.match(await page.locator("#parameter-error").textContent(), /not a number/);
    await pressKeys("2");
    assert.deepEqual(await readDrawnOdds(), ["2/5", "3/5"]);
    await assertMatchesCommand();
    await pressButton("Remove: alpha = 3/2");
    assert.deepEqual(await readDrawnOdds(), ["2/3", "1/3"]);
  });

  test("two scripts have distinct names", async () => {
    await chooseRules("script");
    await pressButton("Compare");
    await perform(page.getByLabel("Second rules").selectOption("script"));
    await assertMatchesCommand();
    assert.deepEqual(await readTexts("#vertices thead th"), ["vertex", "lightest.star", "other-lightest.star"]);
    await selectTab(page, "Rules");
    for (const variant of ["First rule set", "Second rule set"]) {
      await pressButton(variant);
      await typeScript('name = "mine"\ndef list_moves(g, v):\n    return [move(1)]\n');
    }
    assert.deepEqual(await readTexts("#vertices thead th"), ["vertex", "mine (first)", "mine (second)"]);
  });
});
