// The choice of rule sets, their switches, the rate law and the source editor.
import { pageData } from "#data.js";
import { createElement, getElement, markPressed, replaceChildren, setValue, showText } from "#dom.js";
import { drawRule } from "#picture.js";
import { addRenderer, createVariant, editDocument, editVariant, getOutcome, store, updateView } from "#store.js";

// The keys are both values of a variant's field rules, and the names of the fields that hold the text.
const defaultSources = { script: pageData.examples["scripts/lightest.star"], table: pageData.examples["rules.toml"] };
const maxNumberedLines = 2000;

const getVariant = () => store.document.variants[store.editedVariant];

const hasSource = (rules) => Object.hasOwn(defaultSources, rules);

/** Selects a built-in rule set, or a script or a rule file, which it opens for editing. */
export function chooseRules(index, rules, source) {
  const fields = { rules, toggled: [] };
  store.editedVariant = index;
  if (hasSource(rules)) {
    fields[rules] = source ?? store.document.variants[index][rules] ?? defaultSources[rules];
    store.document = { ...store.document, isRunning: false };
    store.tab = "rules";
  }
  editVariant(index, fields);
}

function toggleComparison() {
  const { variants, drawing, run } = store.document;
  const [first] = variants;
  let second = { rate: "constant" };
  if (drawing.lattice === "triangular") {
    const isCompleted = ["", "completed"].includes(first.rules) && first.toggled.length === 0 && !first.rate;
    second = { rules: isCompleted ? "printed" : "completed" };
  }
  editDocument({ variants: variants.length > 1 ? [first] : [first, createVariant(second)], run });
}

function createSwitch(ruleSwitch) {
  const { name, isOn, summary } = ruleSwitch;
  const toggle = () => {
    const toggled = new Set(getVariant().toggled).symmetricDifference(new Set([name]));
    editVariant(store.editedVariant, { toggled: [...toggled] });
  };
  return createElement("label", { title: `${name}: ${summary}` },
    createElement("input", { type: "checkbox", checked: isOn, "data-key": name, "aria-description": summary, change: toggle }),
    name,
    drawRule(ruleSwitch));
}

function renderSource(variant, problem) {
  const source = getElement("source");
  setValue(source, variant[variant.rules] ?? "");
  getElement("script-examples").hidden = getElement("script-help").hidden = variant.rules !== "script";
  showText(getElement("source-error"), problem?.message);
  source.ariaInvalid = problem !== undefined;
  const lineCount = Math.min(source.value.split("\n").length, maxNumberedLines);
  const createNumber = (_, i) => createElement("div", { class: problem?.line === i + 1 && "problem" }, String(i + 1));
  replaceChildren(getElement("line-numbers"), Array.from({ length: lineCount }, createNumber));
  getElement("line-numbers").scrollTop = source.scrollTop;
}

function renderRules() {
  const isComparing = store.document.variants.length > 1;
  getElement("compare").ariaPressed = isComparing;
  if (store.tab !== "rules") {
    return;
  }
  const variant = getVariant();
  const { analysis, problem, solution } = getOutcome(store.editedVariant);
  getElement("rules-verdict").textContent = solution?.verdict ?? store.failure ?? (store.isBusy ? "Solving…" : "");
  getElement("edited-variant").hidden = !isComparing;
  markPressed(getElement("edited-variant"), String(store.editedVariant));
  if (analysis) { // until then, the switches stay, and keep the focus
    getElement("rules-description").textContent = hasSource(variant.rules) ? "The odds update as you type." : analysis.description;
    replaceChildren(getElement("switches"), analysis.switches.map(createSwitch));
    getElement("switches-note").hidden = analysis.switches.length === 0;
  }
  getElement("rate-field").hidden = variant.rules === "script";
  setValue(getElement("rate"), variant.rate ?? "");
  showText(getElement("rate-error"), problem?.field === "rate" && problem.message);
  getElement("source-field").hidden = !hasSource(variant.rules);
  if (hasSource(variant.rules)) {
    renderSource(variant, problem?.field === "source" ? problem : undefined);
  }
}

export function initializeRules() {
  const editText = (field, text) => editVariant(store.editedVariant, { [field]: text }, `${field} ${store.editedVariant}`);
  getElement("compare").onclick = toggleComparison;
  for (const button of getElement("edited-variant").children) {
    button.onclick = () => updateView({ editedVariant: Number(button.value) });
  }
  getElement("rate").oninput = ({ target }) => editText("rate", target.value);
  getElement("source").oninput = ({ target }) => editText(getVariant().rules, target.value);
  getElement("source").onscroll = ({ target }) => {
    getElement("line-numbers").scrollTop = target.scrollTop;
  };
  const examples = getElement("script-examples");
  for (const path of Object.keys(pageData.examples).filter((name) => name.endsWith(".star"))) {
    examples.append(new Option(path.split("/").at(-1), path));
  }
  examples.onchange = () => {
    chooseRules(store.editedVariant, "script", pageData.examples[examples.value]);
    examples.value = "";
  };
  addRenderer(renderRules);
}
