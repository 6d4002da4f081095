// What makes a course's next start quick, kept on the device: the unpacked interpreter, and a snapshot.
// Python starts without them too, so no failure here is reported.

import type { Launch } from "./protocol.ts";
import { type Layout, Snapshot } from "./snapshot.ts";

export class Shortcuts {
  /** All that a snapshot depends on. The browser is part of it, since the glue adapts to its features. */
  #maker: string;
  #missed = new Set<string>();

  constructor(readonly assets: string, readonly launch: Launch) {
    this.#maker = JSON.stringify([launch, import.meta.url, navigator.userAgent]);
  }

  async #cache(): Promise<Cache> {
    return await caches.open(`lessonkit-python:${new URL("../..", this.assets).pathname}`);
  }

  /** Each name has one entry, so a new deployment's takes the place of the old one's. */
  async #find(name: string, version: string): Promise<Response | undefined> {
    const saved = await (await this.#cache()).match(this.assets + name);
    if (saved?.headers.get("Version") === version) return saved;
    this.#missed.add(name);
  }

  #load<T>(name: string, version: string, use: (saved: Response) => Promise<T>): Promise<T | undefined> {
    return this.#find(name, version).then((saved) => saved && use(saved)).catch(() => undefined);
  }

  #save(name: string, parts: BlobPart[], headers: { Version: string } & Record<string, string>): void {
    const made = new Response(new Blob(parts), { headers });
    const put = async () => {
      if (this.#missed.has(name) && await this.#find(name, headers.Version)) return; // another worker was quicker
      await (await this.#cache()).put(this.assets + name, made);
    };
    put().catch(() => {});
  }

  interpreter(): Promise<WebAssembly.Module | undefined> {
    return this.#load("interpreter", this.launch.wasm, WebAssembly.compileStreaming);
  }

  saveInterpreter(wasm: BlobPart): void {
    this.#save("interpreter", [wasm], { Version: this.launch.wasm, "Content-Type": "application/wasm" });
  }

  snapshot(): Promise<Snapshot | undefined> {
    // A copy, because the bytes of a response cannot be released.
    const open = async (saved: Response) =>
      Snapshot.open(JSON.parse(saved.headers.get("Layout")!), new Uint8Array(await saved.arrayBuffer()).slice());
    return this.#load("snapshot", this.#maker, open);
  }

  /** The parts are copied before this returns. */
  saveSnapshot({ layout, parts }: { layout: Layout; parts: BlobPart[] }): void {
    this.#save("snapshot", parts, { Version: this.#maker, Layout: JSON.stringify(layout) });
  }
}
