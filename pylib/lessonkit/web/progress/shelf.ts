// The files that lesson code keeps with lessonkit.shelf, in IndexedDB.

import { createStore, del, entries, promisifyRequest, set, type UseStore } from "idb-keyval";
import { banner } from "../page/banner.ts";
import { COURSE } from "../page/settings.ts";

export const MAX_BYTES = 8_000_000; // as in shelf.py
export const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,99}$/u; // likewise

export interface ShelfFile {
  data: Uint8Array;
  at: number;
}

let database: UseStore | undefined;
const open = () => database ??= createStore(`${COURSE}|shelf`, "files-1");
const otherTabs = new BroadcastChannel(`${COURSE}|shelf`);
let files: Promise<Map<string, ShelfFile>> | undefined;

/** Goes up with each change. */
export let stamp = 0;
export const changes = new EventTarget();

function changed(): void {
  stamp++;
  changes.dispatchEvent(new Event("change"));
}

export function all(): Promise<Map<string, ShelfFile>> {
  return files ??= (async () => new Map(await entries<string, ShelfFile>(open())))().catch(() => new Map());
}

/** Store a file, or remove it. False if the browser would not keep the change. */
export async function store(name: string, file: ShelfFile | undefined): Promise<boolean> {
  const known = await all();
  if (file) known.set(name, file);
  else known.delete(name);
  changed();
  try {
    await (file ? set(name, file, open()) : del(name, open()));
    otherTabs.postMessage(name);
    return true;
  } catch {
    banner("not_saved");
    return false;
  }
}

/** Store or remove all of these files, or throw and change none. */
export async function storeAll(wanted: Map<string, ShelfFile | undefined>): Promise<void> {
  if (!wanted.size) return;
  await open()("readwrite", (table) => {
    try {
      for (const [name, file] of wanted) file ? table.put(file, name) : table.delete(name);
    } catch {
      table.transaction.abort();
    }
    return promisifyRequest(table.transaction);
  });
  otherTabs.postMessage("");
  readAgain();
}

function readAgain(): void {
  files = undefined;
  changed();
}

otherTabs.onmessage = readAgain;
