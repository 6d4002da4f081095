// What the exercises whose answer is a program share. Each is graded on the author's version of what it needs.

import { hasAnswer, isSolved, type Work } from "../progress/entry.ts";
import type { Done } from "../python/protocol.ts";
import { type Ask, Exercise, type Outcome } from "./exercise.ts";
import { inCode, inEitherLanguage } from "./phrases.ts";
import type { Page } from "./widget.ts";
import { isCutShort } from "./workbench.ts";

export type Operation = "check" | "run" | "trace";

export abstract class Program extends Exercise {
  constructor(root: HTMLElement, page: Page) {
    super(root, page);
    this.on("run", () => this.run("run"));
  }

  override get usesEdits(): boolean {
    return false;
  }

  override get authorsCode(): string {
    return this.secret.program;
  }

  get solved(): boolean {
    return isSolved(this.saved, this.graded);
  }

  /** On a notebook page, a solution that is withheld never stands in: the cells below would show its results. */
  get #alwaysPassesOn(): boolean {
    return this.withholdsSolution && !!this.page.settings.notebook;
  }

  get #missingNames(): string[] {
    const words: string[] = this.code.replace(/#.*/g, "").match(/[\p{L}\p{N}_]+/gu) ?? [];
    return this.spec.provides?.filter((name) => !words.includes(name)) ?? [];
  }

  override get passesAnswerOn(): boolean {
    return this.#alwaysPassesOn || (this.solved && !this.#missingNames.length);
  }

  override get editedForOthers(): boolean {
    return this.#alwaysPassesOn ? hasAnswer(this.saved) : super.editedForOthers;
  }

  override needsEdited(): void {
    super.needsEdited();
    const missing = this.spec.provides && this.solved ? this.#missingNames : [];
    const key = this.#alwaysPassesOn ? "names_missing" : "names_missing_solution_runs";
    this.notice("names", missing.length ? key : undefined, { names: missing.join(", ") });
  }

  override get codeForOthers(): string {
    return this.passesAnswerOn ? this.code : this.authorsCode;
  }

  override restore(saved: Work): void {
    super.restore(saved);
    this.tellOthers();
  }

  override annotate(change: Work): void {
    super.annotate(change);
    this.tellOthers();
  }

  check(): void {
    this.run("check");
  }

  override get answerStamp(): string {
    return this.stamp(this.code);
  }

  override outputRestored(stamp: string | undefined): void {
    this.shown = { stamp: stamp ?? this.stamp(this.spec.code) };
    this.showStaleness();
  }

  override answered(answer: Work): void {
    super.answered(answer);
    this.showStaleness();
  }

  async grade(ask: Ask): Promise<Outcome | undefined> {
    const { id, code, needs } = this, { key, inputs, seed } = this.secret;
    const check = (code: string) =>
      ask({ ...this.notebookFields, op: "check", cell: { id, code }, needs, inputs, seed, key }, this.spec.seconds);
    const { status, verdict = "wrong", feedback } = await inEitherLanguage(
      code,
      inCode(code, this.page.settings.phrases),
      check,
    );
    return status === "stopped" || status === "failed" ? undefined : { verdict, feedback };
  }

  async run(op: Operation): Promise<Done | undefined> {
    if (this.running && !await this.makeWay()) return;
    const { cell, needs, answerStamp: stamp } = this;
    this.showVerdict();
    let done!: Done, outcome;
    const ask: Ask = async (request, seconds) => done = await this.perform(request, () => this.run(op), { seconds });
    if (op === "check") outcome = await this.grade(ask);
    else await ask({ op, cell, needs, learner: true });
    if (outcome && cell.code === this.code) this.conclude(outcome);
    else if (op !== "trace" || !isCutShort(done)) {
      this.save({ result: this.result(stamp, { output: done.recording?.events ?? this.output.events }) });
    }
    this.shown = { stamp, files: done.files };
    this.showStaleness();
    return done;
  }
}
