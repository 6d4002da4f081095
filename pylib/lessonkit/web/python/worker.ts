// The browser's worker. Its first message starts Python; every message is answered by exactly one "done".

import { Downloads } from "./downloads.ts";
import type { Message, ToWorker } from "./protocol.ts";
import { describe, type Serve, startPython } from "./python.ts";
import { pastCaches } from "./refetch.ts";

const send: (message: Message) => void = self.postMessage.bind(self);
let serve: Serve;

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  if ("request" in data) return serve(data.request, data.shelf);
  try {
    const { assets, launch } = data;
    const downloads = new Downloads(assets, data.fresh, send);
    const compiling = Promise.resolve(data.module ?? downloads.wasm(launch.wasm));
    const [wasm, manifest, glue] = await Promise.all([
      compiling,
      downloads.manifest(launch.manifest, compiling),
      Promise.resolve(data.fresh && pastCaches(assets + launch.glue)).then(() => import(assets + launch.glue)),
    ]);
    if (!data.module) send({ type: "compiled", module: wasm });
    serve = await startPython(glue, wasm, manifest, downloads, send);
    send({ type: "done", status: "ok" });
  } catch (error) {
    send({ type: "done", status: "failed", detail: describe(error) });
  }
};
