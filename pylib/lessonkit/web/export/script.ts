// Writes a downloaded script. It uses nothing of the page, so that tests can run it for every cell of a course.

import type { Cell } from "../python/protocol.ts";

/** Written by export/preamble.py. */
export interface Preamble {
  /** What stands for the site's address in a notebook's links. */
  site: string;
  /** What stands for a blank that is not filled in. */
  blank: string;
  lang: string;
  /** A comment that names the packages to install. */
  requirements: string;
  /** Code that unpacks the modules, and code that runs a script's cells. */
  unpack: string;
  run: string;
  /** Code that mentions none of `names` needs no modules or data, and none of `shelfNames` no shelf. */
  names: string[];
  shelfNames: string[];
}

/** The site's address, and the files that go along, in base64. */
export interface Source {
  site: string;
  shelf: Record<string, string>;
  assets: Record<string, string>;
  /** It comes from a notebook page. */
  notebook?: boolean;
}

// Valid in a cell, but not in the middle of a file; or a line that export/standalone/script.py would misread.
const NEEDS_QUOTING = /__future__|\bawait\b|\basync\s+(for|with)\b|^global\b|^#( %%|\|)/m;
const ENDS_WITH_PRINT = /(^|\n) *print\([^;\n]*\)$/;

export const mentions = (code: string[], names: string[]) =>
  code.some((text) => names.some((name) => text.includes(name)));

export function opening(preamble: Preamble, { site, shelf, assets, notebook }: Source): string {
  const settings = [site, preamble.lang, shelf, assets].map((value) => JSON.stringify(value));
  return `${preamble.requirements}\n${preamble.unpack}\nstandalone.start(${settings.join(", ")}${
    notebook ? ", True" : ""
  })`;
}

/** `cells` are those that the last one needs, and then itself. */
export function script(preamble: Preamble, source: Source, address: string, cells: Cell[]): string {
  const code = cells.map((cell) => cell.code.trimEnd());
  const plain = code.length === 1 && ENDS_WITH_PRINT.test(code[0]) && !NEEDS_QUOTING.test(code[0]) &&
    !mentions(code, [...preamble.names, "class ", "display"]); // before Python 3.14, a class cannot name itself in an annotation
  const head = plain ? preamble.requirements : `${opening(preamble, source)}\n${preamble.run}`;
  const sections = cells.map(({ id, raises }, n) => {
    // A cell that is meant to raise may hold a SyntaxError, which would spoil the whole file.
    const text = raises || NEEDS_QUOTING.test(code[n]) ? "#| " + code[n].replaceAll("\n", "\n#| ") : code[n];
    return `# %% ${id}${raises ? " (raises)" : ""}\n${text}`;
  });
  return [`# ${address}\n${head}`, ...sections].join("\n\n\n") + "\n";
}
