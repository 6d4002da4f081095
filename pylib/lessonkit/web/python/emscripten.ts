// Starts Pyodide's CPython without Pyodide's JavaScript bridge, which the runner does not need.
// This file, files.ts, packages.ts, snapshot.ts and the two *-copy.ts are all that depend on Emscripten's and Pyodide's insides.

import { PACKAGES } from "./packages.ts";
import { type Insides, type Snapshot, type Taken, takeSnapshot } from "./snapshot.ts";

export interface FileNode {
  contents: Uint8Array;
  usedBytes: number;
  mode: number;
  node_ops: Record<string, ((...asked: unknown[]) => unknown) | undefined>;
  stream_ops: { open?(stream: { node: FileNode }): void };
}

export interface FileSystem {
  ErrnoError: new (code: number) => Error;
  ignorePermissions: boolean;
  mkdirTree(path: string): void;
  lookupPath(path: string): { node: FileNode };
  filesystems: { MEMFS: { createNode(parent: FileNode, name: string, mode: number, device: number): FileNode } };
  readdir(path: string): string[];
  readFile(path: string): Uint8Array;
  unlink(path: string): void;
  writeFile(path: string, data: string | Uint8Array): void;
  makedev(major: number, minor: number): number;
  mkdev(path: string, device: number): void;
  registerDevice(
    device: number,
    operations: { write(stream: unknown, heap: Int8Array, offset: number, length: number): number },
  ): void;
}

interface Module extends Insides {
  FS: FileSystem;
  ENV: Record<string, string>;
  stringToNewUTF8(text: string): number;
  _PyRun_SimpleString(code: number): number;
  _free(pointer: number): void;
}

export interface Interpreter {
  fs: FileSystem;
  module: Insides;
  /** Throws if the statement raises or brings the interpreter down. */
  run(statement: string): void;
  heapBytes(): number;
  snapshot(): Taken;
}

export type Glue = { default(settings: object): Promise<Module> };

const MAX_HEAP_BYTES = 1 << 30;
const WASM_PAGE = 1 << 16;

/** Past the limit Python raises MemoryError. Without one, a phone would close the tab. */
function limitMemory(): void {
  const grow = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pages: number) {
    if (this.buffer.byteLength + pages * WASM_PAGE > MAX_HEAP_BYTES) throw new RangeError("memory limit");
    return grow.call(this, pages);
  };
}

export async function startInterpreter(
  glue: Glue,
  wasm: WebAssembly.Module,
  path: string,
  prepare: (fs: FileSystem) => void,
  snapshot?: Snapshot,
): Promise<Interpreter> {
  limitMemory();
  const complaints: string[] = [];
  const complain = (line: string) => complaints.length < 30 && complaints.push(line);
  const errorMarker = Symbol();
  const module = await new Promise<Module>((resolve, reject) => {
    glue.default({
      API: { config: {}, runtimeEnv: {} },
      thisProgram: "/python",
      arguments: ["-S"],
      noInitialRun: !!snapshot,
      noExitRuntime: true,
      print: complain,
      printErr: complain,
      stdin: () => null,
      preRun: [(early: Module) => {
        // A fixed hash seed makes sets print in the same order for the build and for every learner.
        Object.assign(early.ENV, {
          PYTHONPATH: path,
          HOME: "/home/learner",
          LD_LIBRARY_PATH: PACKAGES,
          NO_COLOR: "1",
          PYTHONINSPECT: "1",
          PYTHONHASHSEED: "0",
        });
        prepare(early.FS);
        snapshot?.link(early);
      }],
      instantiateWasm(imports: WebAssembly.Imports, done: (...made: unknown[]) => void) {
        imports.env.Jsv_GetError_import = () => errorMarker;
        imports.env.JsvError_Check = (value: unknown) => value === errorMarker;
        WebAssembly.instantiate(wasm, imports).then((instance) => done(instance, wasm)).catch(reject);
        return {};
      },
    }).then(resolve, reject);
  });
  snapshot?.fill(module);
  module.FS.ignorePermissions = false;
  return {
    fs: module.FS,
    module,
    heapBytes: () => module.HEAPU8.length,
    snapshot: () => takeSnapshot(module),
    run(statement) {
      const code = module.stringToNewUTF8(statement);
      if (module._PyRun_SimpleString(code)) throw new Error(complaints.join("\n"));
      module._free(code);
    },
  };
}
