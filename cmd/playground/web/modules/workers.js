// Runs requests in Web Workers. A worker cannot be interrupted, so a cancelled request ends with its worker.
import { pageData } from "#data.js";

const gracePeriodMs = 150; // a cancelled request that ends within it keeps its worker
const timeoutSeconds = 60;

const workerUrl = URL.createObjectURL(new Blob([pageData.worker], { type: "text/javascript" }));
const compiledModule = compileModule();
const idleWorkers = [];

async function compileModule() {
  const compressed = Uint8Array.fromBase64(document.getElementById("program").textContent);
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(stream, { headers: { "Content-Type": "application/wasm" } }));
}

async function startWorker() {
  const worker = new Worker(workerUrl);
  worker.postMessage(await compiledModule);
  return worker;
}

/** Starts a second worker, so that an edit need not wait for one while a solve is cancelled. */
export function startSpareWorker() {
  if (idleWorkers.length < 2) {
    idleWorkers.unshift(startWorker());
  }
}

/** The command solves an election from its start, so it is no help within a run. */
function addCommandHint(cause, { document }) {
  const isWithinRun = document?.isRunning && document.run.length > 0;
  return isWithinRun ? cause : `${cause}; the command tggsolve has higher limits`;
}

function describeCrash(detail, request) {
  if (/call stack|recursion/i.test(detail)) {
    return "the script recurses too deeply for the browser";
  }
  return addCommandHint(`the solver has stopped, probably for lack of memory (${detail})`, request);
}

/** Passes each message of backend.Handle to onMessage, until signal is aborted. Rejects with the request's error. */
export async function runRequest(request, onMessage, signal) {
  const worker = await (idleWorkers.pop() ?? startWorker());
  if (signal.aborted) {
    idleWorkers.push(worker);
    return;
  }
  const { promise, resolve, reject } = Promise.withResolvers();
  const terminate = (error) => {
    worker.terminate();
    startSpareWorker();
    reject(error);
  };
  const timeoutMessage = addCommandHint(`the time exceeds this page's limit of ${timeoutSeconds} s`, request);
  const timers = [setTimeout(terminate, 1000 * timeoutSeconds, new Error(timeoutMessage))];
  const onAbort = () => timers.push(setTimeout(terminate, gracePeriodMs, signal.reason));
  signal.addEventListener("abort", onAbort);
  let errorMessage;
  const reportCrash = (detail) => terminate(new Error(describeCrash(detail, request)));
  worker.onerror = (event) => reportCrash(event.message);
  worker.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.crash) {
      reportCrash(message.crash);
    } else if (message.isDone) {
      idleWorkers.push(worker);
      resolve();
    } else if (message.error) {
      errorMessage = message.error;
    } else if (!signal.aborted) {
      onMessage(message);
    }
  };
  worker.postMessage(JSON.stringify(request));
  try {
    await promise;
  } finally {
    timers.forEach(clearTimeout);
    signal.removeEventListener("abort", onAbort);
  }
  if (errorMessage) {
    throw new Error(errorMessage);
  }
}
