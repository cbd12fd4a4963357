// The choice of rule sets, their switches and the rate law.
import { createElement, getElement, isOutdated, markPressed, replaceChildren, setValue, showText } from "#dom.js";
import { drawRule } from "#picture.js";
import { addRenderer, editDocument, editVariant, getOutcome, render, store, updateView } from "#store.js";
import { createCounterpart, hasSource, selectRules } from "#variants.js";

export const getEditedVariant = () => store.document.variants[store.editedVariant];

/** Applies the value of a control in the tab Rules. editKey names the control. */
export function editField(editKey, fields) {
  editVariant(store.editedVariant, fields, { editKey: `${editKey} ${store.editedVariant}` });
}

/** Selects a built-in rule set, or a script or a rule file, which it opens for editing. fields may replace its text. */
export function chooseRules(index, rules, fields = {}) {
  store.editedVariant = index;
  if (hasSource(rules)) {
    store.tab = "rules";
  }
  editVariant(index, { ...selectRules(store.document.variants[index], rules), ...fields });
}

function toggleComparison() {
  const { variants, drawing, run } = store.document;
  const [first] = variants;
  editDocument({ variants: variants.length > 1 ? [first] : [first, createCounterpart(first, drawing.lattice)], run });
}

function createSwitch(ruleSwitch) {
  const { name, isOn, summary } = ruleSwitch;
  const toggle = () => editField(`switch ${name}`, { toggled: [...new Set(getEditedVariant().toggled).symmetricDifference(new Set([name]))] });
  return createElement("label", { title: `${name}: ${summary}` },
    createElement("input", { type: "checkbox", checked: isOn, "data-key": name, "aria-description": summary, change: toggle }),
    name,
    drawRule(ruleSwitch));
}

function renderDescription(variant, analysis) {
  const { description = "", condition = "", switches = [] } = analysis ?? {};
  getElement("rules-description").textContent = hasSource(variant.rules) ? "The page updates as you type." : description;
  showText(getElement("rules-condition"), condition);
  replaceChildren(getElement("switches"), switches.map(createSwitch));
  getElement("switches-note").hidden = switches.length === 0;
}

function renderRules() {
  getElement("compare").ariaPressed = store.document.variants.length > 1;
  if (store.tab !== "rules") {
    return;
  }
  const variant = getEditedVariant();
  const { analysis, problem, solution, isBusy } = getOutcome(store.editedVariant);
  const hasMoved = analysis?.position?.history.length > 0;
  const verdict = hasMoved ? "" : solution?.verdict;
  getElement("rules-verdict").textContent = verdict ?? (problem?.field ? "" : problem?.message) ?? (isBusy ? "Solving…" : "");
  getElement("edited-variant").hidden = store.responses.length === 1;
  markPressed(getElement("edited-variant"), String(store.editedVariant));
  const isPending = isBusy && !analysis; // the switches stay meanwhile, so that the panel keeps its height
  if (!isPending && isOutdated(getElement("switches"), [analysis, variant])) {
    renderDescription(variant, analysis);
  }
  getElement("write-script").hidden = variant.rules === "script";
  getElement("rate-field").hidden = variant.rules === "script";
  setValue(getElement("rate"), variant.rate ?? "");
  getElement("rate").ariaInvalid = problem?.field === "rate";
  showText(getElement("rate-error"), problem?.field === "rate" && problem.message);
}

export function initializeRules() {
  getElement("compare").onclick = toggleComparison;
  for (const button of getElement("edited-variant").children) {
    button.onclick = () => updateView({ editedVariant: Number(button.value) });
  }
  getElement("rate").oninput = ({ target }) => editField("rate", { rate: target.value });
  getElement("write-script").onclick = () => {
    chooseRules(store.editedVariant, "script");
    render();
    getElement("source").focus();
  };
  addRenderer(renderRules);
}
