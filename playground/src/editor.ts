// The CodeMirror editor that holds the program's source.

import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { julia } from "@codemirror/legacy-modes/mode/julia";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";
import type { Mark } from "./protocol.ts";

// The colours are in the style sheet, which has a dark set too.
const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], class: "keyword" },
  { tag: tags.string, class: "string" },
  { tag: [tags.number, tags.atom, tags.standard(tags.variableName)], class: "literal" },
  { tag: tags.comment, class: "comment" },
]);

export class Editor {
  readonly #view: EditorView;

  constructor(parent: HTMLElement) {
    // Tab is left alone, so that the keyboard can leave the editor.
    const extensions = [
      basicSetup,
      // The page runs the program on these keys, so they must insert no line.
      Prec.highest(keymap.of(["Ctrl-Enter", "Meta-Enter"].map((key) => ({ key, run: () => true })))),
      StreamLanguage.define(julia),
      syntaxHighlighting(highlighting),
      indentUnit.of("    "),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
    ];
    this.#view = new EditorView({ parent, extensions });
  }

  get source(): string {
    return this.#view.state.doc.toString();
  }

  /** Undo brings back what this replaces. */
  set source(insert: string) {
    const { length } = this.#view.state.doc;
    this.#view.dispatch({ changes: { from: 0, to: length, insert }, selection: { anchor: 0 }, scrollIntoView: true });
    this.mark([]);
  }

  mark(marks: Mark[]) {
    const diagnostics = marks.map((mark) => ({ ...mark, severity: "error" as const }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }
}
