// Fill in the blanks of a program.

import { say } from "../page/settings.ts";
import { filledIn } from "../progress/answers.ts";
import type * as work from "../progress/work.ts";
import type { Done } from "../python/protocol.ts";
import { sentence } from "../widgets/exercise.ts";
import { type Operation, Program } from "../widgets/program.ts";
import type { Page } from "../widgets/widget.ts";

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
    return filledIn(this.spec.around!, this.#blanks.map((blank) => blank.value));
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
