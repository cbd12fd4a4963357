// The table of vertices, and the explanation of the selected one.
import { createElement, getElement, isOutdated, replaceAnnouncedChildren, replaceChildren } from "#dom.js";
import { addRenderer, getLabel, getOutcome, getVariantName, listShownVariants, store, updateView } from "#store.js";

const maxOpenFractionLength = 40;

function createNumberCell(number) {
  if (number?.exact.length > maxOpenFractionLength) {
    return createElement("td", {}, createElement("details", {},
      createElement("summary", { title: "Show the fraction" }, `about ${number.decimal}`),
      createElement("span", { class: "exact" }, number.exact)));
  }
  return createElement("td", {}, number && [
    createElement("span", { class: "exact" }, number.exact),
    " ",
    number.exact.includes("/") && createElement("span", { class: "decimal" }, number.decimal),
  ]);
}

function renderSummary(outcomes) {
  const descriptions = outcomes.map(({ analysis }) => analysis?.description);
  getElement("rules-summary").textContent = descriptions.every(Boolean) ? `Rules: ${descriptions.join(" and ")}.` : "";
}

function renderTable() {
  const { isRunning, hidesAnswers } = store.document;
  const outcomes = listShownVariants().map(getOutcome);
  const [{ position, graph }] = outcomes;
  const table = getElement("vertices");
  if (!isOutdated(table, [graph, ...outcomes.flatMap(({ analysis, solution }) => [analysis, solution])])) {
    return;
  }
  renderSummary(outcomes);
  if (!graph || outcomes.every((outcome) => !outcome.position)) {
    replaceChildren(table);
    return;
  }
  const showsState = outcomes.length === 1 && (isRunning || hidesAnswers);
  const stateTitles = showsState ? [...new Set([position.labelName, "rate"])] : []; // a label may itself be the rate
  const solvedOutcomes = hidesAnswers ? [] : outcomes;
  const moveCount = position?.history.length;
  const probabilityTitle = moveCount > 0 ? `probability after move ${moveCount}` : "probability";
  const titles = [
    "vertex",
    ...stateTitles,
    ...solvedOutcomes.map((_, index) => (outcomes.length > 1 ? getVariantName(index) : probabilityTitle)),
  ];
  const createVertexRow = (vertex) => {
    const status = position?.vertices[vertex];
    const select = () => updateView({ selectedVertex: vertex, cursor: null });
    return createElement("tr", { class: status?.isAlive === false && "removed", "data-vertex": vertex },
      createElement("th", { scope: "row" }, createElement("button", { "data-key": vertex, click: select }, getLabel(vertex))),
      stateTitles.map((_, i) => createElement("td", {}, [status.isAlive ? status.label : "removed", status.rate][i])),
      solvedOutcomes.map(({ solution }) => createNumberCell(solution?.probabilities[vertex])));
  };
  const createTotalRow = ([field, title]) => createElement("tr", {},
    createElement("th", { scope: "row", colspan: 1 + stateTitles.length }, title),
    outcomes.map(({ solution }) => createNumberCell(solution?.[field])));
  const totals = { noLeader: "no leader", mean: isRunning ? "mean time left" : "mean duration", variance: "variance" };
  replaceChildren(table,
    createElement("thead", {}, createElement("tr", {}, titles.map((title) => createElement("th", { scope: "col" }, title)))),
    createElement("tbody", {}, graph.order.map(createVertexRow)),
    outcomes.some(({ solution }) => solution) && createElement("tfoot", {}, Object.entries(totals).map(createTotalRow)));
}

function markSelectedRow() {
  for (const row of getElement("vertices").querySelectorAll("tbody tr")) {
    row.classList.toggle("selected", Number(row.dataset.vertex) === store.selectedVertex);
  }
}

function renderExplanation() {
  const vertex = store.selectedVertex;
  const outcomes = listShownVariants().map(getOutcome);
  const explain = ({ position }, index) => position && createElement("p", {},
    outcomes.length > 1 && createElement("strong", {}, `${getVariantName(index)}: `),
    position.vertices[vertex].explanation);
  const prompt = [createElement("h2", {}, "Why is a vertex active?"), createElement("p", {}, "Select a vertex to see the rule that matches it, or why none does.")];
  const hasLastMove = outcomes[0].position?.history.length > 0;
  if (vertex === null) {
    replaceAnnouncedChildren(getElement("explanation"), hasLastMove ? [] : prompt);
  } else {
    replaceAnnouncedChildren(getElement("explanation"), [createElement("h2", {}, `Vertex ${getLabel(vertex)}`), outcomes.map(explain)]);
  }
}

export function initializeOdds() {
  addRenderer(renderTable);
  addRenderer(markSelectedRow);
  addRenderer(renderExplanation);
}
