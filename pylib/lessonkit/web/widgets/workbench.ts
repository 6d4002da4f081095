// An editor with what belongs to it: completion, the line of an error, and the stepper.

import { Editor } from "../editor/editor.ts";
import { say } from "../page/settings.ts";
import { isIdle, Job } from "../python/client.ts";
import type { Done } from "../python/protocol.ts";
import { Stepper } from "./stepper.ts";
import type { Widget } from "./widget.ts";

const COMPLETION_SECONDS = 10;

export class Workbench {
  readonly editor: Editor;
  #stepper?: Stepper;

  constructor(readonly widget: Widget, run: () => void, edited: (code: string) => void) {
    const complete = async (beforeCursor: string) => {
      if (!isIdle()) return undefined;
      const request = { op: "complete", cell: widget.cell, needs: widget.needs, before_cursor: beforeCursor } as const;
      return (await new Job(request, {}, COMPLETION_SECONDS).done).options;
    };
    this.editor = new Editor(widget.part(".lesson-editor"), widget.spec.code, {
      label: say("editor"),
      run,
      edited: (code) => {
        this.clear();
        edited(code);
      },
      complete: widget.spec.language === "javascript" ? undefined : complete,
    }, widget.page.left);
  }

  clear(): void {
    this.#stepper?.close();
    this.#stepper = undefined;
    this.editor.mark();
  }

  /** `code` is what was run. The learner may have typed on since. */
  show(done: Done, code: string): void {
    if (code !== this.editor.code) return;
    const line = done.error?.lines[this.widget.id];
    if (done.recording) this.#stepper = new Stepper(this.widget, this.editor, done.recording);
    else if (line) this.editor.mark({ kind: "error", first: line, last: line });
  }
}
