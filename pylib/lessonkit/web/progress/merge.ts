// Compares an imported file with this device, and stores what the learner has agreed to.

import { type Belongings, canonical } from "./archive.ts";
import * as shelf from "./shelf.ts";
import * as work from "./work.ts";

interface Pair<Kind, Value> {
  kind: Kind;
  name: string;
  here?: Value;
  offered: Value;
  /** "new" loses nothing that is on this device. In a "conflict" one of two versions has to go. */
  relation: "same" | "new" | "conflict";
}

export type Entry = Pair<"work", work.Work> | Pair<"file", shelf.ShelfFile>;

/** What the learner made. The rest of an entry only records how far they got with it. */
const answer = ({ code, blanks, prediction, picked }: work.Work) => canonical({ code, blanks, prediction, picked });

/** For two entries with one answer: the furthest that either got. */
function combined(here: work.Work, offered: work.Work): work.Work {
  const [older, newer] = offered.at! > here.at! ? [here, offered] : [offered, here];
  const both = { ...older, ...newer, result: newer.result?.verdict ? newer.result : older.result ?? newer.result };
  for (const flag of ["lineFound", "tried", "solved", "solutionShown"] as const) both[flag] ||= older[flag];
  if (older.hints) both.hints = Math.max(older.hints, both.hints!);
  return both;
}

function compareWork(name: string, here: work.Work | undefined, offered: work.Work): Entry {
  const pair = { kind: "work", name, here, offered } as const;
  if (!here) return { ...pair, relation: "new" };
  if (answer(here) !== answer(offered)) return { ...pair, relation: "conflict" };
  const both = combined(here, offered);
  return { ...pair, offered: both, relation: canonical({ ...both, at: here.at }) === canonical(here) ? "same" : "new" };
}

const sameBytes = (a: Uint8Array, b: Uint8Array) => a.length === b.length && a.every((byte, at) => byte === b[at]);

function compareFiles(name: string, here: shelf.ShelfFile | undefined, offered: shelf.ShelfFile): Entry {
  const relation = !here ? "new" : sameBytes(here.data, offered.data) ? "same" : "conflict";
  return { kind: "file", name, here, offered, relation };
}

export function compare(here: Belongings, file: Belongings): Entry[] {
  return [
    ...[...file.work].map(([key, offered]) => compareWork(key, here.work.get(key), offered)),
    ...[...file.files].map(([name, offered]) => compareFiles(name, here.files.get(name), offered)),
  ];
}

/** Tells whether the conflicts are still the ones that the learner was shown. */
export function conflictsStamp(entries: Entry[]): string {
  const conflicts = entries.filter((entry) => entry.relation === "conflict");
  return canonical(conflicts.map((entry) => [entry.name, entry.kind === "work" ? entry.here : entry.here!.at]));
}

/** All or nothing. */
export function take(entries: Entry[]): Promise<void> {
  const taken: Belongings = { work: new Map(), files: new Map() };
  for (const { kind, name, offered } of entries) {
    if (kind === "work") taken.work.set(name, { ...offered, format: work.FORMAT });
    else taken.files.set(name, offered);
  }
  return work.storeAll(taken.work, () => shelf.storeAll(taken.files));
}
