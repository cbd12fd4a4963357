// The builder prepends Go's wasm_exec.js. The first message is the compiled module, and each later one is a request.
let started;

async function startProgram(module) {
  const go = new Go();
  go.exit = (code) => postMessage(JSON.stringify({ crash: `exit status ${code}` }));
  go.run(await WebAssembly.instantiate(module, go.importObject));
}

onmessage = async ({ data }) => {
  if (data instanceof WebAssembly.Module) {
    started = startProgram(data);
    return;
  }
  try {
    await started;
    handleRequest(data, (message) => postMessage(message));
  } catch (error) {
    postMessage(JSON.stringify({ crash: error.message }));
  }
};
