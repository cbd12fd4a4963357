// Opens files, pasted or dropped text, examples and links. The document changes only if the backend accepts them.
import { pageData } from "#data.js";
import { getElement, showText } from "#dom.js";
import { exampleParts } from "#losses.js";
import { chooseRules } from "#rules.js";
import { loadSession } from "#session.js";
import { addRenderer, editDocument, showNotice, store, updateDocument } from "#store.js";
import { createVariant, getExampleScript, resetLatticeRules } from "#variants.js";
import { runRequest } from "#workers.js";

const dialog = getElement("open-dialog");
const examples = getElement("examples");

let abortController;
let isExampleShown = () => false; // whether the document is the example that the list shows

/** Returns the one message that answers the request, which may be a promise. A later call cancels it, and it then never settles. */
function fetchMessage(request) {
  abortController?.abort();
  abortController = new AbortController();
  const { signal } = abortController;
  const messages = [];
  const run = async () => runRequest(await request, (message) => messages.push(message), signal);
  return new Promise((resolve, reject) => {
    run().then(() => signal.aborted || resolve(messages[0]), (error) => signal.aborted || reject(error));
  });
}

/** Sends the backend no more of a file than it accepts, with the whole size for its message. */
function readFile(file, options = {}) {
  const createRequest = (bytes) => ({ file: { name: file.name, size: file.size, content: bytes.toBase64(), ...options } });
  return fetchMessage(file.slice(0, pageData.maxFileBytes).bytes().then(createRequest));
}

function replaceDocument(fields, message = "", selectedVertex = null) {
  store.selectedVertex = selectedVertex;
  if (fields.isRunning) {
    store.tab = "run";
  }
  editDocument({ isRunning: store.tab === "run", ...fields }, { message, replacesDrawing: true });
}

function replaceDrawing(drawing, warning = "") {
  const { variants, drawing: { lattice } } = store.document;
  const rules = drawing.lattice === lattice ? { variants, message: "" } : resetLatticeRules(variants);
  replaceDocument({ drawing, variants: rules.variants }, `${warning} ${rules.message}`.trim());
}

/** The backend decides whether the file holds a link, rules or a graph. */
async function openFile(file) {
  const options = ["format", "lattice", "coords"].map((option) => [option, getElement(`read-${option}`).value]);
  const { document, variant, drawing, warning } = await readFile(file, dialog.open ? Object.fromEntries(options) : {});
  if (document) {
    replaceDocument(document, warning);
  } else if (variant) {
    const { rules, script = "", scriptName = "", table = "" } = variant;
    chooseRules(store.editedVariant, rules, rules === "script" ? { script, scriptName, parameters: {} } : { table });
  } else {
    replaceDrawing(drawing, warning);
  }
}

const openText = (text) => openFile(new File([text], "pasted text"));

/** Opens the first file of a clipboard or a drop, or else its text. */
function openTransfer(transfer) {
  const [file] = transfer.files;
  reportFailure(file ? openFile(file) : openText(transfer.getData("text")));
}

/** Reports a failure in the dialog if that is open, and otherwise in the notice. Returns whether opening succeeded. */
async function reportFailure(opening) {
  try {
    await opening;
    dialog.close();
    return true;
  } catch (error) {
    if (dialog.open) {
      showText(getElement("open-error"), error.message);
    } else {
      showNotice(`Not opened: ${error.message}`);
    }
    return false;
  }
}

/** Opens the example that an option of the list describes. Its value is an example file or a shape. */
async function openExample({ value, dataset: { rules = "", toggled, rate, script, selected } }) {
  const previous = store.document;
  isExampleShown = () => store.document === previous; // the list keeps its choice while that loads
  const { drawing } = await readFile(new File([pageData.examples[value] ?? value], value));
  const variants = rules.split(" ").map((name) =>
    createVariant({ rules: name, toggled: toggled?.split(" ") ?? [], rate, ...(script && getExampleScript(script)) }));
  [drawing, ...variants].forEach((part) => exampleParts.add(part));
  replaceDocument({ drawing, variants }, "", selected ? Number(selected) : null);
  isExampleShown = () => store.document.drawing === drawing && store.document.variants === variants;
}

async function openLink() {
  const { document, warning } = await fetchMessage({ link: location.hash.slice(1) });
  replaceDocument(document, warning);
}

/** Opens the first of these that exists: the document before a reload, a valid link, the tab's last document, an example. */
export async function openInitialDocument() {
  const session = loadSession();
  const hasLink = location.hash.length > 1;
  if (session) {
    Object.assign(store, { document: session.document, bounds: null, tab: session.document.isRunning ? "run" : "odds" });
  }
  const hasOpenedLink = hasLink && !session?.isCurrent && (await reportFailure(openLink()));
  if (!hasOpenedLink && session) {
    updateDocument({});
  } else if (!hasOpenedLink) {
    const { notice } = store;
    await openExample(examples.options[1]);
    store.notice = notice;
  }
  if (!session) {
    store.undoStack.shift(); // the empty document
    store.notice &&= { text: store.notice.text };
  }
}

/** The list stays on an example while that is unchanged, so that the arrow keys reach the next one. */
function renderExamples() {
  if (!isExampleShown()) {
    examples.selectedIndex = 0;
  }
  for (const item of examples.querySelectorAll("[data-neutral-label]")) {
    item.dataset.label ??= item.label;
    const label = store.document.hidesAnswers ? item.dataset.neutralLabel : item.dataset.label;
    item[item instanceof HTMLOptionElement ? "text" : "label"] = label;
  }
}

const isTextField = (target) => Boolean(target.closest?.("textarea, input:not([type=checkbox], [type=file], [readonly])"));

function listenToTransfers() {
  const isOpened = ({ target, dataTransfer }) => dataTransfer.types.includes("Files") || !isTextField(target);
  addEventListener("paste", ({ target, clipboardData }) => isTextField(target) || openTransfer(clipboardData));
  // Text that is dragged by accident within the page is not something to open.
  addEventListener("dragstart", (event) => isTextField(event.target) || event.preventDefault());
  addEventListener("dragover", (event) => isOpened(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (isOpened(event)) {
      event.preventDefault();
      openTransfer(event.dataTransfer);
    }
  });
}

export function initializeOpening() {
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
  examples.onchange = () => examples.value && reportFailure(openExample(examples.selectedOptions[0]));
  addEventListener("hashchange", () => location.hash.length > 1 && reportFailure(openLink()));
  listenToTransfers();
  addRenderer(renderExamples);
}
