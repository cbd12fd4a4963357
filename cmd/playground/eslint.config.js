import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";

const markupProperties = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default defineConfig([
  js.configs.recommended,
  {
    rules: {
      curly: "error",
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Names and scripts come from links, and must stay text.
      "no-restricted-properties": ["error", ...markupProperties.map((property) => ({ property }))],
    },
  },
  { files: ["web/start.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["web/modules/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["web/worker.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.worker, Go: "readonly", handleRequest: "readonly" } },
  },
  // The tests also pass functions to the page.
  { files: ["test/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
]);
