// Paths are from the repository's root, where `.ci/page` runs ESLint.

import js from "@eslint/js";
import globals from "globals";

const PARSES_HTML = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["src/*/page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error", ...PARSES_HTML.map((property) => ({ property, message: "A user's text must stay text." }))],
    },
  },
  // Functions given to `evaluate` run in the browser.
  { files: ["tests/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
