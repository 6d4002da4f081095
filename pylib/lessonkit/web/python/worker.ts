// The browser's worker. Its first message starts Python; every message is answered by exactly one "done".

import { Downloads } from "./downloads.ts";
import type { Message, Start, ToWorker } from "./protocol.ts";
import { describe, type Serve, startPython } from "./python.ts";
import { pastCaches } from "./refetch.ts";
import { SnapshotStore } from "./snapshot-store.ts";

const send: (message: Message) => void = self.postMessage.bind(self);
let serve: Serve;

async function start(order: Start, fromSnapshot: boolean): Promise<Serve> {
  const { assets, launch, module, fresh } = order;
  const downloads = new Downloads(assets, fresh, send), snapshots = new SnapshotStore(assets, launch);
  const compiling = Promise.resolve(module ?? downloads.wasm(launch.wasm));
  const loading = Promise.resolve(fromSnapshot ? snapshots.load() : undefined);
  const [wasm, manifest, glue, saved] = await Promise.all([
    compiling,
    downloads.manifest(launch.manifest, compiling, loading),
    Promise.resolve(fresh && pastCaches(assets + launch.glue)).then(() => import(assets + launch.glue)),
    loading,
  ]);
  if (!module) send({ type: "compiled", module: wasm });
  try {
    return await startPython(glue, wasm, manifest, downloads, send, { saved, save: (taken) => snapshots.save(taken) });
  } catch (error) {
    if (saved) return start({ ...order, module: wasm }, false); // which replaces it
    throw error;
  }
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  if ("request" in data) return serve(data.request, data.shelf);
  try {
    serve = await start(data, !data.fresh);
    send({ type: "done", status: "ok" });
  } catch (error) {
    send({ type: "done", status: "failed", detail: describe(error) });
  }
};
