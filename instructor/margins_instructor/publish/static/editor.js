// The code editor, which is prism-code-editor. Only a page that shows one loads it.

import { defaultKeymap, editHistory, editorCommands } from "../prism-code-editor/extensions/commands/index.js";
import { createEditor as createPrismEditor } from "../prism-code-editor/index.js";
import "../prism-code-editor/languages/python.js";
import "../prism-code-editor/prism/languages/python.js";

// Calls change(code) when something is typed, and submit() on Shift+Enter or Ctrl+Enter.
export function createEditor(parent, { code, label, change, submit }) {
  const options = { language: "python", value: code, tabSize: 4, lineNumbers: true, wordWrap: true };
  const editor = createPrismEditor(parent, options, editorCommands(defaultKeymap), editHistory());
  const { textarea } = editor;
  textarea.setAttribute("aria-label", `${label}. To leave the editor, press Escape and then Tab.`);
  let shown = code;
  editor.on("update", (value) => {
    if (value === shown) return;
    shown = value;
    change(value);
  });

  // These keys are heard first, and kept from the editor.
  let leaving = false;
  function onKey(event) {
    const submits = event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey);
    if (submits || (leaving && event.key === "Tab")) event.stopPropagation();
    if (submits) {
      event.preventDefault();
      submit();
    }
    if (event.key !== "Shift") leaving = event.key === "Escape";
  }
  parent.addEventListener("keydown", onKey, { capture: true });
  // Whoever arrives with Tab can go on with Tab, until they type or click.
  textarea.addEventListener("focus", () => (leaving = true));
  textarea.addEventListener("click", () => (leaving = false));

  return {
    show(value) {
      if (value === shown) return;
      shown = value;
      editor.setOptions({ value });
    },
  };
}
