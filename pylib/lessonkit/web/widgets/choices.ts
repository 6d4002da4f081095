// The radio buttons or checkboxes of an exercise.

import { say } from "../page/settings.ts";
import type { Work } from "../progress/work.ts";
import { type Exercise, sentence } from "./exercise.ts";

export class Choices {
  readonly inputs: HTMLInputElement[];

  constructor(readonly exercise: Exercise) {
    this.inputs = exercise.parts(".lesson-choices input");
    for (const input of this.inputs) {
      input.onchange = () => {
        exercise.answered({ picked: this.picked });
        exercise.showVerdict();
      };
      input.onkeydown = (event) => void (event.key === "Enter" && exercise.check());
    }
  }

  get picked(): number[] {
    return this.inputs.filter((input) => input.checked).map((input) => +input.value);
  }

  show(saved: Work): void {
    for (const input of this.inputs) input.checked = saved.picked?.includes(+input.value) ?? false;
  }

  /** False, with a reminder, if nothing is picked. */
  require(): boolean {
    if (!this.picked.length) this.exercise.showVerdict(undefined, sentence(say("pick_first")));
    return this.picked.length > 0;
  }
}
