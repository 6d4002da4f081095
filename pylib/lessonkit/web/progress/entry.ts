// One entry of saved work: what the learner made in one cell or exercise, and how far they got with it.

import type { OutputEvent, Tree } from "../python/protocol.ts";

export const FORMAT = 3;

export type Verdict = "correct" | "wrong";

export interface Answer {
  code?: string;
  blanks?: string[];
  prediction?: string;
  picked?: number[];
  /** An arranged program: each line's key and indent. `code` then holds a copy to read. */
  lines?: string[];
  /** Digests of the options that `picked` counts in, and the text of the picked ones. */
  options?: string[];
  labels?: string[];
}

export interface Result {
  version: string;
  /** Identifies the learner's code behind it. */
  stamp: string;
  /** Of all that the author's side put into it. Format 1 has none, and no language. */
  fingerprint?: string;
  lang?: string;
  /** The shelf's files that the run used, each with its time, or 0 if it was not there. */
  files?: Record<string, number>;
  output?: OutputEvent[];
  verdict?: Verdict;
  feedback?: Tree;
}

/** By this the cell is recognised after the author has moved it. */
export interface Origin {
  title: string;
  kind: string;
  version: string;
  /** A digest of its page's ids. */
  outline: string;
  /** The ids above and below it; empty at the page's ends. */
  neighbours: string[];
  /** The other lessons that have a cell with this id. */
  namesakes: string[];
}

export interface UndoStep {
  by: "reset" | "solution" | "import" | "share";
  at: number;
  before: Work;
  /** A digest of the answer that the step left. */
  after: string;
}

export interface Work extends Answer {
  format?: number;
  /** When it was last changed, in milliseconds since 1970. */
  at?: number;
  /** The version of the author's code that the learner's answer started from. */
  base?: string;
  /** Only in format 1: the place among the page's cells without an id. */
  position?: number;
  origin?: Origin;
  lineFound?: boolean;
  tried?: boolean;
  solved?: boolean;
  /** The exercise's fingerprint when it was solved. */
  solvedFor?: string;
  /** The answer that solved it, once the learner has gone on to another. A teacher's report grades it again. */
  solvedWith?: Answer;
  hints?: number;
  solutionShown?: boolean;
  result?: Result;
  undo?: UndoStep[];
}

/** What a verdict is given for. */
export interface Graded {
  version: string;
  fingerprint: string;
}

/** Ids cannot contain "#" or "~". A key that ends in "~" and a number is that of work which is in no cell. */
export const keyOf = (lesson: string, id: string) => `${lesson}#${id}`;
export const plainKey = (key: string) => key.replace(/~\d*$/, "");
export const partsOf = (key: string) => [key.slice(0, key.lastIndexOf("#")), key.slice(key.lastIndexOf("#") + 1)];

export const answerOf = ({ code, blanks, prediction, picked, lines, options, labels }: Answer): Answer => ({
  code,
  blanks,
  prediction,
  picked,
  lines,
  options,
  labels,
});

export const hasAnswer = ({ code, blanks, prediction, picked }: Work) =>
  [code, prediction, ...blanks ?? []].some((text) => text?.trim()) || !!picked?.length;

/** Also counts an answer that only Undo would bring back. */
export const holdsWork = (work: Work) => hasAnswer(work) || !!work.undo?.some((step) => hasAnswer(step.before));

export const answerText = ({ code, blanks, prediction, picked, lines }: Work) =>
  JSON.stringify([lines ?? code, blanks, prediction, picked]);

export function sameAnswer(a: Work, b: Work): boolean {
  const byOption = (work: Work) => `${work.picked?.map((number) => work.options![number]).sort()}`;
  if (!a.options || !b.options) return answerText(a) === answerText(b);
  return byOption(a) === byOption(b) && answerText({ ...a, picked: [] }) === answerText({ ...b, picked: [] });
}

/** Format 1 knew only the version of the code. That has to do until the answer has been graded again. */
export const isSolved = (work: Work, { version, fingerprint }: Graded) =>
  work.solved === true && (work.solvedFor ? work.solvedFor === fingerprint : work.base === version);

/** True if a verdict or solved mark was given for something else than today's exercise, or may have been. */
export const needsGrading = ({ solved, solvedFor, result }: Work, { fingerprint }: Graded) =>
  (solved === true && solvedFor !== fingerprint) || (!!result?.verdict && result.fingerprint !== fingerprint);

/** The picked options as they are numbered today. Nothing is picked if one of them has gone. */
export function pickedNow(work: Work, options: string[], version: string): number[] {
  const { picked = [], options: then } = work;
  if (!then) return (work.result?.version ?? work.base) === version ? picked : [];
  const now = picked.map((number) => options[number] === then[number] ? number : options.indexOf(then[number]));
  return now.includes(-1) ? [] : now;
}
