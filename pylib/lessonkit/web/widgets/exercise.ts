// What all kinds of exercise share: the verdict, hints, the solution and the explanation.

import { element, fromTree } from "../page/dom.ts";
import { typeset } from "../page/maths.ts";
import { say, settings } from "../page/settings.ts";
import {
  answerOf,
  answerText,
  isSolved,
  needsGrading,
  type Result,
  type Verdict,
  type Work,
} from "../progress/entry.ts";
import type { Done, Key, OutputEvent, Request, Tree } from "../python/protocol.ts";
import { type Page, Widget } from "./widget.ts";

/** Written by the kind's Python module. */
interface Secret {
  solution: string;
  key: Key;
  inputs: string[];
  seed: string;
  right: number[];
  says: string[];
  formulas?: Record<string, string>;
  /** The solution's code, if something needs this exercise. */
  program: string;
}

export interface Outcome {
  verdict: Verdict;
  feedback?: Tree;
}

/** Has Python grade something, in view of the learner or out of it. */
export type Ask = (request: Request, seconds?: number) => Promise<Done>;

/** Text in which `backticks` mark code. */
export const sentence = (text: string): Tree => [
  "p",
  {},
  ...text.split("`").map((part, number): Tree | string => number % 2 ? ["code", {}, part] : part),
];

export abstract class Exercise extends Widget {
  /** A tab with another language or version may save its result over ours. We then show ours, and do not save it again. */
  #ours?: { answer: string; result: Result };

  constructor(root: HTMLElement, page: Page) {
    super(root, page);
    this.on("check", () => this.check());
    this.on("hint", () => {
      this.save({ hints: (this.saved.hints ?? 0) + 1 });
      this.#reveal(".lesson-hint");
    });
    this.on("solution", () => {
      if (!this.saved.solutionShown) this.replace({ ...this.saved, solutionShown: true }, "solution");
      this.#reveal(".lesson-solution");
    });
    this.on("reset", () => this.reset());
  }

  abstract check(): void;

  /** The verdict on the answer in the controls. None if it is incomplete, or if Python gave none. */
  abstract grade(ask: Ask): Outcome | undefined | Promise<Outcome | undefined>;

  /** Put the saved answer into the controls. */
  abstract showAnswer(saved: Work): void;

  get secret(): Secret {
    return JSON.parse(atob(this.spec.secret!));
  }

  override needsEdited(): void {
    this.showUnusedEdits();
  }

  /** As much of the saved result as holds for today's exercise, in this language. */
  #validResult(saved: Work): Partial<Result> | undefined {
    const { result } = saved;
    if (!result) return undefined;
    const current = result.fingerprint === this.graded.fingerprint;
    if (current && result.lang === settings.lang) return result;
    if (result.verdict && this.#ours?.answer === answerText(saved)) return this.#ours.result;
    if (current) return { verdict: result.verdict };
    const firstFormat = !result.fingerprint && result.version === this.spec.version;
    return firstFormat && result.stamp === this.answerStamp
      ? { stamp: result.stamp, output: result.output }
      : undefined;
  }

  override restore(saved: Work): void {
    this.showAnswer(saved);
    if (!this.running) this.#showResult(saved);
  }

  #showResult(saved: Work): void {
    const written = saved.code !== undefined || saved.blanks !== undefined;
    this.notice("changed", written && saved.base !== this.spec.version ? "changed" : undefined);
    const result = this.#validResult(saved);
    // The build's output is that of the starting code, and has no place beside a verdict on other code.
    if (result?.output) this.output.replace(result.output);
    else if (written && saved.result) this.output.replace([]);
    else if (this.part(".lesson-output").dataset.origin === "live") this.output.showBuilt();
    this.showVerdict(result?.verdict, result?.feedback);
    this.#showHelp(saved);
    this.outputRestored(result?.output && result.stamp);
  }

  /** `stamp` is that of the answer behind the output. None for the build's output. */
  outputRestored(_stamp: string | undefined): void {}

  #showHelp(saved: Work): void {
    const hints = this.parts(".lesson-hint"), shown = saved.hints ?? 0;
    hints.forEach((hint, number) => hint.hidden = number >= shown);
    if (hints.length) this.button("hint")!.disabled = shown >= hints.length;
    if (!this.withholdsSolution) this.#showSolution(saved);
    const solved = isSolved(saved, this.graded) || this.root.dataset.verdict === "correct";
    for (const explanation of this.parts(".lesson-explanation")) explanation.hidden = !solved;
    this.root.toggleAttribute("data-solved", solved);
  }

  /** The author's choice. It also holds for a learner who was shown the solution before. */
  get withholdsSolution(): boolean {
    return !this.button("solution");
  }

  #showSolution(saved: Work): void {
    this.button("solution")!.hidden = !saved.tried;
    const solution = this.part(".lesson-solution");
    solution.hidden = !saved.solutionShown;
    solution.replaceChildren(solution.firstChild!, ...(saved.solutionShown ? this.solution() : []));
  }

  solution(): Node[] {
    return [...element("div", { innerHTML: this.secret.solution }).childNodes];
  }

  #reveal(notes: string): void {
    this.#showHelp(this.saved);
    this.parts(`${notes}:not([hidden])`).at(-1)?.focus(); // so that a screen reader reads it
  }

  /** Without a verdict, the feedback is a remark and no attempt. */
  showVerdict(verdict?: Verdict, feedback?: Tree): void {
    if (verdict) this.root.dataset.verdict = verdict;
    else delete this.root.dataset.verdict;
    const box = this.part(".lesson-feedback");
    box.dataset.tone = verdict ?? "";
    const heading = verdict ? [element("strong", { className: "lesson-verdict" }, say(verdict))] : [];
    box.replaceChildren(...heading, ...(feedback ? [fromTree(feedback)] : []));
    if (feedback) typeset(box, this.secret.formulas);
  }

  /** `wasSolved` is whether an earlier answer has solved today's exercise. */
  #record(outcome: Outcome | undefined, output: OutputEvent[] | undefined, wasSolved: boolean): Work {
    const result = this.result(this.answerStamp, { ...outcome, output }), correct = outcome?.verdict === "correct";
    this.#ours = { answer: answerText(this.saved), result };
    const solvedFor = correct || wasSolved ? this.graded.fingerprint : undefined;
    const solved = solvedFor ? true : undefined, solvedWith = solved && !correct ? this.saved.solvedWith : undefined;
    return { result, solved, solvedFor, solvedWith, ...correct && { base: this.spec.version } };
  }

  /** Record an attempt. */
  conclude(outcome: Outcome): void {
    const output = this.output.box.dataset.origin === "live" ? this.output.events : undefined;
    this.save({ tried: true, ...this.#record(outcome, output, isSolved(this.saved, this.graded)) });
    if (outcome.verdict === "correct") this.notice("changed");
    this.showVerdict(outcome.verdict, outcome.feedback);
    this.#showHelp(this.saved);
  }

  /** If the saved verdict is from another exercise, language or device, grade the saved answer out of view. */
  async gradeAgain(ask: (request: Request, seconds?: number) => Promise<[Done, OutputEvent[]]>): Promise<void> {
    const saved = this.saved, before = saved.result?.verdict;
    const due = needsGrading(saved, this.graded) || (before && saved.result!.lang !== settings.lang);
    if (!due || this.#ours?.answer === answerText(saved)) return;
    let output: OutputEvent[] | undefined, unanswered = false;
    const outcome = await this.grade(async (request, seconds) => {
      const [done, events] = await ask(request, seconds);
      [output, unanswered] = [events, done.status === "failed" || done.status === "stopped"];
      return done;
    });
    if (unanswered || this.running || JSON.stringify(this.saved) !== JSON.stringify(saved)) return;
    // The learner may have solved it and then tried something else. That is no reason to take the mark away.
    const wasSolved = (before !== "correct" || !outcome) && isSolved(saved, this.graded);
    const shown = before || outcome?.verdict === "correct" ? outcome : undefined;
    this.annotate({ ...this.upgrade(saved), ...this.#record(shown, output, wasSolved) });
    this.#showResult(this.saved);
  }

  /** The answer has changed, so the verdict no longer holds. What was wrong stays in view, to work from. */
  answered(answer: Work): void {
    const { saved } = this;
    if (this.root.dataset.verdict === "correct") this.showVerdict();
    delete this.root.dataset.verdict;
    const result = saved.result && { ...saved.result, verdict: undefined, feedback: undefined };
    const solvedWith = saved.solved ? saved.solvedWith ?? answerOf(saved) : undefined;
    this.save({ ...answer, base: saved.base ?? this.spec.version, result, solvedWith });
  }
}
