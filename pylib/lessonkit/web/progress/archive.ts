// The export file: all of a learner's work and files, as JSON. Every later release must read format 1.

import type { Course } from "../page/course.ts";
import { fromBase64, toBase64 } from "../page/files.ts";
import { say } from "../page/settings.ts";
import { fits, isCount, isField, isObject, isText, isTime } from "./fields.ts";
import * as shelf from "./shelf.ts";
import * as work from "./work.ts";

const PROGRAM = "lessonkit";
const FORMAT = 1;
export const MAX_BYTES = 100_000_000;
const MAX_ENTRIES = 20_000;

export interface Belongings {
  work: Map<string, work.Work>;
  files: Map<string, shelf.ShelfFile>;
}

/** Its message is for the learner. */
export class Refusal extends Error {}

/** Output and feedback stay behind: they can be made again, and a file should not get to draw on the page. */
function portable(entry: work.Work): work.Work {
  const { format: _, result, ...rest } = entry;
  const kept = result && { version: result.version, stamp: result.stamp, verdict: result.verdict };
  const fields = Object.entries({ at: 0, ...rest, result: kept });
  return Object.fromEntries(fields.filter(([name, value]) => isField(name) && value !== undefined));
}

export async function onThisDevice(): Promise<Belongings> {
  const files = new Map(await shelf.all());
  return { work: new Map(work.keys().sort().map((key) => [key, portable(work.load(key))])), files };
}

/** The same text for equal values, however a file was laid out. */
export const canonical = (value: unknown) =>
  JSON.stringify(
    value,
    (_, part) => isObject(part) ? Object.fromEntries(Object.keys(part).sort().map((key) => [key, part[key]])) : part,
  );

/** FNV-1a. It notices damage that leaves valid JSON, and is no signature. */
function checksum(content: unknown): string {
  const bytes = new TextEncoder().encode(canonical(content));
  let hash = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export function write(course: Course, belongings: Belongings): string {
  const files = [...belongings.files].map(([name, { at, data }]) => [name, { at, data: toBase64(data) }]);
  const content = { work: Object.fromEntries(belongings.work), shelf: Object.fromEntries(files) };
  const head = { program: PROGRAM, format: FORMAT, course: course.name, checksum: checksum(content) };
  return JSON.stringify({ ...head, ...content }, null, 1) + "\n";
}

function demand(holds: unknown, ...place: string[]): asserts holds {
  if (!holds) throw new Refusal(say("import_invalid", { place: place.map((part) => part.slice(0, 80)).join(" › ") }));
}

function section(value: unknown, name: string): [string, unknown][] {
  demand(isObject(value) && Object.keys(value).length <= MAX_ENTRIES, name);
  return Object.entries(value);
}

function only(names: string[], value: object, ...place: string[]): void {
  for (const name of Object.keys(value)) demand(names.includes(name), ...place, name);
}

function readWork([key, entry]: [string, unknown]): [string, work.Work] {
  demand(work.partsOf(key).every(Boolean) && key.includes("#") && isObject(entry), "work", key);
  demand("at" in entry, "work", key, "at");
  for (const [name, value] of Object.entries(entry)) demand(name !== "format" && fits(name, value), "work", key, name);
  only(["version", "stamp", "verdict"], entry.result ?? {}, "work", key, "result");
  return [key, entry];
}

function readFile([name, entry]: [string, unknown]): [string, shelf.ShelfFile] {
  demand(shelf.NAME.test(name) && isObject(entry), "shelf", name);
  only(["at", "data"], entry, "shelf", name);
  demand(isTime(entry.at), "shelf", name, "at");
  let data;
  try {
    data = isText(entry.data) && fromBase64(entry.data);
  } catch {
    data = undefined;
  }
  demand(data && data.length <= shelf.MAX_BYTES, "shelf", name, "data");
  return [name, { at: entry.at, data }];
}

/** Throws a Refusal unless the whole file is sound and belongs to this course, at whatever address. */
export async function read(course: Course, file: Blob): Promise<Belongings> {
  if (file.size > MAX_BYTES) throw new Refusal(say("import_too_large", { limit: MAX_BYTES / 1e6 }));
  const parsed: unknown = await file.text().then(JSON.parse).catch(() => {
    throw new Refusal(say("import_unreadable"));
  });
  if (!isObject(parsed) || parsed.program !== PROGRAM) throw new Refusal(say("import_foreign"));
  demand(isCount(parsed.format) && parsed.format > 0, "format");
  if (parsed.format > FORMAT) throw new Refusal(say("import_newer", { format: parsed.format }));
  demand(isText(parsed.course), "course");
  if (parsed.course !== course.name) {
    throw new Refusal(say("import_other_course", { course: parsed.course.slice(0, 80) }));
  }
  only(["program", "format", "course", "checksum", "work", "shelf"], parsed);
  const found = {
    work: new Map(section(parsed.work, "work").map(readWork)),
    files: new Map(section(parsed.shelf, "shelf").map(readFile)),
  };
  if (parsed.checksum !== checksum({ work: parsed.work, shelf: parsed.shelf })) {
    throw new Refusal(say("import_altered"));
  }
  // Two courses may share a name. Work on a lesson that has since been removed is no reason to refuse the rest.
  const lessons = new Set(course.pages.map((page) => page.lesson));
  if (found.work.size && ![...found.work.keys()].some((key) => lessons.has(work.partsOf(key)[0]))) {
    throw new Refusal(say("import_other_lessons"));
  }
  return found;
}
