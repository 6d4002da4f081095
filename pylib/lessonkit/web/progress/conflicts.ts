// Shows both versions of whatever an import and this device disagree on, and asks which to keep.

import { button, element } from "../page/dom.ts";
import { say, settings } from "../page/settings.ts";
import type { Entry } from "./merge.ts";
import type { ShelfFile } from "./shelf.ts";
import type { Work } from "./work.ts";

const SHOWN_CHARACTERS = 20_000;

function preview(version: Work | ShelfFile): HTMLElement {
  if ("data" in version) return element("p", {}, `${Math.ceil(version.data.length / 1000)} kB`);
  const written = version.code ?? version.blanks?.join("\n") ?? version.prediction;
  if (written?.trim()) return element("pre", { tabIndex: 0 }, written.slice(0, SHOWN_CHARACTERS));
  // Options are counted from 0, and a bug's lines from 1. Which it is, only the lesson's page knows.
  return element("p", {}, say(version.picked?.length ? "import_picked" : "import_empty"));
}

function option(group: string, side: "here" | "file", version: Work | ShelfFile, newer: boolean): HTMLElement {
  const date = new Date(version.at!).toLocaleString(settings.lang, { dateStyle: "medium", timeStyle: "short" });
  const facts = [date, newer && say("import_newest"), (version as Work).solved && say("import_solved")].filter(Boolean);
  const label = element(
    "label",
    {},
    element("input", { type: "radio", name: group, value: side, checked: newer }),
    element("span", {}, element("strong", {}, say(`import_${side}`)), " ", element("span", {}, facts.join(" · "))),
  );
  return element("div", {}, label, preview(version));
}

/** Gives, for each conflict, whether to take the file's version. The newer one is proposed. Nothing if cancelled. */
export function ask(
  place: HTMLElement,
  conflicts: Entry[],
  title: (entry: Entry) => string,
  question: string,
): Promise<boolean[] | undefined> {
  const groups = conflicts.map((entry, number) => {
    const fileIsNewer = entry.offered.at! > entry.here!.at!;
    const options = element(
      "div",
      {},
      option(`version-${number}`, "here", entry.here!, !fileIsNewer),
      option(`version-${number}`, "file", entry.offered, fileIsNewer),
    );
    return element("fieldset", {}, element("legend", {}, title(entry)), options);
  });
  const radios = (side: string) => groups.map((group) => group.querySelector<HTMLInputElement>(`[value=${side}]`)!);
  const chooseAll = ["here", "file"].map((side) =>
    button(say(`import_all_${side}`), () => radios(side).forEach((radio) => radio.checked = true))
  );
  const row = (buttons: Node[]) => element("div", { className: "lesson-row" }, ...buttons);
  return new Promise((resolve) => {
    const apply = button(say("import_apply"), () => resolve(radios("file").map((radio) => radio.checked)));
    apply.className = "lesson-primary";
    const opening = element("p", { tabIndex: -1 }, question);
    const ending = row([apply, button(say("import_cancel"), () => resolve(undefined))]);
    place.replaceChildren(opening, ...(groups.length > 1 ? [row(chooseAll)] : []), ...groups, ending);
    opening.focus();
  });
}
