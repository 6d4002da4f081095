// One Python with the runner in it, the same for the browser's worker and for the build.

import { Checkpoints, isReport, type Report } from "./checkpoints.ts";
import { type Glue, startInterpreter } from "./emscripten.ts";
import { type Contents, mountPacks, stockShelf } from "./files.ts";
import type { Manifest, Message, Pack, Request } from "./protocol.ts";
import { limitRecursion } from "./recursion.ts";
import { runScript } from "./script.ts";
import { shelfEffect } from "./shelf-effects.ts";
import type { Snapshot, Taken } from "./snapshot.ts";

const RESTART_HEAP_BYTES = 450e6; // WebAssembly memory never shrinks

export const describe = (error: unknown) =>
  error instanceof Object ? `${Reflect.get(error, "message") ?? Reflect.get(error, "name") ?? error}` : `${error}`;

export type Serve = (request: Request, shelf?: [string, Uint8Array][]) => void;

/**
 * Starts from the `saved` snapshot, or else from nothing, and then offers one to `save`.
 * Each call of the returned function sends events, the last of which is always "done".
 */
export async function startPython(
  glue: Glue,
  wasm: WebAssembly.Module,
  manifest: Manifest,
  contents: Contents,
  send: (message: Message) => void,
  { saved, save }: { saved?: Snapshot; save?: (taken: Taken) => void } = {},
): Promise<Serve> {
  const decoder = new TextDecoder();
  let failure: unknown;
  let answered = false;
  let unload!: (pack: Pack) => void;

  let checkpoints: Checkpoints | undefined = undefined;

  function receive(message: Message | Report): void {
    if (isReport(message)) return void (failure || checkpoints?.hear(message));
    if (answered || failure) return; // after a failed download, Python's complaints are not about the learner's code
    if (message.type === "done") {
      answered = true;
      message.needsRestart = python.heapBytes() > RESTART_HEAP_BYTES || !checkpoints!.canResetPackages;
    }
    const effect = shelfEffect(python.fs, message, checkpoints!.effects, receive);
    if (effect) checkpoints!.effects.push(effect);
    send(message);
  }

  /** The build's result cache must learn of the files that the cells of a checkpoint opened. */
  const seen = new Set<string>();
  function touched(path: string): void {
    if (path.startsWith("/course/") && !seen.has(path)) checkpoints?.effects.push({ repeat: () => touched(path) });
    seen.add(path);
    contents.touched!(path);
  }
  const watched: Contents = { of: (pack) => contents.of(pack), touched: contents.touched && touched };

  const python = await startInterpreter(glue, wasm, manifest.path, (fs) => {
    unload = mountPacks(fs, manifest, watched, (error) => failure = error);
    const events = fs.makedev(64, 99);
    fs.registerDevice(events, {
      write(_stream, heap, offset, length) {
        receive(JSON.parse(decoder.decode(heap.subarray(offset, offset + length))));
        return length;
      },
    });
    fs.mkdev("/dev/events", events);
  }, saved);
  try {
    python.run(manifest.prelude); // after a snapshot these find all imported, which shows that it works
    await contents.arrived;
    python.run(manifest.start);
  } catch (error) {
    throw failure ?? error;
  }
  if (!saved) save?.(python.snapshot());
  manifest.packs.filter(({ when }) => when === "start").forEach(unload);

  limitRecursion(python.module);
  checkpoints = new Checkpoints(python, manifest.packages ?? [], () => send({ type: "needed" }));
  let crash: unknown;
  return (request, shelf) => {
    answered = false;
    failure = undefined;
    seen.clear();
    try {
      if (crash) throw crash; // it happened while tidying up after the last answer
      if (shelf) stockShelf(python.fs, shelf);
      checkpoints.run(request, manifest.serve);
      if (request.op === "script") runScript(python, request);
    } catch (error) {
      crash = error;
    }
    if (!answered) {
      send({
        type: "done",
        status: failure ? "failed" : "crashed",
        detail: describe(failure ?? crash),
        needsRestart: true,
      });
    }
  };
}
