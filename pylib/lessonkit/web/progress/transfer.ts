// The buttons that export, import and erase the learner's work.

import { type Course, loadCourse } from "../page/course.ts";
import { button, element } from "../page/dom.ts";
import { download, fileName, filePicker } from "../page/files.ts";
import { say } from "../page/settings.ts";
import * as archive from "./archive.ts";
import { ask } from "./conflicts.ts";
import { compare, conflictsStamp, type Entry, take } from "./merge.ts";
import * as shelf from "./shelf.ts";
import { inOurLanguage } from "./standing.ts";
import * as work from "./work.ts";

function titleIn(course: Course, { kind, name }: Entry): string {
  if (kind === "file") return name;
  const [lesson, id] = work.partsOf(name);
  return `${inOurLanguage(course.pages.filter((page) => page.lesson === lesson))?.title ?? lesson}: ${id}`;
}

class Transfer {
  #picker = filePicker(".json,application/json", (file) => this.#attempt(() => this.#import(file)));
  #buttons = [
    button(say("export"), () => this.#attempt(() => this.#export())),
    button(say("import"), () => this.#picker.click()),
    button(say("erase"), () => this.#attempt(() => this.#erase())),
  ];
  #status = element("div", { role: "status", className: "lesson-report" });
  #conflicts = element("div", { className: "lesson-conflicts" });

  constructor(place: Element) {
    place.classList.add("lesson-panel");
    const row = element("div", { className: "lesson-row" }, ...this.#buttons, this.#picker);
    place.replaceChildren(row, this.#status, this.#conflicts);
    // Material's one-key shortcuts listen on the window.
    place.addEventListener("keydown", (event) => event.stopPropagation());
  }

  #tell(text: string, tone: "plain" | "trouble" = "plain", ...more: Node[]): void {
    this.#status.dataset.tone = tone;
    this.#status.replaceChildren(element("p", {}, text), ...more);
  }

  #attempt(action: () => Promise<void>): void {
    this.#status.replaceChildren();
    action().catch(() => this.#tell(say("tool_failed"), "trouble"));
  }

  async #export(): Promise<void> {
    const course = await loadCourse(), mine = await archive.onThisDevice();
    const content = new TextEncoder().encode(archive.write(course, mine));
    if (content.length > archive.MAX_BYTES) {
      return this.#tell(say("export_too_large", { limit: archive.MAX_BYTES / 1e6 }), "trouble");
    }
    const name = fileName(`${course.name} ${new Date().toLocaleDateString("sv")}`, "json"); // year, month, day
    download(name, content);
    this.#tell(say("exported", { name, work: mine.work.size, files: mine.files.size }));
  }

  async #import(file: File): Promise<void> {
    this.#conflicts.replaceChildren();
    const course = await loadCourse(), title = (entry: Entry) => titleIn(course, entry);
    let outcome;
    try {
      outcome = await this.#decide(await archive.read(course, file), title);
      await take(outcome?.taken ?? []).catch(() => Promise.reject(new archive.Refusal(say("import_not_stored"))));
    } catch (error) {
      if (!(error instanceof archive.Refusal)) throw error;
      return this.#tell(say("import_refused", { name: file.name, reason: error.message }), "trouble");
    }
    if (!outcome) return this.#tell(say("import_cancelled"));
    const lists = Object.entries(outcome).filter(([, entries]) => entries.length).map(([fate, entries]) => {
      const summary = element("summary", {}, say(`import_${fate}`, { count: entries.length }));
      const list = element("ul", {}, ...entries.map((entry) => element("li", {}, title(entry))));
      return element("details", { open: fate === "kept" }, summary, list);
    });
    this.#tell(say("imported", { name: file.name }), "plain", ...lists);
  }

  /** Asks again if another tab, or running code, has changed things while the learner was choosing. */
  async #decide(offered: archive.Belongings, title: (entry: Entry) => string) {
    let shown = conflictsStamp([]), choices: boolean[] | undefined = [], question = say("import_conflicts");
    while (choices) {
      const entries = compare(await archive.onThisDevice(), offered);
      const those = (relation: Entry["relation"]) => entries.filter((entry) => entry.relation === relation);
      const conflicts = those("conflict");
      if (!conflicts.length || conflictsStamp(entries) === shown) {
        const chosen = (taken: boolean) => conflicts.filter((_, number) => choices![number] === taken);
        return { taken: [...those("new"), ...chosen(true)], kept: chosen(false), same: those("same") };
      }
      shown = conflictsStamp(entries);
      choices = await ask(this.#conflicts, conflicts, title, question);
      question = say("import_changed");
      this.#conflicts.replaceChildren();
      this.#buttons[1].focus();
    }
  }

  async #erase(): Promise<void> {
    if (!confirm(say("erase_confirm"))) return;
    this.#conflicts.replaceChildren();
    const gone = (names: Iterable<string>) => new Map([...names].map((name) => [name, undefined]));
    await work.storeAll(gone(work.keys()), async () => shelf.storeAll(gone((await shelf.all()).keys()))).then(
      () => this.#tell(say("erased")),
      () => this.#tell(say("erase_failed"), "trouble"),
    );
  }
}

export const mountTransfer = (place: Element) => new Transfer(place);
