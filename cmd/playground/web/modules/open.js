// Opens files, pasted text, examples and links. The drawing changes only if the backend accepts them.
import { pageData } from "#data.js";
import { getElement, showText } from "#dom.js";
import { chooseRules } from "#rules.js";
import { createVariant, editDocument, render, resetLatticeRules, store, updateView } from "#store.js";
import { runRequest } from "#workers.js";

const maxFileMebibytes = 4;
const rulesByExtension = new Map([["star", "script"], ["toml", "table"]]);

let abortController;

/** Returns the one message that answers the request. A later call cancels it, and it then never settles. */
function fetchMessage(request) {
  abortController?.abort();
  abortController = new AbortController();
  const { signal } = abortController;
  const messages = [];
  return new Promise((resolve, reject) => {
    runRequest(request, (message) => messages.push(message), signal).then(
      () => signal.aborted || resolve(messages[0]),
      (error) => signal.aborted || reject(error),
    );
  });
}

function replaceDocument(fields, selectedVertex = null) {
  Object.assign(store, { selectedVertex, cursor: null, bounds: null, zoom: 1, isPlaying: false });
  editDocument(fields);
}

const readDrawing = (name, bytes, options = {}) => fetchMessage({ file: { name, content: bytes.toBase64(), ...options } });

async function openGraph(name, bytes) {
  if (bytes.length > maxFileMebibytes << 20) {
    throw new Error(`${name}: the size exceeds this page's limit of ${maxFileMebibytes} MiB; the command tggsolve has higher limits`);
  }
  const isDialogOpen = getElement("open-dialog").open;
  const options = ["format", "lattice", "coords"].map((option) => [option, getElement(`read-${option}`).value]);
  const { drawing, warning } = await readDrawing(name, bytes, isDialogOpen ? Object.fromEntries(options) : {});
  const { variants, drawing: { lattice } } = store.document;
  replaceDocument({ drawing, variants: drawing.lattice === lattice ? variants : resetLatticeRules(variants) });
  store.notice = warning;
}

async function openFile(file) {
  const bytes = await file.slice(0, (maxFileMebibytes << 20) + 1).bytes();
  const rules = rulesByExtension.get(file.name.split(".").at(-1).toLowerCase());
  if (!rules) {
    return openGraph(file.name, bytes);
  }
  const { source } = await fetchMessage({ rulesFile: { name: file.name, content: bytes.toBase64() } });
  return chooseRules(store.editedVariant, rules, source ?? "");
}

const openText = (text) => openGraph("pasted text", new TextEncoder().encode(text));

/** Reports a failure in the dialog if that is open, and otherwise in the notice. Returns whether opening succeeded. */
async function reportFailure(opening) {
  const dialog = getElement("open-dialog");
  try {
    await opening;
    dialog.close();
    return true;
  } catch (error) {
    if (dialog.open) {
      showText(getElement("open-error"), error.message);
    } else {
      updateView({ notice: `Not opened: ${error.message}` });
    }
    return false;
  }
}

/** Opens the example that an option of the list describes. Its value is an example file or a shape. */
async function openExample({ value, dataset: { rules = "", toggled, rate, script, selected } }) {
  const { drawing } = await readDrawing(value, new TextEncoder().encode(pageData.examples[value] ?? value));
  const variants = rules.split(" ").map((name) =>
    createVariant({ rules: name, toggled: toggled?.split(" ") ?? [], rate, script: pageData.examples[script] }));
  replaceDocument({ drawing, variants }, selected ? Number(selected) : null);
}

async function openLink() {
  const { document: linkedDocument } = await fetchMessage({ link: location.hash.slice(1) });
  replaceDocument(linkedDocument);
}

/** Opens the page's link or, if there is no valid one, the counterexample. */
export async function openInitialDocument() {
  if (location.hash.length <= 1 || !(await reportFailure(openLink()))) {
    const { notice } = store;
    store.isBusy = await reportFailure(openExample(getElement("examples").options[1]));
    store.notice ??= notice;
  }
  store.undoStack.shift(); // the empty document
  render();
}

export function initializeOpening() {
  const dialog = getElement("open-dialog");
  getElement("read-format").append(...pageData.formats.map((format) => new Option(format)));
  getElement("open").onclick = () => {
    showText(getElement("open-error"), null);
    dialog.showModal();
  };
  getElement("close-dialog").onclick = () => dialog.requestClose();
  dialog.oncancel = () => abortController?.abort();
  getElement("read-pasted").onclick = () => reportFailure(openText(getElement("pasted").value));
  getElement("file").onchange = async ({ target }) => {
    await reportFailure(openFile(target.files[0]));
    target.value = ""; // so that the same file can be chosen again, with other options
  };
  getElement("examples").onchange = ({ target }) => {
    reportFailure(openExample(target.selectedOptions[0]));
    target.value = "";
  };
  addEventListener("hashchange", () => location.hash.length > 1 && reportFailure(openLink()));
  addEventListener("paste", ({ target, clipboardData }) => {
    if (!target.closest?.("input, textarea")) {
      const [file] = clipboardData.files;
      reportFailure(file ? openFile(file) : openText(clipboardData.getData("text")));
    }
  });
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    if (file) {
      event.preventDefault();
      reportFailure(openFile(file));
    }
  });
}
