// Slow needed cells are paid for once. The runner pauses after them, we copy its whole state, and a later request
// with the same cells goes on from that copy. runner/engine.py is the other side.
// A package's state is out of the runner's reach, so once one is imported every request starts from a copy.

import type { Interpreter } from "./emscripten.ts";
import { MemoryCopies, type MemoryCopy } from "./memory-copy.ts";
import { packageTest } from "./packages.ts";
import type { Cell, Package, Request } from "./protocol.ts";
import { FilesCopy, keepFunctionSlots, LibrariesCopy } from "./system-copy.ts";

const MAX_BYTES = 450e6;
const MAX_CHECKPOINTS = 200;
/** Rough speeds, to tell when a checkpoint saves more time than it costs. */
const BYTES_PER_SECOND = { save: 1e9, restore: 4e9 };

/** What the runner tells this file, and nobody else. */
export type Report =
  | { type: "runner.plan"; reusable: number }
  | { type: "runner.imported"; modules: string[] }
  | { type: "runner.importing" }
  | Pause;

export const isReport = (message: { type: string }): message is Report => message.type.startsWith("runner.");

interface Pause {
  type: "runner.paused";
  /** How many of the needed cells, and then the cell itself, have run. */
  cells: number;
  /** The rest of the request could not be reused. */
  last: boolean;
  /** What the cells have taken, since the request began or resumed. */
  seconds: number;
  /** The fields of the request that the state depends on, and the answers to input() that it has used up. */
  fields: Record<string, unknown>;
  inputs: string[];
}

/** Something that the cells did beyond Python's state. */
export interface Effect {
  /** False if a fresh run would now go another way. */
  holds?(): boolean;
  repeat(): void;
  /** The file on the shelf that it reads, or writes. */
  reads?: string;
  writes?: string;
}

interface State {
  memory: MemoryCopy;
  files: FilesCopy;
  libraries: LibrariesCopy;
  /** How many of the known library modules it has imported. */
  modules: number;
}

interface Checkpoint extends State {
  cells: Cell[];
  pause: Pause;
  effects: Effect[];
}

type Fields = Record<string, unknown> & { needs?: Cell[]; cell?: Cell; inputs?: string[] };

const cellsOf = ({ needs = [], cell }: Fields) => cell ? [...needs, cell] : needs;
const startsWith = (cells: Cell[], first: Cell[]) =>
  first.every(({ id, code, raises }, n) =>
    id === cells[n]?.id && code === cells[n].code && (!raises || cells[n].raises)
  );

export class Checkpoints {
  /** The effects of the current request so far. */
  effects: Effect[] = [];
  /** The least recently used comes first. */
  #all: Checkpoint[] = [];
  #copies: MemoryCopies;
  #reusable = 0;
  #forLearner = false;
  #pause?: Pause;
  /** Every library module that a request has imported, and how many of them the present state is sure to have. */
  #known = new Set<string>();
  #modules = 0;
  #isPackage: (module: string) => boolean;
  #usesPackages = false;
  /** Python as it is when no lesson code has run. Only in a course with packages. */
  #clean?: State;
  /** The pad or form that the last request was for. */
  #widget?: string;

  constructor(readonly python: Interpreter, readonly packages: Package[], readonly restartClock: () => void) {
    this.#isPackage = packageTest(packages);
    this.#copies = new MemoryCopies(python.module);
    keepFunctionSlots(python.module);
  }

  hear(report: Report): void {
    if (report.type === "runner.plan") this.#reusable = report.reusable;
    else if (report.type === "runner.paused") this.#pause = report;
    else if (report.type === "runner.importing") this.restartClock();
    else {
      const complete = this.#modules === this.#known.size;
      this.#learn(report.modules);
      if (complete) this.#modules = this.#known.size;
    }
  }

  #learn(modules: string[]): void {
    for (const name of modules) this.#known.add(name);
    this.#usesPackages ||= modules.some(this.#isPackage);
  }

  get canResetPackages(): boolean {
    return this.#clean?.libraries.restorable ?? true;
  }

  /** `serve` is the statement that starts a request from the beginning. */
  run(request: Request, serve: string): void {
    const fields = request as unknown as Fields, cells = cellsOf(fields);
    this.effects = [];
    this.#forLearner = !!fields.learner;
    if (this.packages.length && !this.#clean) this.#makeClean();
    if (request.op === "warm") this.#learn(request.modules.filter(this.#isPackage));
    this.#write(request);
    let base = this.#find(fields, cells), saved = 0;
    // A widget's namespace is meant to last from one call to the next.
    const widget = /^(prepare|call)$/.test(request.op) ? JSON.stringify([cells, request.stamp]) : undefined;
    if (base) {
      this.#restore(base);
      for (const effect of base.effects) effect.repeat();
    } else if (this.#usesPackages && (!widget || widget !== this.#widget)) {
      this.#makeClean();
      this.#write(request);
    }
    this.#widget = widget;
    for (let pause = this.#step(base ? "server.resume()" : serve); pause; pause = this.#step("server.proceed()")) {
      const needed = pause.cells <= (fields.needs?.length ?? 0);
      if (needed) this.restartClock();
      if (!this.#isWorthSaving(pause.seconds - saved, pause.last)) continue;
      const checkpoint = this.#save({ cells: cells.slice(0, pause.cells), pause, effects: [...this.effects] });
      if (needed || pause.last) base = checkpoint ?? base;
      saved = pause.seconds;
    }
    if (base && base.modules < this.#known.size && this.#all.includes(base)) this.#addImports(base);
    // Now, while nobody is waiting.
    if (!base && !widget && this.#usesPackages && this.#clean!.modules < this.#known.size) this.#makeClean();
  }

  #write(request: unknown): void {
    this.python.fs.writeFile("/request.json", JSON.stringify(request));
  }

  /** Go back to before any lesson code, with all libraries imported that have been since. */
  #makeClean(): void {
    const older = this.#clean;
    if (older && !older.libraries.restorable) return; // this Python is about to be replaced
    if (older) this.#putBack(older);
    if (older?.modules === this.#known.size) return;
    this.#import(older?.modules ?? 0);
    this.#clean = this.#copy(new FilesCopy(this.python.fs));
    if (older) this.#copies.free(older.memory);
  }

  #step(statement: string): Pause | undefined {
    this.#pause = undefined;
    this.python.run(statement);
    return this.#pause;
  }

  /** The checkpoint that leaves the fewest cells to run. */
  #find(request: Fields, cells: Cell[]): Checkpoint | undefined {
    const fits = ({ cells: done, pause, effects, libraries }: Checkpoint) =>
      Object.entries(pause.fields).every(([name, value]) => (request[name] || null) === (value || null)) &&
      pause.inputs.every((answer, n) => answer === request.inputs?.[n]) &&
      startsWith(cells, done) && effects.every((effect) => effect.holds?.() ?? true) && libraries.restorable;
    const best = (limit: number) =>
      this.#all.filter((one) => one.cells.length <= limit).sort((a, b) => b.cells.length - a.cells.length).find(fits);
    if (!best(cells.length)) return;
    this.python.run("server.plan()");
    return best(this.#reusable);
  }

  /** The last pause is sure to be wanted again. Any other must not slow its request down by much. */
  #isWorthSaving(seconds: number, last: boolean): boolean {
    const bytes = this.#copies.inUse;
    return seconds > (last ? 2 * bytes / BYTES_PER_SECOND.restore : 0.02 + 2 * bytes / BYTES_PER_SECOND.save);
  }

  #save(about: Pick<Checkpoint, "cells" | "pause" | "effects">): Checkpoint | undefined {
    const files = new FilesCopy(this.python.fs);
    if (this.#copies.inUse + files.bytes > MAX_BYTES) return;
    const checkpoint = { ...about, ...this.#copy(files) };
    this.#dropAll((older) => this.#replaces(checkpoint, older));
    if (this.#all.push(checkpoint) > MAX_CHECKPOINTS) this.#drop(this.#all[0]);
    return checkpoint;
  }

  #copy(files: FilesCopy): State {
    let room = MAX_BYTES - this.#all.reduce((sum, one) => sum + one.files.bytes, files.bytes);
    const memory = this.#copies.take((bytes) => {
      while (this.#all.length && this.#copies.bytes + bytes > room) room += this.#drop(this.#all[0]).files.bytes;
    });
    return { memory, files, libraries: LibrariesCopy.of(this.python.module), modules: this.#modules };
  }

  /** The build comes back to its few seeds. A learner's click never has the seed of an earlier one. */
  #replaces({ cells, pause }: Checkpoint, older: Checkpoint): boolean {
    const conditions = ({ fields, inputs }: Pause) => JSON.stringify([fields, inputs]);
    const [seed, olderSeed] = [pause.fields.seed, older.pause.fields.seed];
    if (this.#forLearner && seed && olderSeed && seed !== olderSeed) return true;
    return cells.length === older.cells.length && startsWith(cells, older.cells) &&
      conditions(pause) === conditions(older.pause);
  }

  #putBack(state: State): void {
    this.#copies.restore(state.memory);
    state.files.restore();
    state.libraries.restore();
    this.#modules = state.modules;
  }

  #restore(checkpoint: Checkpoint): void {
    this.#putBack(checkpoint);
    this.#all.push(...this.#all.splice(this.#all.indexOf(checkpoint), 1));
  }

  /** Going back also undoes later imports. So that each request need not repeat them, they join the checkpoint. */
  #addImports(checkpoint: Checkpoint): void {
    this.#restore(checkpoint);
    this.#import(checkpoint.modules);
    checkpoint.modules = this.#modules;
    this.#save(checkpoint);
    this.python.run("server.abandon()");
  }

  /** The known modules, from this one on. */
  #import(first: number): void {
    this.#write([...this.#known].slice(first));
    this.python.run("server.add_imports()");
    this.#modules = this.#known.size;
  }

  #drop(checkpoint: Checkpoint): Checkpoint {
    this.#all.splice(this.#all.indexOf(checkpoint), 1);
    this.#copies.free(checkpoint.memory);
    return checkpoint;
  }

  #dropAll(unwanted: (checkpoint: Checkpoint) => boolean): void {
    for (const checkpoint of this.#all.filter(unwanted)) this.#drop(checkpoint);
  }
}
