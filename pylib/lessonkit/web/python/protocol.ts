// The messages between the page and Python. runner/protocol.py describes the other side.

/** [tag, attributes, ...children]. Never markup, so that text always stays text. */
export type Tree = [string, Record<string, string>, ...(Tree | string)[]];

export interface Cell {
  id: string;
  code: string;
  /** A needed cell that is meant to: the run goes on with what it had done by then. */
  raises?: boolean;
}

/** What an answer is graded against. The build makes it, and the page only hands it on. */
export type Key = unknown;

/** What any request may carry. */
interface Common {
  /** The client sets this and `stamp`, which changes when the shelf does. */
  lang?: string;
  stamp?: number;
  /** A run that is repeated to answer input() must draw the same random numbers. */
  seed?: string;
  inputs?: string[];
  /** The page is a notebook, so values are written as Jupyter writes them. */
  notebook?: boolean;
  /** Someone is there to answer input(), and their shelf may be used. */
  learner?: boolean;
  /** The code is from someone else's link, and must leave nothing behind. */
  foreign?: boolean;
}

interface CellRequest<Op> extends Common {
  op: Op;
  cell: Cell;
  needs: Cell[];
}

export interface CheckRequest extends CellRequest<"check"> {
  inputs: string[];
  seed: string;
  key: Key;
}

export interface PredictRequest extends Common {
  op: "predict";
  answer: string;
  key: Key;
}

export interface CompleteRequest extends CellRequest<"complete"> {
  before_cursor: string;
}

/** What a pad adds to a call. */
export interface Drawing {
  ink?: { width: number; height: number; grid: boolean; colour?: boolean; data: string };
  strokes?: number[][][];
}

export interface CallRequest extends CellRequest<"call">, Drawing {
  values: Record<string, string | boolean>;
  action?: string;
}

export interface ValidateRequest extends CellRequest<"validate"> {
  name: string;
  data: string;
}

/** The worker runs the JavaScript, and adds what it printed and threw for Python to present. */
export interface ScriptRequest extends CellRequest<"script"> {
  printed?: string;
  thrown?: string | null;
}

export interface WarmRequest extends Common {
  op: "warm";
  modules: string[];
}

export type Request =
  | CellRequest<"run">
  | CellRequest<"trace">
  | CellRequest<"prepare">
  | CheckRequest
  | PredictRequest
  | CompleteRequest
  | CallRequest
  | ValidateRequest
  | ScriptRequest
  | WarmRequest;

export type OutputEvent =
  | { type: "text"; stream: "out" | "err"; text: string }
  | { type: "view"; node: Tree; key: string | null };

export interface Recording {
  steps: { lines: [number, number]; variables: Record<string, number>; events: number }[];
  views: Tree[];
  events: OutputEvent[];
  capped: boolean;
}

export interface Done {
  type: "done";
  /** "failed" is the fault of the runtime or its download; "crashed" and "timeout" are the code's. */
  status: "ok" | "error" | "input" | "crashed" | "failed" | "stopped" | "timeout" | "shelf_changed";
  /** The page adds the shelf's files that the run used, each with its time, or 0 if it was not there. */
  files?: Record<string, number>;
  detail?: string;
  /** The message for a failure whose cause is known. */
  cause?: "failed_wasm_policy" | "failed_policy" | "failed_memory";
  /** This Python has grown large or is in doubt, and should be replaced. */
  needsRestart?: boolean;
  prompt?: string;
  error?: { lines: Record<string, number> };
  verdict?: "correct" | "wrong";
  feedback?: Tree;
  recording?: Recording;
  options?: { label: string; detail?: string; info?: string }[];
  reading?: string;
  ink?: number[];
  refusal?: string;
}

export interface Loading {
  type: "loading";
  /** The data file or package being fetched; empty for Python itself. */
  file: string;
  /** The asset that has just arrived. */
  asset?: string;
  loaded: number;
  total: number;
}

export type Message =
  | OutputEvent
  | Done
  | Loading
  /** A slow needed cell or a package's import is over. The time limit starts anew, since the next run is spared that. */
  | { type: "needed" }
  | { type: "read"; name: string }
  | { type: "keep"; name: string; data: string }
  | { type: "compiled"; module: WebAssembly.Module };

export interface Launch {
  wasm: string;
  glue: string;
  manifest: string;
}

export interface Pack {
  /** "start" holds what Python's start imports, "first" comes before any code runs, and "later" when it is opened. */
  when: "start" | "first" | "later";
  files: [path: string, size: number][];
  chunks: [name: string, size: number][];
}

export interface Package {
  modules: string[];
  folders: string[];
  /** One file, which lists the packs of its folders as JSON. */
  listing: Pack;
}

export interface Manifest {
  packs: Pack[];
  packages?: Package[];
  path: string;
  /** Python statements: one that needs only the first pack, one that completes the start, and one for each request. */
  prelude: string;
  start: string;
  serve: string;
  wasmBytes: number;
}

export interface Start {
  assets: string;
  launch: Launch;
  module?: WebAssembly.Module;
  /** Go past every cache, for a retry. */
  fresh: boolean;
}

export type ToWorker = Start | { request: Request; shelf?: [string, Uint8Array][] };
