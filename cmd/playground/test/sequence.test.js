// Makes seeded random sequences of a user's actions. After each action, the odds on screen must equal the library's for
// the model on screen, and the link must restore both. SEQUENCE_SEEDS and SEQUENCE_LENGTH select a longer search.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import { chooseExample, clickPoint, clickVertex, moduleDirectory, openText, selectTab, temporaryDirectory, waitForUpdate } from "./browser.js";
import {
  chooseLattice, dismissNotice, loadPage, page, pageUrl, perform, pressButton, pressKeys, readLink, readTexts, typeRate, typeScript, usePage,
} from "./fixture.js";

const seeds = (process.env.SEQUENCE_SEEDS ?? "1").split(" ");
const sequenceLength = Number(process.env.SEQUENCE_LENGTH ?? 80);
const maxVertexCount = 9;

/** By the name that the page shows. The odds under numbered depend on the numbering of the vertices. */
const scripts = {
  "lightest.star": readFileSync(join(moduleDirectory, "examples/scripts/lightest.star"), "utf8"),
  numbered: `name = "numbered"
alpha = param("alpha", 1/2)
def list_moves(g, v):
    return [move(alpha + v + g.label(v), {u: g.label(u) + 1}) for u in g.neighbors(v)] if not g.is_cut_vertex(v) else []
`,
};
scripts["other-lightest.star"] = scripts["lightest.star"];

/** Returns a function that draws an element of a list. */
function createChooser(seed) {
  let drawCount = 0;
  return (items) => items[createHash("sha256").update(`${seed} ${drawCount++}`).digest().readUInt32LE() % items.length];
}

/** Runs in the page. Returns the model and the odds of each board, as they are drawn. */
function readBoards() {
  const listElements = (parent, selector) => [...parent.querySelectorAll(selector)];
  const isRunning = !document.getElementById("run-toolbar").hidden;
  const figures = listElements(document, "figure:not([hidden])");
  return figures.map((figure, boardIndex) => {
    const vertices = listElements(figure, ".vertex");
    const mapByLabel = (selector) => Object.fromEntries(vertices
      .filter((vertex) => vertex.querySelector(selector))
      .map((vertex) => [vertex.dataset.label, vertex.querySelector(selector).textContent]));
    const findLabel = (center) => vertices.find((vertex) =>
      ["cx", "cy"].map((axis) => vertex.querySelector("circle").getAttribute(axis)).join(" ") === center).dataset.label;
    const edgePaths = listElements(figure, ".edges").map((path) => path.getAttribute("d")).join("");
    const readCell = (row) => listElements(row, "td").at(boardIndex - figures.length)?.querySelector(".exact")?.textContent;
    const tableRows = listElements(document, "#vertices tbody tr").filter(readCell);
    return {
      lattice: document.getElementById("lattice").value,
      nodes: vertices.map(({ dataset }) => ({ id: dataset.label, weight: Number(dataset.weight) })),
      edges: [...edgePaths.matchAll(/M([^L]+)L([^M]+)/g)].map(([, from, to]) => ({ source: findLabel(from), target: findLabel(to) })),
      rules: figure.querySelector("option:checked").text.replace(/^\w+: /, ""),
      modifiers: listElements(figure, ".modifiers button").map((button) => button.textContent),
      removed: listElements(document, "#history li").map((item) => item.dataset.label).reverse(),
      labels: isRunning ? mapByLabel(".badge") : {},
      drawnOdds: mapByLabel(".probability"),
      probabilities: Object.fromEntries(tableRows.map((row) => [row.cells[0].textContent, readCell(row)])),
      mean: listElements(document, "#vertices tfoot tr:nth-child(2)").map(readCell)[0] ?? null,
    };
  });
}

function solveWithLibrary({ lattice, nodes, edges, rules, modifiers, removed, labels }) {
  const findModifier = (prefix) => modifiers.find((text) => text.startsWith(prefix))?.slice(prefix.length);
  const isWeighted = nodes.some(({ weight }) => weight > 1);
  const model = {
    graph: { nodes: isWeighted ? nodes : nodes.map(({ id }) => ({ id })), edges }, lattice, rules, removed, labels,
    script: scripts[rules], parameters: { alpha: findModifier("alpha = ") },
    rate: findModifier("rate "), switched: findModifier("switched ")?.split(", "),
  };
  return JSON.parse(execFileSync(join(temporaryDirectory, "oracle"), { input: JSON.stringify(model) }));
}

/** Returns whether the library accepts the model. */
function assertMatchesLibrary(board) {
  const { probabilities = {}, mean = null, error } = solveWithLibrary(board);
  assert.deepEqual({ probabilities: board.probabilities, mean: board.mean, error }, { probabilities, mean, error });
  const survivors = Object.keys(probabilities).filter((label) => !board.removed.includes(label));
  assert.deepEqual(Object.keys(board.drawnOdds).toSorted(), survivors.toSorted());
  for (const [label, drawn] of Object.entries(board.drawnOdds)) {
    const [numerator, denominator = 1] = probabilities[label].split("/");
    assert.ok(drawn === probabilities[label] || Math.abs(drawn.replace("≈", "") * denominator / numerator - 1) < 0.05, `${label}: ${drawn}`);
  }
  return !error;
}

const isShown = (selector) => page.locator(selector).first().isVisible();

/** Returns each action by name. An action does nothing if its control is absent. */
function listActions(choose, [board]) {
  const chooseLabel = () => choose(board.nodes)?.id;
  const edit = (tool, act) => async () => {
    if (await isShown("#leave-run")) {
      await pressButton("Edit graph");
      await dismissNotice();
    }
    await pressButton(tool);
    await pressButton("Fit");
    await act();
  };
  const clickSomeVertex = async () => board.nodes.length > 0 && clickVertex(page, chooseLabel());
  const useRulesTab = (selector, act) => async () => {
    await selectTab(page, "Rules");
    if (await isShown("#edited-variant")) {
      await pressButton(choose(["First rule set", "Second rule set"]));
    }
    if (await isShown(selector)) {
      await act(choose(await page.locator(selector).all()));
    }
  };
  const chooseControl = (selector, act) => async () => (await isShown(selector)) && act(choose(await page.locator(selector).all()));
  const makeMove = async () => {
    await selectTab(page, "Run");
    await chooseControl("#moves button", (button) => perform(button.click()))();
  };
  const ruleNames = { triangular: ["printed", "radius1", "third"], square: ["polyominoid"], none: ["chordal", "simplicial", "leaf"] };
  return {
    add: edit("Add", async () => {
      await clickSomeVertex();
      const { x, y, width, height } = await page.getByLabel("Drawing", { exact: true }).boundingBox();
      const fractions = [0.25, 0.35, 0.45, 0.55, 0.65, 0.75];
      if (board.nodes.length < maxVertexCount) {
        await clickPoint(page, { x: x + width * choose(fractions), y: y + height * choose(fractions) });
      }
    }),
    erase: edit("Erase", clickSomeVertex),
    join: edit("Join", () => clickSomeVertex().then(clickSomeVertex)),
    weight: edit("Add", () => clickSomeVertex().then(chooseControl("#weight", (field) => perform(field.fill(choose(["1", "2", "5"])))))),
    lattice: edit("Add", () => chooseLattice(choose(["Triangular grid", "Square lattice", "Free drawing"]))),
    compare: edit("Add", () => pressButton("Compare")),
    open: () => openText(page, choose(["random:6", "rectangle:3x2", "ktree:2x6", "tree:6", "source target\n3 1\n1 0\n0 3\n0 7\n"])),
    example: () => chooseExample(page, choose(["Printed against completed rules", "Unfair without R5", "A script on a cycle", "A chordal graph"])),
    rules: chooseControl("figure:not([hidden]) select", (select) => perform(select.selectOption(choose(["", "script", ...ruleNames[board.lattice]])))),
    rate: useRulesTab("#rate", () => typeRate(choose(["constant", "weight / degree", "weight - 1", ""]))),
    toggle: useRulesTab("#switches input", (checkbox) => perform(checkbox.click())),
    script: useRulesTab("#rules-description", async () => {
      await chooseControl("#write-script", (button) => perform(button.click()))();
      await typeScript(scripts.numbered);
      await perform(page.getByRole("textbox", { name: "alpha" }).fill(choose(["", "3", "2/7"])));
    }),
    removeModifier: chooseControl("figure:not([hidden]) .modifiers button", (button) => perform(button.click())),
    move: makeMove,
    twoMoves: () => makeMove().then(makeMove),
    back: chooseControl("#back:not([aria-disabled=true])", (button) => perform(button.click())),
    tab: async () => selectTab(page, choose(await readTexts("[role=tab]"))),
    undo: () => page.getByRole("heading", { level: 1 }).click().then(() => pressKeys("Control+z")),
    redo: () => page.getByRole("heading", { level: 1 }).click().then(() => pressKeys("Control+z", "Control+z", "Control+y")),
    reload: async (boards) => {
      await perform(page.reload());
      assert.deepEqual(await page.evaluate(readBoards), boards);
    },
  };
}

describe("a random sequence of actions", () => {
  usePage();

  for (const seed of seeds) {
    test(`keeps the odds and the link true, with the seed ${seed}`, async (t) => {
      const choose = createChooser(seed);
      const otherPage = await loadPage(pageUrl);
      let boards = await page.evaluate(readBoards);
      const actionNames = [];
      let solvedCount = 0;
      t.after(() => t.passed || t.diagnostic(`actions: ${actionNames.join(" ")}; boards: ${JSON.stringify(boards)}`));
      for (let i = 0; i < sequenceLength; i++) {
        const actions = listActions(choose, boards);
        const recoveries = boards[0].mean === null ? ["undo", "undo", "undo", "open", "example", "example"] : [];
        actionNames.push(choose([...Object.keys(actions), ...recoveries]));
        await actions[actionNames.at(-1)](boards);
        await dismissNotice();
        boards = await page.evaluate(readBoards);
        solvedCount += boards.map(assertMatchesLibrary).some(Boolean);
        const link = await readLink();
        await waitForUpdate(otherPage, () => otherPage.evaluate((url) => location.replace(url), `${link}.${i}`)); // the suffix makes each differ
        assert.deepEqual(await otherPage.evaluate(readBoards), boards);
      }
      assert.ok(solvedCount > sequenceLength / 3, `only ${solvedCount} states had odds`);
      await otherPage.close();
    });
  }

  test("would notice odds that belong to another model", async () => {
    const [board] = await page.evaluate(readBoards);
    assertMatchesLibrary(board);
    for (const change of [{ rules: "completed" }, { modifiers: ["rate constant"] }, { removed: ["(0,0)"] }, { edges: [] }]) {
      assert.throws(() => assertMatchesLibrary({ ...board, ...change }), assert.AssertionError);
    }
  });
});
