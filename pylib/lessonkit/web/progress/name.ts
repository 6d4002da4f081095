// The name that a learner may put on their export, for a teacher. It is in no other file, and is sent nowhere.

import { element } from "../page/dom.ts";
import { say } from "../page/settings.ts";
import { MAX_NAME } from "./archive.ts";
import { storageName } from "./directory.ts";
import { isText } from "./fields.ts";
import { withoutVersion } from "./migration.ts";
import * as work from "./work.ts";

const STORED = storageName(withoutVersion(work.PATH), "name");

/** Holds it if the browser will not. */
let unsaved: string | undefined;

export function learnersName(): string {
  const stored = unsaved ?? work.read(STORED);
  return isText(stored) ? stored.slice(0, MAX_NAME) : "";
}

export function rememberName(name: string): void {
  unsaved = work.write(STORED, name.trim() || undefined) ? undefined : name.trim();
}

export function nameField(left: AbortSignal): HTMLElement {
  const input = element("input", { type: "text", autocomplete: "name", spellcheck: false, maxLength: MAX_NAME });
  const purpose = element("span", { id: `lesson-name-${crypto.getRandomValues(new Uint32Array(1))}` }, say("name_use"));
  input.setAttribute("aria-describedby", purpose.id);
  input.dir = "auto";
  input.oninput = () => rememberName(input.value);
  const show = () => input.value.trim() === learnersName() || (input.value = learnersName());
  work.watch("elsewhere", left, show);
  addEventListener("storage", show, { signal: left });
  show();
  return element("div", { className: "lesson-name" }, element("label", {}, say("name"), input), purpose);
}
