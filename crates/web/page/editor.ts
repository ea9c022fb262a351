// The scene's text, beside the picture.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { byId, setText } from "./dom.js";
import type { Fault } from "./messages.js";

const NO_TEXT = "# This is a snapshot, which has no text.\n# Snapshot (K) saves it with what you build.\n";

const colors = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)" },
  { tag: tags.atom, color: "var(--accent)" },
  { tag: tags.number, color: "#8ecbff" },
  { tag: tags.string, color: "#a8dd6a" },
]);

const theme = EditorView.theme(
  {
    "&": { height: "100%", fontSize: "12px" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
    ".cm-gutters": { background: "var(--bar)", color: "#7c88a0", border: "none" },
    ".cm-lintRange-error": { backgroundColor: "#ff595e33" },
  },
  { dark: true },
);

/** The one stretch in which two texts differ. */
function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const most = Math.min(old.length, text.length);
  let head = 0;
  let tail = 0;
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}

export class Editor {
  #view: EditorView;
  #extensions: Extension;

  constructor(
    onTyping: () => void,
    /** Brings it into sight. */
    readonly reveal: () => void,
  ) {
    const listener = EditorView.updateListener.of(({ transactions }) => {
      if (transactions.some((change) => change.docChanged && !change.annotation(Transaction.remote))) onTyping();
    });
    this.#extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      StreamLanguage.define(toml),
      syntaxHighlighting(colors),
      theme,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Scene text" }),
      listener,
    ];
    this.#view = new EditorView({ parent: byId("editor") });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Replaces the text, and scrolls to what is new. A snapshot has none. Another scene starts with nothing to undo. */
  show(text: string | undefined, isAnother: boolean): void {
    const changes = difference(this.text, text ?? NO_TEXT);
    if (isAnother) {
      const extensions = [this.#extensions, EditorState.readOnly.of(text === undefined)];
      this.#view.setState(EditorState.create({ doc: text ?? NO_TEXT, extensions }));
    } else if (changes.insert !== "" || changes.to > changes.from) {
      const effects = EditorView.scrollIntoView(changes.from, { y: changes.from < 40 ? "end" : "center" });
      this.#view.dispatch({ changes, effects, annotations: Transaction.remote.of(true) });
    }
    this.mark(null);
  }

  /** Shows a mistake at its line, or that there is none. It goes there, unless someone is typing. */
  mark(fault: Fault | null): void {
    const { state } = this.#view;
    const message = fault?.message.split("\n")[0] ?? "";
    const { from, to, number } = state.doc.line(Math.min(fault?.line ?? 1, state.doc.lines));
    this.#view.dispatch(setDiagnostics(state, fault?.line ? [{ from, to, severity: "error", message }] : []));
    if (fault?.line && !this.#view.hasFocus) {
      this.#view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    }
    setText(byId("mistake"), fault?.line ? `Line ${number}: ${message}` : message);
  }
}
