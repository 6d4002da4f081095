// CodeMirror, in a chunk of its own that only pages with editors load.

import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
  undo,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { EditorOptions, Mark } from "./editor.ts";

export { pythonLanguage };

// Pygments' class names, so that code keeps its colours when the editor takes the listing's place.
const colours = tagHighlighter([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: [tags.string, tags.special(tags.string)], class: "s" },
  { tag: tags.comment, class: "c1" },
  { tag: tags.number, class: "mi" },
  { tag: [tags.operator, tags.operatorKeyword], class: "o" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)], class: "nf" },
]);

const setMark = StateEffect.define<Mark | undefined>();

function marked(state: EditorState, mark: Mark | undefined) {
  const lines = [];
  for (let number = mark?.first ?? 1; mark && number <= Math.min(mark.last, state.doc.lines); number++) {
    lines.push(Decoration.line({ class: `lesson-${mark.kind}-line` }).range(state.doc.line(number).from));
  }
  return Decoration.set(lines);
}

const marks = StateField.define({
  create: () => Decoration.none,
  update(shown, change) {
    const effect = change.effects.find((effect) => effect.is(setMark));
    return effect ? marked(change.state, effect.value) : change.docChanged ? Decoration.none : shown;
  },
  provide: (field) => EditorView.decorations.from(field),
});

function completions(complete: NonNullable<EditorOptions["complete"]>) {
  const source = async (context: CompletionContext) => {
    const typed = context.matchBefore(/[\w.]*/)!;
    const inText = /String|Comment/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
    if (inText || /^\d|\.\./.test(typed.text) || (typed.text.length < 2 && !context.explicit)) return null;
    const options = await complete(typed.text);
    return options ? { from: typed.from + typed.text.lastIndexOf(".") + 1, options } : null;
  };
  // Nothing is selected at first, so that Enter stays a new line.
  return autocompletion({ override: [source], selectOnOpen: false, icons: false });
}

/** Tab indents only where indenting makes sense and after the learner has begun to edit. Otherwise it moves on. */
function tabKey() {
  let editing = false;
  const indents = ({ state }: EditorView) => {
    const { from, empty } = state.selection.main;
    return editing && (!empty || /^\s*$/.test(state.sliceDoc(state.doc.lineAt(from).from, from)));
  };
  return [
    EditorView.domEventObservers({
      blur: () => void (editing = false),
      mouseup: () => void (editing = true),
      keydown: ({ key }) => void (editing = key !== "Escape" && (editing || !["Tab", "Shift"].includes(key))),
    }),
    keymap.of([{
      key: "Tab",
      run: (view) => acceptCompletion(view) || (indents(view) && indentMore(view)),
      shift: (view) =>
        indents(view) && /^\s/.test(view.state.doc.lineAt(view.state.selection.main.from).text) && indentLess(view),
    }]),
  ];
}

export class CodeMirror {
  #view: EditorView;

  constructor(parent: HTMLElement, code: string, options: EditorOptions, changed: (code: string) => void) {
    this.#view = new EditorView({
      doc: code,
      parent,
      extensions: [
        keymap.of([{ key: "Mod-Enter", run: () => (options.run(), true) }, {
          key: "Ctrl-Enter",
          run: () => (options.run(), true),
        }]),
        tabKey(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        options.complete ? [pythonLanguage, completions(options.complete)] : [],
        syntaxHighlighting(colours),
        history(),
        lineNumbers(),
        bracketMatching(),
        indentOnInput(),
        indentUnit.of("    "),
        highlightSpecialChars({ addSpecialChars: /[\u00a0\u2000-\u200a\u202f\u3000]/ }),
        marks,
        EditorView.contentAttributes.of({ "aria-label": options.label, tabindex: "0" }),
        EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
      ],
    });
  }

  /** As one step of the history, so that undo brings the old code back. */
  replace(code: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert: code };
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  undo(): void {
    undo(this.#view);
  }

  mark(mark: Mark | undefined): void {
    this.#view.dispatch({ effects: setMark.of(mark) });
  }

  focus(line: number): void {
    const { doc } = this.#view.state;
    this.#view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).to } });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }
}
