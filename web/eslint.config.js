import tseslint from "typescript-eslint";

export default tseslint.config(
  tseslint.configs.recommended,
  {
    files: ["src/**"],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { "@typescript-eslint/no-floating-promises": "error" },
  },
  {
    rules: {
      eqeqeq: "error",
      // File names and tool output come from anywhere, so nothing on the page may be parsed as HTML.
      "no-restricted-syntax": [
        "error",
        {
          selector: ":matches(Identifier, JSXIdentifier)[name=/InnerHTML|innerHTML|outerHTML|insertAdjacentHTML/]",
          message: "Show text as text.",
        },
      ],
    },
  },
);
