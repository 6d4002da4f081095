// The worker's downloads. Assets are named after their content, so a cached copy is good unless it proves broken.

import { gunzipSync } from "fflate";
import type { Bytes } from "./bytes.ts";
import type { Loading, Manifest, Pack } from "./protocol.ts";

const SILENCE_MS = 30_000;
const REPORTS = 100;
const WASM_GZIP_RATIO = 0.37; // the wasm is counted after the host's gzip is undone, and the packs before ours is

const bytes = (pack: Pack) => pack.chunks.reduce((sum, [, size]) => sum + size, 0);

export class Downloads {
  #loaded = 0;
  #total = 0;
  #reported = 0;
  #eager = new Map<Pack, Bytes[]>();
  arrived?: Promise<unknown>;

  /** `fresh` goes past every cache, for a retry. */
  constructor(readonly assets: string, readonly fresh: boolean, readonly report: (progress: Loading) => void) {}

  #advance(count: number): void {
    this.#loaded += count;
    if (this.#total && this.#loaded - this.#reported > this.#total / REPORTS) {
      this.#reported = this.#loaded;
      this.report({ type: "loading", file: "", loaded: Math.min(this.#loaded, this.#total), total: this.#total });
    }
  }

  async #count(response: Response, weight: number): Promise<void> {
    const reader = response.body!.getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      this.#advance(part.value.length * weight);
    }
  }

  async #fetch<T>(name: string, weight: number, use: (response: Response) => Promise<T>): Promise<T> {
    try {
      const cache = this.fresh ? "reload" : "force-cache";
      const response = await fetch(this.assets + name, { cache });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      const [, result] = await Promise.all([this.#count(response.clone(), weight), use(response)]);
      return result;
    } catch (error) {
      throw new Error(`${name}: ${(error as Error).message}`);
    }
  }

  wasm(name: string): Promise<WebAssembly.Module> {
    return this.#fetch(
      name,
      WASM_GZIP_RATIO,
      async (response) =>
        response.headers.get("Content-Type") === "application/wasm"
          ? WebAssembly.compileStreaming(response)
          : WebAssembly.compile(await response.arrayBuffer()),
    );
  }

  async #prefetch(pack: Pack): Promise<void> {
    const unzip = async (response: Response) =>
      new Uint8Array(await new Response(response.body!.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
    this.#eager.set(pack, await Promise.all(pack.chunks.map(([chunk]) => this.#fetch(chunk, 1, unzip))));
  }

  /**
   * The manifest, once its first pack and the `interpreter` are here. Only then do the other early packs get the line,
   * so that Python starts while they download. A `snapshot` spares the packs of the start.
   */
  async manifest(name: string, interpreter: Promise<unknown>, snapshot: Promise<unknown>): Promise<Manifest> {
    const manifest: Manifest = await this.#fetch(name, 0, (response) => response.json());
    const started = await snapshot;
    const eager = manifest.packs.filter(({ when }) => when === "first" || (when === "start" && !started));
    this.#total = eager.reduce((sum, pack) => sum + bytes(pack), manifest.wasmBytes * WASM_GZIP_RATIO);
    await Promise.all([this.#prefetch(eager[0]), interpreter]);
    this.arrived = Promise.all(eager.slice(1).map((pack) => this.#prefetch(pack)));
    this.arrived.catch(() => {}); // it is awaited later
    return manifest;
  }

  of(pack: Pack): Bytes[] {
    const ready = this.#eager.get(pack);
    this.#eager.delete(pack);
    if (ready) return ready;
    const file = pack.files[0][0].match(/^\/course\/data\/(.*)/)?.[1] ?? "";
    const progress: Loading = { type: "loading", file, loaded: 0, total: bytes(pack) };
    this.report(progress);
    return pack.chunks.map(([name, size]) => {
      const chunk = this.#fetchNow(name, size, false) ?? this.#fetchNow(name, size, true)!;
      progress.loaded += size;
      this.report({ ...progress, asset: name });
      return chunk;
    });
  }

  #fetchNow(name: string, size: number, lastTry: boolean): Bytes | undefined {
    try {
      const request = new XMLHttpRequest();
      request.open("GET", this.assets + name, false);
      request.responseType = "arraybuffer";
      request.timeout = SILENCE_MS + size / 20; // allows for 160 kbit/s
      if (lastTry) request.setRequestHeader("Cache-Control", "no-cache");
      request.send();
      if (request.status !== 200) throw new Error(`HTTP ${request.status}`);
      if (request.response.byteLength !== size) throw new Error("cut short");
      return gunzipSync(new Uint8Array(request.response)) as Bytes;
    } catch (error) {
      if (lastTry) throw new Error(`${name}: ${(error as Error).message}`);
    }
  }
}
