// Controls wired to a Python function, which is called again on every change.

import { savesData, say } from "../page/settings.ts";
import * as shelf from "../progress/shelf.ts";
import { Job } from "../python/client.ts";
import type { CallRequest, Done, Drawing } from "../python/protocol.ts";
import { type Page, Widget } from "../widgets/widget.ts";

const PREPARE_SECONDS = 20;

export class Form extends Widget {
  #fields = this.parts<HTMLInputElement>(".lesson-fields [name]");
  #pending: { action?: string }[] = [];
  #calling = false;
  #seen = false;
  #updateIsDue = false;

  constructor(root: HTMLElement, page: Page) {
    super(root, page);
    for (const field of this.#fields) {
      field.oninput = () => {
        if (field.type === "range") field.nextElementSibling!.textContent = field.value;
        this.update();
      };
    }
    this.part(".lesson-reading").translate = false;
    this.part(".lesson-reading").ariaLabel = say("reading");
    this.#prepareWhenSeen();
  }

  /** A first, unseen call loads the widget's nets and data, so that the learner's first one is quick. */
  #prepareWhenSeen(): void {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      this.#seen = true;
      if (this.#updateIsDue) this.update();
      else this.filesChanged();
      if (savesData) return;
      const request = { op: "prepare", cell: this.cell, needs: this.needs, learner: true } as const;
      const job = new Job({ ...this.notebookFields, ...request }, {}, PREPARE_SECONDS);
      this.page.left.addEventListener("abort", () => job.abandon());
      job.done.then((done) => this.#used(done));
    });
    observer.observe(this.root);
    this.page.left.addEventListener("abort", () => observer.disconnect());
  }

  /** Python is not asked about what nobody is looking at. */
  updateWhenSeen(): void {
    if (this.#seen) this.update();
    else this.#updateIsDue = true;
  }

  /** A prepared function has read its files in an earlier call, so they add up. */
  #used({ files }: Done): void {
    this.shown = { ...this.shown, files: { ...this.shown.files, ...files } };
  }

  /** A reading follows the files that it was made with. */
  override async filesChanged(): Promise<void> {
    const { files = {} } = this.shown;
    if (!this.#seen || this.#calling || !Object.keys(files).length || await shelf.stillHolds(files)) return;
    if (!this.empty) this.update();
  }

  #request(): CallRequest {
    const values = this.#fields.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]);
    return { op: "call", cell: this.cell, needs: this.needs, learner: true, values: Object.fromEntries(values) };
  }

  /** True of a pad with nothing to read. */
  get empty(): boolean {
    return false;
  }

  /** What a pad adds to the request. */
  drawing(): Drawing {
    return {};
  }

  /** `outdated` means that the learner has changed something since this call began. */
  called(_done: Done, _outdated: boolean): void {}

  override get answerStamp(): string {
    return this.stamp(undefined);
  }

  override needsEdited(): void {
    this.showWhoseAnswers();
    this.showStaleness();
  }

  showReading(reading: string): void {
    this.root.dataset.reading = reading;
    this.part(".lesson-reading").textContent = reading;
  }

  /** Changes that arrive during a call are answered together after it. Each press of an action counts. */
  async update(action?: string): Promise<void> {
    if (action || !this.#pending.length) this.#pending.push(action ? { action } : {});
    if (this.#calling) return;
    this.#calling = true;
    for (let extra; (extra = this.#pending.shift());) {
      this.shown = { ...this.shown, stamp: this.answerStamp };
      if (this.empty) continue;
      const request = { ...this.#request(), ...this.drawing(), ...extra };
      const done = await this.perform(request, () => this.update(), { atOnce: true });
      this.#used(done);
      if (done.status === "shelf_changed") this.#pending.push({});
      if (done.status === "stopped" || done.status === "failed") this.#pending = [];
      this.called(done, this.#pending.some((next) => !next.action));
      if (this.empty) this.showNothing();
      else this.showReading(done.reading ?? "");
    }
    this.#calling = false;
  }

  showNothing(): void {
    this.showReading("");
    this.output.replace([]);
    this.showStaleness();
    if (!this.running) this.status("");
  }
}
