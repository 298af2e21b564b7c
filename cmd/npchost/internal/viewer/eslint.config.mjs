// It imports nothing, so that it needs no node_modules beside it. tsc finds unknown names.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment", "srcdoc"];

const errors = [
  "array-callback-return", "consistent-return", "eqeqeq", "no-cond-assign", "no-console", "no-constant-condition",
  "no-dupe-else-if", "no-duplicate-case", "no-duplicate-imports", "no-empty", "no-eval", "no-fallthrough",
  "no-implied-eval", "no-new-func", "no-self-compare", "no-shadow", "no-unreachable", "no-unused-vars",
  "no-useless-assignment", "no-var", "object-shorthand", "prefer-const",
];

export default [
  {
    files: ["**/page/*.js"],
    languageOptions: { ecmaVersion: 2022, sourceType: "module" },
    rules: {
      ...Object.fromEntries(errors.map((rule) => [rule, "error"])),
      "max-lines": ["error", 350],
      "max-lines-per-function": ["error", 60],
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Text from scenes and plugins must stay text: use textContent." })),
        { object: "document", property: "write" },
      ],
    },
  },
];
