// Browsers may delete a site's storage; Safari does after seven days without a visit. Ask them not to, or offer an export.

import { button, element } from "../page/dom.ts";
import { download, fileName } from "../page/files.ts";
import { say, settings } from "../page/settings.ts";
import type { Widget } from "../widgets/widget.ts";
import * as archive from "./archive.ts";
import { storageName } from "./directory.ts";
import { withoutVersion } from "./migration.ts";
import { learnersName } from "./name.ts";
import * as shelf from "./shelf.ts";
import * as work from "./work.ts";

/** Any visit may be the last for a week, so each day's work gets an offer. */
const OFFER_EVERY_MS = 20 * 3_600_000;
const PERMISSION_WAIT_MS = 10_000; // Firefox asks the learner, who may never answer
const NAME_PART = 34; // characters, so that a file's name has room for the course, the learner and the date
const LAST_OFFER = storageName(work.PATH, "export-offered");

export const THIS_SITE = { course: settings.course, site: location.origin + withoutVersion(work.PATH) };

export const onThisDevice = async (): Promise<archive.Belongings> => ({ files: await shelf.all(), work: work.all() });
export const isPersistent = async () => await navigator.storage?.persisted?.().catch(() => false) ?? false;

/** Gives what to tell the learner. */
export async function exportWork(): Promise<[text: string, tone?: "trouble"]> {
  const mine = await onThisDevice(), learner = learnersName();
  const content = new TextEncoder().encode(archive.write(THIS_SITE, mine, learner));
  if (content.length > archive.MAX_BYTES) {
    return [say("export_too_large", { limit: archive.MAX_BYTES / 1e6 }), "trouble"];
  }
  const today = new Date().toLocaleDateString("sv"); // year, month, day
  const title = [settings.course, learner].map((part) => [...part].slice(0, NAME_PART).join("")).join(" ");
  const name = fileName(`${title} ${today}`, "json");
  download(name, content);
  return [say("exported", { name, work: mine.work.size, files: mine.files.size })];
}

/** Called once the learner has made something in this widget that is worth keeping. */
export async function protect(widget: Widget): Promise<void> {
  if (Date.now() - Number(work.read(LAST_OFFER)) < OFFER_EVERY_MS) return;
  const unanswered = new Promise((resolve) => setTimeout(resolve, PERMISSION_WAIT_MS));
  if (await Promise.race([navigator.storage?.persist?.().catch(() => false), unanswered])) return;
  if (widget.page.left.aborted || !work.write(LAST_OFFER, Date.now())) return;
  const text = element("span", {}, say("not_persistent"));
  const save = button(say("export"), async () => [text.textContent] = await exportWork());
  const offer = element("p", { className: "lesson-offer" }, text, save, button(say("dismiss"), () => offer.remove()));
  widget.root.append(offer);
}
