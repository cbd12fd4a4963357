// Starts the page, or says what the browser lacks. It uses old syntax, so that an old browser reaches the message.
(function () {
  const features = [
    "WebAssembly.compileStreaming", "Worker", "DecompressionStream", "HTMLScriptElement.supports", "Object.groupBy",
    "Promise.withResolvers", "Uint8Array.fromBase64", "Blob.prototype.bytes", "Set.prototype.symmetricDifference",
    "HTMLElement.prototype.showPopover", "HTMLDialogElement.prototype.requestClose",
  ];

  function isMissing(feature) {
    return !feature.split(".").reduce((object, property) => object && object[property], window);
  }

  function showMessage(cause) {
    const message = document.createElement("p");
    message.className = "problem";
    message.setAttribute("role", "alert");
    message.textContent = `This page cannot run in this browser: ${cause}. Please use a current Chrome, Edge, Firefox or Safari.`;
    document.body.textContent = "";
    document.body.appendChild(message);
  }

  const missingFeatures = features.filter(isMissing);
  if (missingFeatures.length > 0) {
    showMessage(`it lacks ${missingFeatures.join(", ")}`);
  } else {
    import("#main.js").catch((error) => showMessage(error.message));
  }
})();
