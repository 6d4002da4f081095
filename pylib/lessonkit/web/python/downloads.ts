// The worker's downloads. Assets are named after their content, so a cached copy is good unless it proves broken.

import type { Bytes } from "./bytes.ts";
import type { Launch, Loading, Manifest, Pack } from "./protocol.ts";
import { readyToUnpack, unpack } from "./unpack.ts";

const SILENCE_MS = 30_000;
const REPORTS = 100;

const bytes = (pack: Pack) => pack.chunks.reduce((sum, [, size]) => sum + size, 0);

export const blame = (name: string) => (error: Error): never => {
  throw new Error(`${name}: ${error.message}`);
};

export class Downloads {
  #loaded = 0;
  #total = 0;
  #reported = 0;
  #early = new Map<Pack, Bytes[]>();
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

  async #fetch(name: string): Promise<Response> {
    const url = this.assets + name;
    const response = await fetch(url, { cache: this.fresh ? "reload" : "force-cache" }).catch(async (error) => {
      // When Firefox is offline, it fails a worker's fetch without asking the service worker.
      const saved = await globalThis.caches?.match(url, { ignoreVary: true }).catch(() => undefined);
      if (!saved) throw error;
      return saved;
    });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return response;
  }

  async #fetchCounted(name: string): Promise<Uint8Array> {
    const counter = new TransformStream<Uint8Array>({
      transform: (part, onward) => (this.#advance(part.length), onward.enqueue(part)),
    });
    const counted = new Response((await this.#fetch(name)).body!.pipeThrough(counter));
    const [buffer] = await Promise.all([counted.arrayBuffer(), readyToUnpack]);
    return new Uint8Array(buffer);
  }

  async #prefetch(pack: Pack): Promise<void> {
    const chunks = pack.chunks.map(([name, size]) =>
      this.#fetchCounted(name).then((packed) => unpack(packed, size)).catch(blame(name))
    );
    this.#early.set(pack, await Promise.all(chunks));
  }

  /**
   * Resolves once the interpreter and the first pack are here. Only then do the other early packs get the line,
   * so that Python starts while they download. What the device `has` is not fetched.
   */
  async begin(launch: Launch, has: { interpreter: boolean; snapshot: boolean }) {
    const fetching = has.interpreter ? undefined : this.#fetchCounted(launch.wasm).catch(blame(launch.wasm));
    fetching?.catch(() => {}); // it is awaited later
    const listing = this.#fetch(launch.manifest).then((response) => response.json()).catch(blame(launch.manifest));
    const manifest: Manifest = await listing;
    const early = manifest.packs.filter(({ when }) => when === "first" || (when === "start" && !has.snapshot));
    this.#total = early.reduce((sum, pack) => sum + bytes(pack), fetching ? manifest.wasmBytes : 0);
    await Promise.all([fetching, this.#prefetch(early[0])]);
    this.arrived = Promise.all(early.slice(1).map((pack) => this.#prefetch(pack)));
    this.arrived.catch(() => {}); // likewise
    const wasm = await fetching?.then((packed) => unpack(packed, manifest.wasmBytes)).catch(blame(launch.wasm));
    return { manifest, wasm };
  }

  of(pack: Pack): Bytes[] {
    const ready = this.#early.get(pack);
    this.#early.delete(pack);
    if (ready) return ready;
    const file = pack.files[0][0].match(/^\/course\/data\/(.*)|^\/lib\/packages\/(\w+)/)?.slice(1).join("") ?? "";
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
      return unpack(new Uint8Array(request.response), size);
    } catch (error) {
      if (lastTry) blame(name)(error as Error);
    }
  }
}
