import { element } from "../page/dom.ts";
import { say } from "../page/settings.ts";
import { allAmong } from "../progress/answers.ts";
import type { Tree } from "../python/protocol.ts";
import { type Outcome, sentence } from "../widgets/exercise.ts";
import { Picking } from "../widgets/picking.ts";

export class Quiz extends Picking {
  judge(picked: number[]): Outcome {
    const { right } = this.secret;
    if (!allAmong(picked, right)) return { verdict: "wrong" };
    if (!allAmong(right, picked)) return { verdict: "wrong", feedback: sentence(say("some_missing")) };
    return { verdict: "correct" };
  }

  /** It runs no code. */
  override needsEdited(): void {}

  override showVerdict(verdict?: "correct" | "wrong", feedback?: Tree): void {
    super.showVerdict(verdict, feedback);
    const replies = this.parts(".lesson-reply"), picked = verdict ? this.choices.picked : [];
    for (const number of picked.filter((number) => replies[number].hasChildNodes())) {
      const repliedTo = picked.length > 1 ? [this.#option(number, "lesson-replied")] : [];
      this.part(".lesson-feedback").append(...repliedTo, ...replies[number].cloneNode(true).childNodes);
    }
  }

  #option(number: number, className = ""): HTMLElement {
    const option = this.parts(".lesson-choices .lesson-option")[number];
    return element("div", { className }, ...option.cloneNode(true).childNodes);
  }

  override solution(): Node[] {
    return this.secret.right.map((number) => this.#option(number));
  }
}
