// A course's packages. Their folders are empty at first, and are listed when Python looks into one.

import type { Bytes } from "./bytes.ts";
import type { FileNode } from "./emscripten.ts";
import type { Pack, Package } from "./protocol.ts";

export const PACKAGES = "/lib/packages";

/** `folder` makes one, `read` fetches a pack, and `mount` adds a pack to the file system. */
export function mountPackages(
  packages: Package[],
  folder: (path: string) => FileNode,
  read: (pack: Pack) => Bytes,
  mount: (pack: Pack) => void,
): void {
  const waiting = new Set(packages);
  let mounting = false;

  /** Several packages may share a folder. */
  function list(name: string): void {
    for (const one of mounting ? [] : waiting) {
      if (!one.folders.includes(name)) continue;
      const packs: Pack[] = JSON.parse(new TextDecoder().decode(read(one.listing)));
      waiting.delete(one);
      mounting = true;
      packs.forEach(mount);
      mounting = false;
    }
  }

  folder(PACKAGES);
  for (const name of new Set(packages.flatMap(({ folders }) => folders))) {
    const node = folder(`${PACKAGES}/${name}`), plain = node.node_ops;
    node.node_ops = {
      ...plain,
      readdir: (...asked) => (list(name), plain.readdir!(...asked)),
      lookup: (parent, child) => {
        list(name);
        return Object.getOwnPropertyDescriptor(node.contents, child as string)?.value ?? plain.lookup!(parent, child);
      },
    };
  }
}

/** Whether a module, such as `scipy.stats`, is part of a package. */
export function packageTest(packages: Package[]): (module: string) => boolean {
  const known = new Set(packages.flatMap(({ modules }) => modules));
  return (module) => known.has(module.split(".")[0]);
}
