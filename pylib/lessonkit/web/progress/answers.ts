// What a saved answer stands for. The page and `lessonkit report` both go by this, so that their verdicts agree.

export const MAX_LEVEL = 8; // as in kinds/order.py

export interface Line {
  key: string;
  text: string;
  level: number;
}

export const filledIn = (around: string[], blanks: string[]) =>
  around.map((text, number) => text + (number + 1 < around.length ? blanks[number]?.trim() ?? "" : "")).join("");

/** The offered lines that `saved` names, with their levels. One that the author has changed or removed drops out. */
export function arranged<Offered extends Pick<Line, "key">>(offered: Offered[], saved: string[]): [Offered, number][] {
  const levels = new Map<Offered, number>();
  for (const [key, level] of saved.map((line) => line.split(":"))) {
    const line = offered.find((line) => line.key === key && !levels.has(line));
    if (line) levels.set(line, Math.max(0, Math.min(parseInt(level) || 0, MAX_LEVEL)));
  }
  return [...levels];
}

export const indented = (lines: Line[]) =>
  lines.map(({ text, level }) => text.replace(/^(?=.*\S)/gm, "    ".repeat(level))).join("\n");

export const allAmong = (some: number[], others: number[]) => some.every((number) => others.includes(number));
