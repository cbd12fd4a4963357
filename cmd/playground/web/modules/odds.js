// The table of vertices, and the explanation of the selected one.
import { createElement, getElement, isOutdated, replaceChildren } from "#dom.js";
import { addRenderer, getLabel, getOutcome, listShownVariants, store, updateView } from "#store.js";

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

function renderTable() {
  const isShown = store.analysis && ["odds", "run"].includes(store.tab);
  if (!isShown || !isOutdated(getElement("vertices"), [store.analysis, store.answers, store.selectedVertex])) {
    return;
  }
  const { isRunning, hidesAnswers } = store.document;
  const outcomes = listShownVariants().map(getOutcome);
  const { position } = outcomes[0];
  getElement("rules-summary").textContent = `Rules: ${outcomes.map(({ analysis }) => analysis.description || "invalid").join(" and ")}.`;
  getElement("vertices").hidden = outcomes.every((outcome) => !outcome.position);
  const showsState = outcomes.length === 1 && position !== undefined && (isRunning || hidesAnswers);
  const solvedOutcomes = hidesAnswers ? [] : outcomes;
  const titles = [
    "vertex",
    ...(showsState ? [position.labelName, "rate"] : []),
    ...solvedOutcomes.map(({ analysis }) => (outcomes.length > 1 ? analysis.name : "probability")),
  ];
  const createVertexRow = (vertex) => {
    const status = position?.vertices[vertex];
    const rowClass = (vertex === store.selectedVertex && "selected") || (status?.isAlive === false && "removed");
    const select = () => updateView({ selectedVertex: vertex });
    return createElement("tr", { class: rowClass },
      createElement("th", { scope: "row" }, createElement("button", { "data-key": vertex, click: select }, getLabel(vertex))),
      showsState && [status.isAlive ? status.label : "removed", status.rate].map((text) => createElement("td", {}, text)),
      solvedOutcomes.map(({ solution }) => createNumberCell(solution?.probabilities[vertex])));
  };
  const createTotalRow = ([field, title]) => createElement("tr", {},
    createElement("th", { scope: "row", colspan: showsState ? 3 : 1 }, title),
    outcomes.map(({ solution }) => createNumberCell(solution?.[field])));
  const totals = { noLeader: "no leader", mean: isRunning ? "mean time left" : "mean duration", variance: "variance" };
  replaceChildren(getElement("vertices"),
    createElement("thead", {}, createElement("tr", {}, titles.map((title) => createElement("th", { scope: "col" }, title)))),
    createElement("tbody", {}, store.analysis.order.map(createVertexRow)),
    outcomes.some(({ solution }) => solution) && createElement("tfoot", {}, Object.entries(totals).map(createTotalRow)));
}

function renderExplanation() {
  const vertex = store.selectedVertex;
  const outcomes = listShownVariants().map(getOutcome);
  const explain = ({ analysis, position }) => position && createElement("p", {},
    outcomes.length > 1 && createElement("strong", {}, `${analysis.name}: `),
    position.vertices[vertex].explanation);
  const children = vertex === null
    ? [createElement("h2", {}, "Why is a vertex active?"), createElement("p", {}, "Select a vertex to see the rule that matches it, or why none does.")]
    : [createElement("h2", {}, `Vertex ${getLabel(vertex)}`), ...outcomes.map(explain).filter(Boolean)];
  const container = getElement("explanation");
  if (children.map((child) => child.textContent).join("") !== container.textContent) {
    replaceChildren(container, children);
  }
}

export function initializeOdds() {
  addRenderer(renderTable);
  addRenderer(renderExplanation);
}
