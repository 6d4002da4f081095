// The messages between the page and Python. runner/protocol.py describes the other side.

/** [tag, attributes, ...children]. Never markup, so that text always stays text. */
export type Tree = [string, Record<string, string>, ...(Tree | string)[]];

export interface Cell {
  id: string;
  code: string;
}

export interface Request {
  op: "run" | "check" | "predict" | "trace" | "complete" | "prepare" | "call" | "vet" | "script" | "warm";
  cell?: Cell;
  [field: string]: unknown;
}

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
  status: "ok" | "error" | "input" | "crashed" | "failed" | "stopped" | "timeout";
  detail?: string;
  /** This Python has grown large or is in doubt, and should be replaced. */
  worn?: boolean;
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
  /** The data file being fetched; empty for Python itself. */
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

export interface Manifest {
  packs: Pack[];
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
