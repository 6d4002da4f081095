// What every cell, exercise and widget shares: its settings, its buttons, and the course of a run.

import { digest } from "../page/digest.ts";
import { button, element } from "../page/dom.ts";
import { Output } from "../page/output.ts";
import { pause } from "../page/pause.ts";
import { type CellFacts, megabytes, say, type Settings, settings } from "../page/settings.ts";
import {
  type Graded,
  hasAnswer,
  keyOf,
  type Origin,
  type Result,
  type UndoStep,
  type Work,
} from "../progress/entry.ts";
import * as shelf from "../progress/shelf.ts";
import { offersUndo, replaced, undone } from "../progress/undo.ts";
import * as work from "../progress/work.ts";
import { Job, type Progress, stopRunningJob } from "../python/client.ts";
import type { Cell, Done, OutputEvent, Request } from "../python/protocol.ts";
import { asNeed, type Need, tellDependents } from "./dependents.ts";
import { ask } from "./question.ts";

/** Written by the kind's Python module. */
export interface Spec {
  /** The cells that run first. On a notebook page, how many of its cells do. */
  needs: string[] | number;
  /** On a notebook page: the exercises above that its variables come from. */
  uses?: string[];
  /** On a notebook page: the names that only this exercise's answer sets, and that the cells below use. */
  provides?: string[];
  raises?: boolean;
  /** On a notebook page: the author's answers to its own input(). */
  answers?: string[];
  version: string;
  code: string;
  language?: string;
  slow?: boolean;
  seconds?: number;
  secret?: string;
  around?: string[];
  width?: number;
  height?: number;
  ink?: number[] | null;
  files?: string[];
}

export interface Page {
  widgets: Map<string, Widget>;
  settings: Settings;
  left: AbortSignal;
}

const STATES: Partial<Record<Done["status"], string>> = {
  ok: "done",
  stopped: "stopped",
  timeout: "stopped",
  shelf_changed: "stopped",
};
const LOOP_HINT_MS = 4_000;
const DOUBLE_CLICK_MS = 1_000;

export const neededIds = ({ needs }: Spec, { notebook }: Settings) =>
  typeof needs === "number" ? notebook!.cells.slice(0, needs) : needs;

export abstract class Widget {
  readonly id: string;
  readonly key: string;
  readonly spec: Spec;
  readonly facts: CellFacts;
  readonly neededIds: string[];
  /** What its input() was last answered with. The cells below it on a notebook page do not ask again. */
  #answers: string[];
  #output?: Output;
  #stop?: () => void;
  #job?: Job;
  #undo?: HTMLButtonElement;
  #started = { at: 0, stamp: "" };
  #loopHint?: ReturnType<typeof setTimeout>;
  #stopOther?: HTMLButtonElement;
  #clicks = 0;
  #neededWidgets?: Widget[];
  /** What the output on screen was made from. */
  shown: Pick<Result, "stamp" | "files">;

  constructor(readonly root: HTMLElement, readonly page: Page) {
    this.id = root.dataset.lesson!;
    this.key = keyOf(page.settings.lesson, this.id);
    this.facts = page.settings.cells[this.id] ?? { fingerprint: "" };
    this.shown = this.#built;
    this.spec = JSON.parse(root.dataset.spec!);
    this.neededIds = neededIds(this.spec, page.settings);
    this.#answers = this.spec.answers ?? [];
    // Material's one-key shortcuts listen on the window.
    root.addEventListener("keydown", (event) => event.stopPropagation());
    this.on("stop", () => this.stop());
    page.left.addEventListener("abort", () => this.#job?.abandon());
  }

  /** Show the saved work. Called once all widgets exist, and whenever another tab changes it. */
  restore(_saved: Work): void {}

  /** What an entry of an earlier format lacks, and the page can tell. */
  upgrade(_saved: Work): Work {
    return {};
  }

  /** A cell that this one needs has been edited. */
  needsEdited(): void {}

  /** The code as the learner has it now. */
  get code(): string {
    return this.spec.code;
  }

  get cell(): Cell {
    return { id: this.id, code: this.code };
  }

  /** What the build ran: the author's cell, or an exercise's solution. */
  get authorsCode(): string {
    return this.spec.code;
  }

  /** What those who need this one run. */
  get codeForOthers(): string {
    return this.code;
  }

  /** Whether that is not what it was at first. */
  get editedForOthers(): boolean {
    return this.codeForOthers !== this.authorsCode;
  }

  /** Whether that is the learner's answer. Only an exercise is one or the other. */
  get passesAnswerOn(): boolean | undefined {
    return undefined;
  }

  get title(): string {
    return this.root.querySelector(".lesson-heading .lesson-title")?.textContent?.trim() ?? this.id;
  }

  get #needed(): Widget[] {
    return this.#neededWidgets ??= this.neededIds.map((id) => this.page.widgets.get(id)!);
  }

  /** False for what runs on the author's cells, whatever the learner has made of them. */
  get usesEdits(): boolean {
    return true;
  }

  get needs(): Cell[] {
    return !this.usesEdits ? this.authorsNeeds : this.#needed.map((need) => asNeed(need).cell);
  }

  get authorsNeeds(): Cell[] {
    return this.#needed.map(({ id, authorsCode, spec }) => ({ id, code: authorsCode, raises: spec.raises }));
  }

  /** What each request carries on a notebook page. With one seed, a cell meets the very numbers that are shown above it. */
  get notebookFields(): { notebook?: boolean; seed?: string; inputs?: string[] } {
    const { notebook } = this.page.settings;
    return notebook
      ? { notebook: true, seed: notebook.seed, inputs: this.#needed.flatMap((need) => need.#answers) }
      : {};
  }

  get saved(): Work {
    return work.load(this.key);
  }

  get graded(): Graded {
    return { version: this.spec.version, fingerprint: this.facts.fingerprint };
  }

  /** Identifies what the learner has put into a run. */
  get answerStamp(): string {
    return "";
  }

  /** The build ran the author's code, with an empty shelf. */
  get #built() {
    return { stamp: "/", files: Object.fromEntries(this.facts.reads?.map((name) => [name, 0]) ?? []) };
  }

  get #origin(): Origin {
    const { cells, title, outline } = this.page.settings, ids = outline.ids, place = ids.indexOf(this.id);
    return {
      title: `${title}: ${this.title}`,
      kind: this.root.dataset.kind!,
      version: this.spec.version,
      outline: outline.digest,
      neighbours: [ids[place - 1] ?? "", ids[place + 1] ?? ""],
      namesakes: cells[this.id].namesakes ?? [],
    };
  }

  get output(): Output {
    return this.#output ??= new Output(this.part(".lesson-output"));
  }

  get running(): boolean {
    return this.root.dataset.state === "running";
  }

  part<Found extends HTMLElement = HTMLElement>(selector: string): Found {
    return this.root.querySelector<Found>(selector)!;
  }

  parts<Found extends HTMLElement = HTMLElement>(selector: string): Found[] {
    return [...this.root.querySelectorAll<Found>(selector)];
  }

  button(name: string): HTMLButtonElement | null {
    return this.root.querySelector(`button[data-do=${name}]`);
  }

  /** Buttons arrive disabled, so that no click is lost before this. */
  on(name: string, action: () => void): void {
    const found = this.button(name);
    if (found) Object.assign(found, { onclick: action, disabled: false });
  }

  save(change: Work): void {
    this.annotate({ ...change, at: Date.now() });
  }

  /** Change the saved work in a way that is not the learner's doing. */
  annotate(change: Work): void {
    work.store(this.key, { ...this.saved, ...change, origin: this.#origin });
  }

  /** Note where the cell stands today, by which its work will find it tomorrow. */
  updateOrigin(): void {
    const { saved } = this;
    if (saved.at && JSON.stringify(saved.origin) !== JSON.stringify(this.#origin)) this.annotate(this.upgrade(saved));
  }

  result(stamp: string, found: Partial<Result>): Result {
    return { ...this.graded, lang: settings.lang, stamp, ...found };
  }

  /** Save `next` in the place of the work, with a way back. */
  replace(next: Work, by: UndoStep["by"]): void {
    const at = Date.now();
    work.store(this.key, replaced(this.saved, { ...next, at, origin: this.#origin }, by, at));
    this.showUndo();
  }

  async reset(): Promise<void> {
    await this.rest();
    const { saved } = this;
    if (hasAnswer(saved) || saved.tried || saved.hints) this.replace({}, "reset");
    else if (saved.at) work.store(this.key, { at: Date.now(), origin: this.#origin, undo: saved.undo });
    this.restore(this.saved);
  }

  async undo(): Promise<void> {
    if (this.saved.undo?.at(-1)?.by !== "solution") await this.rest();
    work.store(this.key, { ...undone(this.saved), at: Date.now(), origin: this.#origin });
    this.restore(this.saved);
    this.showUndo();
  }

  /** Before Reset, which thereby stays where it is: a double tap does not undo itself. */
  showUndo(offered = offersUndo(this.saved)): void {
    const reset = this.button("reset");
    if (!reset || (!offered && !this.#undo)) return;
    if (!this.#undo) {
      this.#undo = button(say("undo"), () => this.undo());
      this.#undo.dataset.do = "undo";
      reset.before(this.#undo);
    }
    if (!offered && document.activeElement === this.#undo) reset.focus();
    this.#undo.hidden = !offered;
  }

  /** One sentence above the controls, or none. */
  notice(name: string, key?: string, values: Record<string, string> = {}): void {
    const shown = this.root.querySelector<HTMLElement>(`[data-notice=${name}]`);
    if (!key) return shown?.remove();
    const note = shown ?? element("p", { className: "lesson-notice" });
    note.dataset.notice = name;
    note.textContent = say(key, values);
    if (!shown) this.part(".lesson-status").after(note);
  }

  /** Identifies the code behind an output. The author's own code, in any language, counts as empty. */
  stamp(own: string | undefined): string {
    const edited = this.usesEdits
      ? this.#needed.map(asNeed).filter(({ edited }) => edited).map(({ cell }) => cell)
      : [];
    return `${own === undefined ? "" : digest(own)}/${edited.length ? digest(JSON.stringify(edited)) : ""}`;
  }

  /** Say so if the code or a file has changed since the output on screen was made. */
  async showStaleness(): Promise<void> {
    const { shown, answerStamp: current } = this;
    const show = (reason?: string) => {
      const stale = !!reason && !this.running && this.part(".lesson-output").hasChildNodes();
      this.root.toggleAttribute("data-stale", stale);
      this.notice("stale", stale ? reason : undefined);
    };
    if (shown.stamp !== current) {
      return show(shown.stamp.split("/")[0] === current.split("/")[0] ? "stale_needs" : "stale");
    }
    if (this.running || !Object.keys(shown.files ?? {}).length) return show();
    const holds = await shelf.stillHolds(shown.files!);
    if (shown === this.shown && current === this.answerStamp) show(holds ? undefined : "stale_files");
  }

  /** The shelf has changed, or the page has just opened. */
  filesChanged(): void {
    if (Object.keys(this.shown.files ?? {}).length) this.showStaleness();
  }

  #uses({ ownAnswer, cell }: Need): boolean {
    return ownAnswer === undefined || (this.spec.uses?.includes(cell.id) ?? true);
  }

  /** For what runs on the author's cells, whatever the learner has made of them. */
  showUnusedEdits(): void {
    const edited = this.#needed.map(asNeed).filter((need) => need.edited && this.#uses(need));
    const key = edited.some((need) => need.ownAnswer === undefined) ? "edits_unused" : "answers_unused";
    this.notice("edits", edited.length ? key : undefined);
  }

  /** For what runs the learner's answers: say which of them the course's solutions still stand in for. */
  showWhoseAnswers(): void {
    const exercises = this.#needed.map(asNeed).filter((need) => need.ownAnswer !== undefined && this.#uses(need));
    if (!exercises.length) return;
    const unsolved = exercises.filter((need) => !need.ownAnswer);
    this.root.dataset.answers = unsolved.length ? "course" : "own";
    this.notice("answers", unsolved.length ? "answers_unsolved" : "answers_own");
    const links = unsolved.map(({ widget: { root, title } }) => element("a", { href: `#${root.id}` }, title));
    this.part("[data-notice=answers]").append(...links.flatMap((link, n) => [n ? ", " : " ", link]));
  }

  /** Tell this widget, and those that need it, that its code has changed. */
  tellOthers(): void {
    tellDependents(this.page, new Set([this.id]));
  }

  /** Open a setup cell that is folded or hidden. */
  unfold(): void {
    this.root.hidden = false;
    this.root.querySelector(".lesson-fold")?.setAttribute("open", "");
  }

  /** Gives a function that puts the present output back. */
  rememberOutput(): () => void {
    const { shown } = this, putBack = this.output.remember();
    return () => {
      putBack();
      this.shown = shown;
      this.showStaleness();
    };
  }

  status(text: string, tone: "plain" | "quiet" | "busy" | "trouble" = "plain", ...more: Node[]): void {
    const box = this.part(".lesson-status");
    box.dataset.tone = tone;
    box.ariaBusy = `${more[0] instanceof HTMLProgressElement}`; // spares a screen reader each percent
    box.replaceChildren(...(text ? [element("span", {}, text)] : []), ...more);
  }

  #showProgress(progress: Progress): void {
    clearTimeout(this.#loopHint);
    if (progress === "running" && !this.spec.slow) {
      this.#loopHint = setTimeout(() => this.status(say("still_running")), LOOP_HINT_MS);
    }
    if (progress === "queued") {
      return this.status(say("queued"), "busy", this.#stopOther ??= button(say("stop_other"), stopRunningJob));
    }
    if (typeof progress === "string") return this.status(say(progress), "busy");
    const { file, loaded, total } = progress;
    const text = file
      ? say("loading_file", { file, loaded: megabytes(loaded), total: megabytes(total) })
      : say("loading", { percent: Math.round(100 * loaded / total) });
    this.status(text, "busy", element("progress", { max: total, value: loaded, ariaHidden: "true" }));
  }

  #showState(state: string): void {
    this.root.dataset.state = state;
    const stop = this.button("stop")!;
    if (document.activeElement === stop) this.part(".lesson-controls button:not([hidden])").focus();
    stop.hidden = state !== "running";
  }

  stop(): void {
    this.#stop?.();
  }

  /** Stop what is running, and look as if nothing had run. */
  async rest(): Promise<void> {
    this.stop();
    while (this.running) await pause();
    this.root.dataset.state = "idle";
    this.status("");
    this.notice("failed");
    this.output.showBuilt();
    this.shown = this.#built;
  }

  /** Run was pressed during a run. Stop that one, unless it is the same code and slow, waiting or just begun. */
  async makeWay(): Promise<boolean> {
    const { at, stamp } = this.#started;
    const goesOn = this.spec.slow || this.#job?.isWaiting || performance.now() < at + DOUBLE_CLICK_MS;
    if (goesOn && stamp === this.answerStamp) return false;
    const click = ++this.#clicks;
    this.stop();
    while (this.running && click === this.#clicks) await pause();
    return click === this.#clicks;
  }

  /**
   * Run a request, answering its input() along the way. `retry` is offered if Python itself fails.
   * With `atOnce`, the old output stays until the new one is complete.
   */
  async perform(
    request: Request,
    retry: () => void,
    options: { seconds?: number; atOnce?: boolean } = {},
  ): Promise<Done> {
    this.output.holdHeight(!options.atOnce); // first, since measuring after a change would force a layout
    this.#showState("running");
    this.showStaleness();
    this.#started = { at: performance.now(), stamp: this.answerStamp };
    const fields = { seed: crypto.getRandomValues(new Uint32Array(4)).join(), inputs: [], ...this.notebookFields };
    const answers: string[] = [];
    let done: Done;
    do {
      const events: OutputEvent[] = [];
      if (!options.atOnce) this.output.replace([]);
      const job = this.#job = new Job({ ...fields, inputs: [...fields.inputs, ...answers], ...request }, {
        progress: (progress) => this.#showProgress(progress),
        output: (event) => options.atOnce ? events.push(event) : this.output.add(event),
      }, options.seconds);
      this.#stop = () => job.stop();
      done = await job.done;
      clearTimeout(this.#loopHint);
      if (options.atOnce) this.output.replace(events);
      this.output.holdHeight(false);
      if (done.status === "input") {
        const question = ask(done.prompt!, this.output.box);
        this.#stop = question.withdraw;
        this.status("");
        const answer = await question.answer;
        if (answer === undefined) done = { type: "done", status: "stopped" };
        else answers.push(answer);
      }
    } while (done.status === "input");
    this.#stop = this.#job = undefined;
    if (request.op === "run" && done.status === "ok" && this.page.settings.notebook) this.#answers = answers;
    this.#showState(STATES[done.status] ?? "error");
    this.#showEnding(done, retry, options.seconds);
    this.#pointAtFailure(Object.keys(done.error?.lines ?? {}));
    return done;
  }

  /** `ids` are the cells that a traceback passes through, the outermost first. */
  #pointAtFailure(ids: string[]): void {
    for (const id of ids) this.page.widgets.get(id)?.unfold();
    const failed = this.neededIds.includes(ids[0]) ? this.page.widgets.get(ids[0]) : undefined;
    this.notice("failed", failed && "need_failed");
    if (failed) {
      this.part("[data-notice=failed]").append(" ", element("a", { href: `#${failed.root.id}` }, say("go_there")));
    }
  }

  #showEnding({ status, detail, cause }: Done, retry: () => void, seconds = 0): void {
    if (status === "ok" || status === "error") this.status(say(status === "ok" ? "finished" : "raised"), "quiet");
    else if (status === "stopped") this.status(say("stopped"));
    else if (status !== "failed") this.status(say(status, { seconds }), "trouble");
    else this.status(say(cause ?? "failed"), "trouble", element("code", {}, detail ?? ""), button(say("retry"), retry));
  }
}
