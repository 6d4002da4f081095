// What makes a course's next start quick, kept on the device: the unpacked interpreter, and a snapshot.
// Python starts without them too, so no failure here is reported.

import type { Launch } from "./protocol.ts";
import { type Layout, Snapshot } from "./snapshot.ts";

export class Shortcuts {
  /** All that a snapshot depends on. The browser is part of it, since the glue adapts to its features. */
  #maker: string;

  constructor(readonly assets: string, readonly launch: Launch) {
    this.#maker = JSON.stringify([launch, import.meta.url, navigator.userAgent]);
  }

  async #cache(): Promise<Cache> {
    return await caches.open(`lessonkit-python:${new URL("../..", this.assets).pathname}`);
  }

  /** Each name has one entry, so a new deployment's takes the place of the old one's. */
  #load<T>(name: string, version: string, use: (saved: Response) => Promise<T>): Promise<T | undefined> {
    return this.#cache().then((cache) => cache.match(this.assets + name))
      .then((saved) => saved?.headers.get("Version") === version ? use(saved) : undefined).catch(() => undefined);
  }

  #save(name: string, parts: BlobPart[], headers: Record<string, string>): void {
    const saved = new Response(new Blob(parts), { headers });
    this.#cache().then((cache) => cache.put(this.assets + name, saved)).catch(() => {});
  }

  interpreter(): Promise<WebAssembly.Module | undefined> {
    return this.#load("interpreter", this.launch.wasm, WebAssembly.compileStreaming);
  }

  saveInterpreter(wasm: BlobPart): void {
    this.#save("interpreter", [wasm], { Version: this.launch.wasm, "Content-Type": "application/wasm" });
  }

  snapshot(): Promise<Snapshot | undefined> {
    const open = async (saved: Response) =>
      Snapshot.open(JSON.parse(saved.headers.get("Layout")!), new Uint8Array(await saved.arrayBuffer()));
    return this.#load("snapshot", this.#maker, open);
  }

  /** The parts are copied before this returns. */
  saveSnapshot({ layout, parts }: { layout: Layout; parts: BlobPart[] }): void {
    this.#save("snapshot", parts, { Version: this.#maker, Layout: JSON.stringify(layout) });
  }
}
