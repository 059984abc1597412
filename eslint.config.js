import js from "@eslint/js";
import typescript from "typescript-eslint";

const nodeGlobals = [
  "Buffer",
  "console",
  "fetch",
  "performance",
  "process",
  "setTimeout",
  "URL",
  "URLSearchParams",
];

export default typescript.config(
  { ignores: ["build/"] },
  js.configs.recommended,
  {
    files: ["web/src/**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  {
    files: ["tests/**/*.js"],
    languageOptions: { globals: Object.fromEntries(nodeGlobals.map((name) => [name, "readonly"])) },
  },
);
