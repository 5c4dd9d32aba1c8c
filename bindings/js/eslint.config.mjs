// For every script in the repository: `npm run lint` runs ESLint from the root.

import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  // Tiled's tilesets end in .tsx.
  globalIgnores(["**/target/", "**/dist/", "**/build/", "bindings/js/src/wasm/", "**/*.tsx"]),
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ["**/*.ts", "**/*.mts"], extends: [typescript.configs.strict] },
  {
    files: ["bindings/js/**/*.ts"],
    ignores: ["bindings/js/test/fixtures/**"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
);
