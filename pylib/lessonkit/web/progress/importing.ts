// The changes that touch all of a learner's work at once: an import, its undoing, and erasing.

import { isAddress, pathOf } from "./directory.ts";
import type { Work } from "./entry.ts";
import type { Comparison } from "./merge.ts";
import { rememberName } from "./name.ts";
import * as shelf from "./shelf.ts";
import { replaced, undone } from "./undo.ts";
import * as work from "./work.ts";

/** All or nothing. */
export function storeImport(taken: Comparison[]): Promise<void> {
  const at = Date.now(), entries = new Map<string, Work>(), files: shelf.Changes = new Map();
  for (const { kind, name, here, offered } of taken) {
    if (kind === "work") entries.set(work.addressOf(name), replaced(here ?? {}, offered, "import", at));
    else files.set(name, offered);
  }
  return work.storeAll(entries, () => shelf.replace(files, "import", at));
}

/** The time of the latest import that can be undone, or 0. */
export async function lastImport(): Promise<number> {
  const steps = [...[...work.all().values()].map((entry) => entry.undo?.at(-1)), ...(await shelf.undoable()).values()];
  return steps.reduce((latest, step) => step?.by === "import" ? Math.max(latest, step.at) : latest, 0);
}

export function undoImport(at: number): Promise<void> {
  const imported = [...work.all()].filter(([, { undo }]) => undo?.at(-1)?.by === "import" && undo.at(-1)!.at === at);
  const entries = imported.map(([key, entry]) => {
    const before = undone(entry);
    return [work.addressOf(key), before.at || before.undo?.length ? before : undefined] as const;
  });
  return work.storeAll(new Map(entries), () => shelf.undo(at));
}

/** In every version of the course, since they share their work. */
export function eraseAll(): Promise<void> {
  const paths = [...new Set([work.PATH, work.directory.shelf, ...work.directory.versions])];
  const stored = work.storedNames().filter((name) => isAddress(name) && paths.includes(pathOf(name)));
  const addresses = [...stored, ...work.keys().map(work.addressOf)];
  return work.storeAll(new Map(addresses.map((address) => [address, undefined])), async () => {
    await shelf.erase(paths);
    rememberName("");
  });
}
