// A learner's export as `lessonkit report` needs it: for each exercise, the answers to grade. It trusts no verdict.

import { digest } from "../page/digest.ts";
import { inCode, inOutput, type Phrases } from "../widgets/phrases.ts";
import { allAmong, arranged, filledIn, indented, type Line } from "./answers.ts";
import { type Export, Refusal } from "./archive.ts";
import { answerOf, answerText, hasAnswer, pickedNow, type Verdict, type Work } from "./entry.ts";
import { kinship, sameName } from "./migration.ts";
import { assign, type Cells } from "./placement.ts";

/** An exercise's controls in one language. Written by `controls` in the kind's Python module. */
export interface Controls {
  code?: string;
  around?: string[];
  lines?: Omit<Line, "level">[];
  typed?: boolean;
  right?: number[];
}

/** Written by reporting/exercises.py. */
export interface Exercise {
  version: string;
  options: string[];
  labels: string[];
  phrases: Phrases;
  /** The original's, and then those of each translation whose code differs. */
  controls: Controls[];
}

/** As in reporting/submissions.py. With neither a verdict nor attempts it is unfinished. */
export interface Answer {
  text: string;
  verdict?: Verdict;
  /** What Python is to grade, each with the number of its controls. One pass is enough. */
  attempts?: [number, string][];
}

/** Only the field that these controls save counts: the `code` of an arranged program is just a copy. */
function written({ around, lines, typed, code }: Controls, work: Work): string | undefined {
  if (around) {
    const blanks = around.slice(1).map((_, number) => work.blanks?.[number]?.replace(/[\r\n]/g, "") ?? "");
    return blanks.every((blank) => blank.trim()) ? filledIn(around, blanks) : undefined;
  }
  if (lines) {
    return indented(arranged(lines, work.lines ?? []).map(([line, level]) => ({ ...line, level }))) || undefined;
  }
  if (typed) return work.prediction?.trim() ? work.prediction : undefined;
  return work.code ?? (work.tried && !work.lineFound ? code : undefined);
}

function picked({ options, version, labels, controls: [{ right, code }] }: Exercise, work: Work): Answer | undefined {
  const numbers = [...new Set(pickedNow(work, options, version))].filter((number) => number in labels);
  if (!numbers.length) return undefined;
  const text = numbers.sort((a, b) => a - b).map((number) => labels[number]).join("\n");
  if (!allAmong(numbers, right!)) return { text, verdict: "wrong" };
  // A bug's faulty line is only the first step.
  return code === undefined ? { text, verdict: allAmong(right!, numbers) ? "correct" : "wrong" } : { text };
}

export function answerTo(exercise: Exercise, work: Work): Answer | undefined {
  const [original] = exercise.controls;
  if (original.right && !(original.code !== undefined && work.lineFound)) return picked(exercise, work);
  const [text, ...translations] = exercise.controls.map((controls) => written(controls, work));
  if (text === undefined) return undefined;
  const reworded = (original.typed ? inOutput : inCode)(text, exercise.phrases);
  const attempts = [...new Set([text, reworded])].map((each): [number, string] => [0, each]);
  return { text, attempts: [...attempts, ...translations.map((each, at): [number, string] => [at + 1, each ?? ""])] };
}

function entryFor(exercise: Exercise, work: Work) {
  return {
    answer: answerTo(exercise, work),
    earlier: work.solvedWith && answerTo(exercise, { ...work, ...answerOf(work.solvedWith) }),
    begun: hasAnswer(work) || !!work.hints,
    claimed: work.solved === true || work.result?.verdict === "correct",
    hints: work.hints ?? 0,
    solution_shown: work.solutionShown === true,
  };
}

/** `names` are the course's present and former ones. Throws a Refusal for another course's file. */
export function submission(file: Export, cells: Cells, exercises: Map<string, Exercise>, names: string[]) {
  const named = names.some((name) => sameName(name, file.course)), course = file.course.slice(0, 80);
  const isForeign = kinship(cells, file.work, named ? cells.index.name : file.course) === "foreign";
  if (isForeign) throw new Refusal(named ? "import_other_lessons" : "import_other_course", { course });
  if (!named) throw new Refusal("other_name", { course });
  const claims = [...file.work].map(([key, work]) => ({ key, work })), keys = assign(cells, claims);
  const placed = keys.map((key, number) => [key, claims[number].work] as const);
  const answered = placed.filter(([, work]) => hasAnswer(work));
  return {
    name: file.name ?? "",
    changed: claims.reduce((latest, { work }) => Math.max(latest, work.at ?? 0), 0),
    stamps: answered.map(([key, work]) => `${work.at} ${digest(key + answerText(work))}`),
    unplaced: answered.filter(([key]) => !cells.get(key)).length,
    entries: Object.fromEntries(
      placed.filter(([key]) => exercises.has(key)).map(([key, work]) => [key, entryFor(exercises.get(key)!, work)]),
    ),
  };
}
