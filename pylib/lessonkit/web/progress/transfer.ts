// The buttons that export, import and erase the learner's work.

import { loadCourse } from "../page/course.ts";
import { button, element } from "../page/dom.ts";
import { filePicker } from "../page/files.ts";
import { dateAndTime, say, settings } from "../page/settings.ts";
import * as archive from "./archive.ts";
import { exportWork, isPersistent, onThisDevice, THIS_SITE } from "./backup.ts";
import { ask } from "./conflicts.ts";
import { Descriptions } from "./descriptions.ts";
import { hasAnswer } from "./entry.ts";
import { loadCells, readHost } from "./host.ts";
import { eraseAll, lastImport, storeImport, undoImport } from "./importing.ts";
import { compare, type Comparison, conflictsStamp } from "./merge.ts";
import { kinship, otherSites, sameName, workOf } from "./migration.ts";
import { nameField } from "./name.ts";
import type { Cells } from "./placement.ts";
import * as shelf from "./shelf.ts";
import * as work from "./work.ts";

type Offered = archive.Belongings & archive.Source;

/** Refuses another course's file. Gives a question if only the learner can tell a renamed course from a look-alike. */
function doubtAbout(offered: Offered, cells: Cells): string | undefined {
  const named = sameName(offered.course, settings.course), course = offered.course.slice(0, 80);
  const sameSite = offered.site === THIS_SITE.site, kin = kinship(cells, offered.work, offered.course);
  if ([named, sameSite, kin === "ours"].filter(Boolean).length >= 2) return undefined;
  if (kin !== "foreign") return say("import_renamed", { course });
  throw new archive.Refusal(named ? "import_other_lessons" : "import_other_course", { course });
}

class Transfer {
  #picker = filePicker(
    ".json,application/json",
    (file) => this.#import(file.name, () => archive.read(file, settings.shelf)),
  );
  #buttons = [
    button(say("export"), () => this.#attempt(async () => this.#tell(...await exportWork()))),
    button(say("import"), () => this.#picker.click()),
    button(say("erase"), () => this.#attempt(() => this.#erase())),
  ];
  #status = element("div", { role: "status", className: "lesson-report" });
  #conflicts = element("div", { className: "lesson-conflicts lesson-versions" });
  #offers = element("div");

  constructor(place: Element, left: AbortSignal) {
    place.classList.add("lesson-panel");
    const row = element("div", { className: "lesson-row" }, ...this.#buttons, this.#picker);
    place.replaceChildren(nameField(left), row, this.#status, this.#conflicts, this.#offers);
    // Material's one-key shortcuts listen on the window.
    place.addEventListener("keydown", (event) => event.stopPropagation());
    const refresh = () => this.#showOffers().catch(() => {}); // the buttons work without them
    work.watch("elsewhere", left, (key) => {
      if (key) this.#status.replaceChildren(); // what it reported no longer holds
      refresh();
    });
    refresh();
  }

  #tell(text: string, tone: "plain" | "trouble" = "plain", ...more: Node[]): void {
    this.#status.dataset.tone = tone;
    this.#status.replaceChildren(element("p", {}, text), ...more);
  }

  #attempt(action: () => Promise<void>): void {
    this.#status.replaceChildren();
    action().catch(() => this.#tell(say("tool_failed"), "trouble"));
  }

  async #showOffers(): Promise<void> {
    const offer = (text: string, ...action: Node[]) =>
      element("p", { className: "lesson-offer" }, element("span", {}, text), ...action);
    const imported = await lastImport(), offers = [];
    if (imported) {
      const undo = button(say("undo"), () =>
        this.#attempt(async () => {
          await undoImport(imported);
          this.#tell(say("import_undone"));
          this.#buttons[1].focus();
        }));
      offers.push(offer(say("import_last", { date: dateAndTime(imported) }), undo));
    }
    for (const [path, theirs] of await this.#lookalikes()) {
      const read = async () => {
        const files = await shelf.filesOf(work.directoryOf(path)?.shelf ?? path);
        return {
          ...THIS_SITE,
          work: new Map([...theirs].map(([key, entry]) => [key, archive.portable(entry)])),
          files,
        };
      };
      offers.push(offer(say("elsewhere", { path }), button(say("elsewhere_copy"), () => this.#import(path, read))));
    }
    if (work.keys().length && !await isPersistent()) offers.push(offer(say("not_persistent")));
    this.#offers.replaceChildren(...offers);
  }

  /** Other sites on this host that may be this course before it moved, and have answers that are missing here. */
  async #lookalikes() {
    const host = readHost();
    const others = otherSites(work.PATH, host).filter((path) => !work.directory.versions.includes(path));
    if (!others.length) return [];
    const cells = await loadCells(), here = { work: work.all(), files: new Map() };
    return others.map((path) => [path, workOf(path, host)] as const).filter(([path, theirs]) =>
      kinship(cells, theirs, host.directories.get(path)?.name) !== "foreign" &&
      compare(cells, here, { work: theirs, files: new Map() })
        .some((pair) => pair.kind === "work" && hasAnswer(pair.offered) && !hasAnswer(pair.here ?? {}))
    );
  }

  #import(name: string, read: () => Promise<Offered>): void {
    this.#conflicts.replaceChildren();
    this.#attempt(async () => {
      const describe = new Descriptions(await loadCourse(), await loadCells());
      let outcome;
      try {
        outcome = await this.#decide(await read(), describe);
        await storeImport(outcome?.taken ?? []).catch(() => Promise.reject(new archive.Refusal("import_not_stored")));
      } catch (error) {
        if (!(error instanceof archive.Refusal)) throw error;
        return this.#tell(say("import_refused", { name, reason: say(error.message, error.values) }), "trouble");
      }
      if (!outcome) return this.#tell(say("import_cancelled"));
      const lists = Object.entries(outcome).filter(([, pairs]) => pairs.length).map(([fate, pairs]) => {
        const summary = element("summary", {}, say(`import_${fate}`, { count: pairs.length }));
        const list = element("ul", {}, ...pairs.map((pair) => element("li", {}, describe.comparison(pair))));
        return element("details", { open: fate === "kept" }, summary, list);
      });
      this.#tell(say("imported", { name }), "plain", ...lists);
    });
  }

  /** Asks again if another tab, or running code, has changed things while the learner was choosing. */
  async #decide(offered: Offered, describe: Descriptions) {
    let doubt = doubtAbout(offered, describe.cells);
    let shown = conflictsStamp([]), choices: boolean[] | undefined = [], question = say("import_conflicts");
    while (choices) {
      const pairs = compare(describe.cells, await onThisDevice(), offered);
      const those = (relation: Comparison["relation"]) => pairs.filter((pair) => pair.relation === relation);
      const conflicts = those("conflict");
      if (!doubt && (!conflicts.length || conflictsStamp(pairs) === shown)) {
        const chosen = (taken: boolean) => conflicts.filter((_, number) => choices![number] === taken);
        return { taken: [...those("new"), ...chosen(true)], kept: chosen(false), same: those("same") };
      }
      shown = conflictsStamp(pairs);
      choices = await ask(this.#conflicts, conflicts, describe, `${doubt ?? ""} ${conflicts.length ? question : ""}`);
      [doubt, question] = [undefined, say("import_changed")];
      this.#conflicts.replaceChildren();
      this.#buttons[1].focus();
    }
  }

  async #erase(): Promise<void> {
    if (!confirm(say("erase_confirm"))) return;
    this.#conflicts.replaceChildren();
    await eraseAll().then(() => this.#tell(say("erased")), () => this.#tell(say("erase_failed"), "trouble"));
  }
}

export const mountTransfer = (place: Element, left: AbortSignal) => new Transfer(place, left);
