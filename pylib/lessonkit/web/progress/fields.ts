// What each field of saved work may hold. Storage and imported files are both held to this.

import type { Answer, Work } from "./entry.ts";

type Test = (value: unknown) => boolean;

const LAST_DATE = 8.64e15;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const isText = (value: unknown): value is string => typeof value === "string";
const isFlag: Test = (value) => typeof value === "boolean";
export const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && value as number >= 0;
export const isTime = (value: unknown): value is number => isCount(value) && value <= LAST_DATE;
export const listOf = (test: Test): Test => (value) => Array.isArray(value) && value.every(test);
export const recordOf = (test: Test): Test => (value) => isObject(value) && Object.values(value).every(test);
const optional = (test: Test): Test => (value) => value === undefined || test(value);
export const shaped = (tests: Record<string, Test>): Test => (value) =>
  isObject(value) && Object.entries(tests).every(([name, test]) => test(value[name]));

const ANSWER: Record<keyof Answer, Test> = {
  code: isText,
  blanks: listOf(isText),
  prediction: isText,
  picked: listOf(isCount),
  lines: listOf(isText),
  options: listOf(isText),
  labels: listOf(isText),
};

const FIELDS: Record<keyof Work, Test> = {
  format: isCount,
  at: isTime,
  base: isText,
  ...ANSWER,
  position: isCount,
  origin: shaped({
    title: isText,
    kind: isText,
    version: isText,
    outline: isText,
    neighbours: listOf(isText),
    namesakes: listOf(isText),
  }),
  lineFound: isFlag,
  tried: isFlag,
  solved: isFlag,
  solvedFor: isText,
  solvedWith: (value) =>
    isObject(value) &&
    Object.entries(value).every(([name, part]) =>
      Object.hasOwn(ANSWER, name) && (part === undefined || fits(name, part))
    ),
  hints: isCount,
  solutionShown: isFlag,
  result: shaped({
    version: isText,
    stamp: isText,
    fingerprint: optional(isText),
    lang: optional(isText),
    files: optional(recordOf(isTime)),
    verdict: optional((value) => value === "correct" || value === "wrong"),
    output: optional(listOf(isObject)),
  }),
  undo: listOf(shaped({
    by: isText,
    at: isTime,
    after: isText,
    before: (value) => isObject(value) && Object.entries(value).every(isIntact),
  })),
};

export const isField = (name: string): name is keyof Work => Object.hasOwn(FIELDS, name);
export const fits = (name: string, value: unknown): boolean => isField(name) && FIELDS[name](value);
const isIntact = ([name, value]: [string, unknown]): boolean => !isField(name) || fits(name, value);

/** Without its damaged fields. Those that only a later release knows are left in. */
export const sanitize = (entry: unknown): Work =>
  Object.fromEntries((isObject(entry) ? Object.entries(entry) : []).filter(isIntact));
