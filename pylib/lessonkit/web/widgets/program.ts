// The exercises whose answer is a program: fill, bug and code. Each is graded on the author's version of what it needs.

import { say } from "../page/settings.ts";
import * as work from "../progress/work.ts";
import type { Done } from "../python/protocol.ts";
import { Choices } from "./choices.ts";
import { Exercise, sentence } from "./exercise.ts";
import type { Page } from "./widget.ts";
import { Workbench } from "./workbench.ts";

type Operation = "check" | "run" | "trace";

abstract class Program extends Exercise {
  /** Of the output on screen. */
  #shown?: string;

  constructor(root: HTMLElement, page: Page) {
    super(root, page);
    this.on("run", () => this.run("run"));
  }

  override get needs() {
    return this.authorsNeeds;
  }

  check(): void {
    this.run("check");
  }

  override restore(saved: work.Work): void {
    super.restore(saved);
    this.#shown = saved.result?.output ? saved.result.stamp : this.stamp(this.spec.code);
    if (saved.at) this.showStaleness(this.#shown, this.stamp(this.code));
  }

  override answered(answer: work.Work): void {
    super.answered(answer);
    this.showStaleness(this.#shown ?? "", this.stamp(this.code));
  }

  async run(op: Operation): Promise<Done | undefined> {
    if (this.running) return;
    const { cell, needs } = this, { key, inputs } = this.secret, checking = op === "check";
    this.showVerdict();
    const request = checking ? { op, cell, needs, inputs, ...key } : { op, cell, needs, learner: true };
    const done = await this.perform(request, () => this.run(op), checking ? { seconds: this.spec.seconds } : {});
    const stamp = this.#shown = this.stamp(cell.code);
    if (checking && cell.code === this.code && !["stopped", "failed"].includes(done.status)) {
      this.conclude(done.verdict ?? "wrong", done.feedback, stamp);
    } else {
      this.save({
        result: { version: this.spec.version, stamp, output: done.recording?.events ?? this.output.events },
      });
    }
    this.showStaleness(stamp, this.stamp(this.code));
    return done;
  }
}

export class Fill extends Program {
  #blanks = this.parts<HTMLInputElement>(".lesson-blank");

  constructor(root: HTMLElement, page: Page) {
    super(root, page);
    for (const blank of this.#blanks) {
      blank.oninput = () => {
        this.#fit();
        this.answered({ blanks: this.#blanks.map((blank) => blank.value) });
      };
      blank.onkeydown = (event) => void (event.key === "Enter" && this.check());
    }
  }

  override get code(): string {
    return this.spec.around!.map((text, number) => text + (this.#blanks[number]?.value.trim() ?? "")).join("");
  }

  #fit(): void {
    for (const blank of this.#blanks) {
      blank.style.setProperty("--length", `${blank.value.length}`);
      blank.ariaInvalid = null;
    }
  }

  showAnswer(saved: work.Work): void {
    this.#blanks.forEach((blank, number) => blank.value = saved.blanks?.[number] ?? "");
    this.#fit();
  }

  override async run(op: Operation): Promise<Done | undefined> {
    const empty = this.#blanks.find((blank) => !blank.value.trim());
    if (!empty) return await super.run(op);
    empty.ariaInvalid = "true";
    empty.focus();
    this.showVerdict(undefined, sentence(say("fill_in")));
  }
}

export class Code extends Program {
  readonly bench = new Workbench(this, () => this.check(), (code) => {
    this.answered({ code: code === this.spec.code ? undefined : code });
  });

  constructor(root: HTMLElement, page: Page) {
    super(root, page);
    this.on("step", () => this.run("trace"));
  }

  override get code(): string {
    return this.bench.editor.code;
  }

  showAnswer(saved: work.Work): void {
    this.bench.clear();
    this.bench.editor.show(saved.code ?? this.spec.code);
  }

  override async run(op: Operation): Promise<Done | undefined> {
    if (this.running) return;
    const { code } = this;
    this.bench.clear();
    const done = await super.run(op);
    if (done) this.bench.show(done, code);
    return done;
  }
}

/** First the faulty line is picked. From then on it is a code exercise. */
export class Bug extends Code {
  #lines = new Choices(this);
  #picker = this.part(".lesson-picker");

  override showAnswer(saved: work.Work): void {
    super.showAnswer(saved);
    this.#lines.show(saved);
    this.#picker.hidden = saved.lineFound === true;
    this.bench.editor.box.hidden = !saved.lineFound;
  }

  override check(): void {
    if (this.#picker.hidden) return super.check();
    if (!this.#lines.require()) return;
    const [line] = this.#lines.picked;
    this.root.dataset.state = "done";
    if (!this.secret.right.includes(line)) {
      return this.conclude("wrong", sentence(say("wrong_line")), this.stamp(this.code));
    }
    this.save({ lineFound: true });
    this.showAnswer(work.load(this.key));
    this.showVerdict(undefined, sentence(say("right_line")));
    this.bench.editor.mark({ kind: "step", first: line, last: line });
    this.bench.editor.focus(line);
  }
}
