// What the build tells each page, and the engine's text in that page's language.

import type { Launch } from "../python/protocol.ts";

/** Written by cell_index.py. The same in every language. */
export interface CellFacts {
  /** A digest of all that the author's side puts into its output or verdict. */
  fingerprint: string;
  /** A digest of each option that can be picked, by its number. */
  options?: string[];
  /** The other lessons that use its id. */
  namesakes?: string[];
  /** The shelf's files that its code looked for at build time. */
  reads?: string[];
}

/** For each file: its largest size, and the pattern of its name. */
export interface ShelfLimits {
  bytes: number;
  name: string;
}

export interface Settings {
  build: string;
  /** The way from this page to the top of its course. */
  top: string;
  lang: string;
  /** What this page's work is saved under. Translations share it. */
  lesson: string;
  title: string;
  course: string;
  /** Changes when any cell of the course moves or changes. */
  layout: string;
  /** This page's ids, in order. */
  outline: { ids: string[]; digest: string };
  cells: Record<string, CellFacts>;
  /** Only on a notebook page: the cells that make its state, in the order in which they run, and the seed of each run. */
  notebook?: { cells: string[]; seed: string };
  /** From the strings of this lesson's other languages to this page's. */
  phrases: Record<string, string>;
  /** The search index for this page's language, from the top. */
  search: string;
  shelf: ShelfLimits;
  python: Launch;
  /** Modules to import ahead of time; null on a page that runs no code. */
  warm: string[] | null;
  /** The assets that hold the data files which this page's code opened at build time. */
  data: string[];
  /** Those of the packages that its code names. */
  packages: string[];
  words: Record<string, string>;
}

export function readSettings(page = document): Settings | undefined {
  const meta = page.querySelector<HTMLMetaElement>("meta[name=lessonkit]");
  return meta ? JSON.parse(meta.content) : undefined;
}

export let settings = readSettings()!;
export const adoptSettings = (next: Settings) => settings = next;

export const SCRIPTS = new URL("./", import.meta.url).href;
export const ASSETS = new URL("../", SCRIPTS).href;
export const SITE = new URL("../../", ASSETS).href;
/** Keeps the caches of two sites on one origin apart. */
export const COURSE = `lessonkit:${new URL(SITE).pathname}`;

/** bootstrap.js has found that Python cannot start here, and the page says why. */
export const unavailable = document.documentElement.hasAttribute("data-lesson-unavailable");
export const savesData = (navigator as { connection?: { saveData?: boolean } }).connection?.saveData === true;

export function say(key: string, values: Record<string, string | number> = {}): string {
  return settings.words[key].replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);
}

export const dateAndTime = (at: number) =>
  new Date(at).toLocaleString(settings.lang, { dateStyle: "medium", timeStyle: "short" });

export const megabytes = (bytes: number) =>
  (bytes / 1e6).toLocaleString(settings.lang, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
