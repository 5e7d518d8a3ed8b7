import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc knows the browser's globals, and reports these.
      "no-undef": "off",
      eqeqeq: "error",
      "max-len": ["error", 100],
      "max-lines-per-function": ["error", 50],
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text: use textContent or append.",
        })),
      ],
    },
  },
];
