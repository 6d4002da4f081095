// The export file: all of a learner's work and files, as JSON. Every later release must read every earlier format.

import { fromBase64, toBase64 } from "../page/files.ts";
import type { ShelfLimits } from "../page/settings.ts";
import { partsOf, type Work } from "./entry.ts";
import { fits, isCount, isField, isObject, isText, isTime } from "./fields.ts";
import type { Files, ShelfFile } from "./shelf.ts";

const PROGRAM = "lessonkit";
const FORMAT = 3;
export const MAX_BYTES = 100_000_000;
export const MAX_NAME = 100;
const MAX_ENTRIES = 20_000;
const LOCAL_FIELDS = ["format", "undo"];
const RESULT_FIELDS = ["version", "stamp", "fingerprint", "verdict"];

export interface Belongings {
  work: Map<string, Work>;
  files: Files;
}

/** The course that a file was made in. Format 1 has no address. */
export interface Source {
  course: string;
  site?: string;
}

export interface Export extends Belongings, Source {
  /** The learner's, if they have typed one. Since format 3. */
  name?: string;
}

/** Its message is the key of a text for the learner. */
export class Refusal extends Error {
  constructor(key: string, readonly values: Record<string, string | number> = {}) {
    super(key);
  }
}

const picking = (value: object, wanted: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(value).filter(([name, part]) => wanted(name) && part !== undefined));

/** Output and feedback stay behind: they can be made again, and a file should not get to draw on the page. */
export function portable(entry: Work): Work {
  const result = entry.result && picking(entry.result, (name) => RESULT_FIELDS.includes(name));
  return picking({ at: 0, ...entry, result }, (name) => isField(name) && !LOCAL_FIELDS.includes(name));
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

export function write(source: Source, belongings: Belongings, name?: string): string {
  const files = [...belongings.files].map(([name, { at, data }]) => [name, { at, data: toBase64(data) }]);
  const work = [...belongings.work].map(([key, entry]) => [key, portable(entry)]);
  const content = { name: name || undefined, work: Object.fromEntries(work), shelf: Object.fromEntries(files) };
  const head = { program: PROGRAM, format: FORMAT, ...source, checksum: checksum(content) };
  return JSON.stringify({ ...head, ...content }, null, 1) + "\n";
}

function demand(holds: unknown, ...place: string[]): asserts holds {
  if (!holds) throw new Refusal("import_invalid", { place: place.map((part) => part.slice(0, 80)).join(" › ") });
}

function section(value: unknown, name: string): [string, unknown][] {
  demand(isObject(value) && Object.keys(value).length <= MAX_ENTRIES, name);
  return Object.entries(value);
}

function only(names: string[], value: object, ...place: string[]): void {
  for (const name of Object.keys(value)) demand(names.includes(name), ...place, name);
}

function readWork([key, entry]: [string, unknown]): [string, Work] {
  demand(partsOf(key).every(Boolean) && key.includes("#") && isObject(entry), "work", key);
  demand("at" in entry, "work", key, "at");
  for (const [name, value] of Object.entries(entry)) {
    demand(!LOCAL_FIELDS.includes(name) && fits(name, value), "work", key, name);
  }
  only(RESULT_FIELDS, entry.result ?? {}, "work", key, "result");
  return [key, entry];
}

function readFile([name, entry]: [string, unknown], limits: ShelfLimits): [string, ShelfFile] {
  demand(new RegExp(limits.name, "u").test(name) && isObject(entry), "shelf", name);
  only(["at", "data"], entry, "shelf", name);
  demand(isTime(entry.at), "shelf", name, "at");
  let data;
  try {
    data = isText(entry.data) && fromBase64(entry.data);
  } catch {
    data = undefined;
  }
  demand(data && data.length <= limits.bytes, "shelf", name, "data");
  return [name, { at: entry.at, data }];
}

/** Throws a Refusal unless the whole file is intact. */
export async function read(file: Blob, limits: ShelfLimits): Promise<Export> {
  if (file.size > MAX_BYTES) throw new Refusal("import_too_large", { limit: MAX_BYTES / 1e6 });
  const parsed: unknown = await file.text().then(JSON.parse).catch(() => {
    throw new Refusal("import_unreadable");
  });
  if (!isObject(parsed) || parsed.program !== PROGRAM) throw new Refusal("import_foreign");
  demand(isCount(parsed.format) && parsed.format > 0, "format");
  if (parsed.format > FORMAT) throw new Refusal("import_newer", { format: parsed.format });
  const { course, site, name } = parsed;
  demand(isText(course), "course");
  demand(site === undefined || isText(site), "site");
  demand(name === undefined || (isText(name) && name.length <= MAX_NAME), "name");
  only(["program", "format", "course", "site", "checksum", "name", "work", "shelf"], parsed);
  const work = new Map(section(parsed.work, "work").map(readWork));
  const files = new Map(section(parsed.shelf, "shelf").map((entry) => readFile(entry, limits)));
  if (parsed.checksum !== checksum({ name, work: parsed.work, shelf: parsed.shelf })) {
    throw new Refusal("import_altered");
  }
  return { course, site, name, work, files };
}
