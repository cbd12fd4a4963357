// The editor of a script or a rule file, with a script's parameters and output.
import { pageData } from "#data.js";
import { createElement, getElement, isOutdated, replaceChildren, setValue, showText } from "#dom.js";
import { chooseRules, editField, getEditedVariant } from "#rules.js";
import { addRenderer, getOutcome, store } from "#store.js";
import { getExampleScript, hasSource } from "#variants.js";

const maxNumberedLines = 2000;
const indentUnit = "    ";

const source = getElement("source");
const examples = getElement("script-examples");

let previousKey;

/** Returns the path of the example that has this source, or "". */
const findExample = (script) => Object.keys(pageData.examples).find((path) => pageData.examples[path] === script) ?? "";

/** An edited example loses the example's name. */
function editSource() {
  const { rules, script } = getEditedVariant();
  editField("source", { [rules]: source.value, ...(rules === "script" && findExample(script) && { scriptName: "" }) });
}

/** Replaces the selection. Unlike setRangeText, this keeps the field's own undo history, and fires its input event. */
const insertText = (text) => document.execCommand(text ? "insertText" : "delete", false, text);

const findLineStart = () => source.value.slice(0, source.selectionStart).lastIndexOf("\n") + 1;

function breakLine() {
  const line = source.value.slice(findLineStart(), source.selectionStart);
  const [indentation] = line.match(/^[ \t]*/);
  const opensBlock = /^[^#]*:\s*(#.*)?$/.test(line);
  insertText(`\n${indentation}${opensBlock ? indentUnit : ""}`);
}

/** Indents or outdents the lines that the selection touches. */
function shiftLines(isOutdent) {
  const { value, selectionStart, selectionEnd } = source;
  const isCaret = selectionStart === selectionEnd;
  if (isCaret && !isOutdent) {
    insertText(indentUnit);
    return;
  }
  const start = findLineStart();
  const end = `${value}\n`.indexOf("\n", isCaret ? selectionEnd : selectionEnd - 1);
  const lines = value.slice(start, end);
  const shifted = isOutdent ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^(?=.)/gm, indentUnit);
  if (shifted !== lines) {
    source.setSelectionRange(start, end);
    insertText(shifted);
    const caret = Math.max(start, selectionStart + shifted.length - lines.length);
    source.setSelectionRange(isCaret ? caret : start, isCaret ? caret : start + shifted.length);
  }
}

/** Tab indents, except directly after Escape, so that the keyboard can leave the field. */
function handleKey(event) {
  if (event.key === "Shift") {
    return;
  }
  const followsEscape = previousKey === "Escape";
  previousKey = event.key;
  if (event.key === "Tab" && !followsEscape) {
    event.preventDefault();
    shiftLines(event.shiftKey);
  } else if (event.key === "Enter" && !event.isComposing) {
    event.preventDefault();
    breakLine();
  }
}

function renderLineNumbers(errorLine) {
  const numbers = getElement("line-numbers");
  const lineCount = Math.min(source.value.split("\n").length, maxNumberedLines);
  if (!isOutdated(numbers, [lineCount, errorLine])) {
    return;
  }
  const createNumber = (_, i) => createElement("div", { class: errorLine === i + 1 && "problem" }, String(i + 1));
  replaceChildren(numbers, Array.from({ length: lineCount }, createNumber));
  const marked = numbers.querySelector(".problem");
  if (marked && document.activeElement !== source) { // while the user types, the caret decides what is in view
    source.scrollTop = marked.offsetTop - source.clientHeight / 2;
  }
  numbers.scrollTop = source.scrollTop;
}

function createParameterField({ name, defaultValue }) {
  const input = ({ target }) => editField(`parameter ${name}`, { parameters: { ...getEditedVariant().parameters, [name]: target.value } });
  const attributes = { name, placeholder: defaultValue, "data-key": name, autocomplete: "off", "aria-describedby": "parameter-error", input };
  return createElement("label", {}, `${name} `, createElement("input", attributes));
}

/** The fields are replaced only if the script declares other parameters, so that typing in one keeps its caret. */
function renderParameters({ parameters = {} }, { analysis, problem, isBusy }) {
  const container = getElement("parameters");
  const declared = analysis?.parameters ?? [];
  if ((analysis || !isBusy) && isOutdated(container, [JSON.stringify(declared)])) {
    replaceChildren(container, declared.map(createParameterField));
  }
  for (const field of container.querySelectorAll("input")) {
    setValue(field, Object.hasOwn(parameters, field.name) ? parameters[field.name] : "");
  }
  showText(getElement("parameter-error"), problem?.field === "parameter" && problem.message);
}

function renderSource() {
  const variant = getEditedVariant();
  getElement("source-field").hidden = !hasSource(variant.rules);
  if (store.tab !== "rules" || !hasSource(variant.rules)) {
    return;
  }
  const outcome = getOutcome(store.editedVariant);
  const problem = outcome.problem?.field === "source" ? outcome.problem : undefined;
  setValue(source, variant[variant.rules] ?? "");
  source.ariaInvalid = problem !== undefined;
  showText(getElement("source-error"), problem?.message);
  renderLineNumbers(problem?.line);
  renderParameters(variant, outcome);
  getElement("output-field").hidden = !outcome.output;
  showText(getElement("output"), outcome.output);
  examples.hidden = getElement("script-help").hidden = variant.rules !== "script";
  // The list stays on an example while that is unchanged, so that the arrow keys reach the next one.
  examples.value = findExample(variant.script);
}

export function initializeSource() {
  source.oninput = editSource;
  source.onkeydown = handleKey;
  source.onscroll = () => {
    getElement("line-numbers").scrollTop = source.scrollTop;
  };
  for (const path of Object.keys(pageData.examples).filter((name) => name.endsWith(".star"))) {
    examples.append(new Option(getExampleScript(path).scriptName, path));
  }
  examples.onchange = () => examples.value && chooseRules(store.editedVariant, "script", getExampleScript(examples.value));
  addRenderer(renderSource);
}
