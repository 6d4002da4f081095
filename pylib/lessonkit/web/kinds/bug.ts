// Find the bug. First the faulty line is picked. From then on it is a code exercise.

import { say } from "../page/settings.ts";
import { allAmong } from "../progress/answers.ts";
import type { Work } from "../progress/entry.ts";
import { Choices } from "../widgets/choices.ts";
import { type Ask, type Outcome, sentence } from "../widgets/exercise.ts";
import { Code } from "./code.ts";

export class Bug extends Code {
  #lines = new Choices(this);
  #picker = this.part(".lesson-picker");

  override showAnswer(saved: Work): void {
    super.showAnswer(saved);
    this.#lines.show(saved);
    this.#picker.hidden = saved.lineFound === true;
    this.bench.editor.box.hidden = !saved.lineFound;
  }

  override upgrade(saved: Work): Work {
    return this.#lines.upgrade(saved);
  }

  /** Picking the right line is no verdict yet. */
  #judgeLine(): Outcome | undefined {
    const wrong = !allAmong(this.#lines.picked, this.secret.right);
    return wrong ? { verdict: "wrong", feedback: sentence(say("wrong_line")) } : undefined;
  }

  override async grade(ask: Ask): Promise<Outcome | undefined> {
    return this.#picker.hidden ? await super.grade(ask) : this.#judgeLine();
  }

  override check(): void {
    if (this.#picker.hidden) return super.check();
    if (!this.#lines.require()) return;
    const [line] = this.#lines.picked;
    this.root.dataset.state = "done";
    const mistake = this.#judgeLine();
    if (mistake) return this.conclude(mistake);
    this.save({ lineFound: true });
    this.showAnswer(this.saved);
    this.showVerdict(undefined, sentence(say("right_line")));
    this.bench.editor.mark({ kind: "step", first: line, last: line });
    this.bench.editor.focus(line);
  }
}
