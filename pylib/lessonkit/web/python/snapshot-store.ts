// Keeps one snapshot for each course on the device. Python starts without it too, so no failure here is reported.

import { type Layout, Snapshot } from "./snapshot.ts";

export class SnapshotStore {
  /** All that a snapshot depends on. The browser is part of it, since the glue adapts to its features. */
  #maker: string;

  constructor(readonly assets: string, launch: object) {
    this.#maker = JSON.stringify([launch, import.meta.url, navigator.userAgent]);
  }

  #cache(): Promise<Cache> {
    return caches.open(`lessonkit-python:${new URL("../..", this.assets).pathname}`);
  }

  async load(): Promise<Snapshot | undefined> {
    try {
      const saved = await (await this.#cache()).match(this.assets);
      if (saved?.headers.get("Maker") !== this.#maker) return undefined;
      return await Snapshot.open(JSON.parse(saved.headers.get("Layout")!), new Uint8Array(await saved.arrayBuffer()));
    } catch {
      return undefined;
    }
  }

  /** The parts are copied before this returns. */
  async save({ layout, parts }: { layout: Layout; parts: BlobPart[] }): Promise<void> {
    try {
      const saved = new Response(new Blob(parts), { headers: { Maker: this.#maker, Layout: JSON.stringify(layout) } });
      await (await this.#cache()).put(this.assets, saved);
    } catch {
      // Storage is blocked or full.
    }
  }
}
