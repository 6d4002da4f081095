// A course's packages. Only the names at the top of their folder are known at first. Looking one up lists the rest.

import type { Bytes } from "./bytes.ts";
import type { FileNode, FileSystem } from "./emscripten.ts";
import type { Pack, Package } from "./protocol.ts";

export const PACKAGES = "/lib/packages";

/** `read` fetches a pack, and `mount` adds packs to the file system. */
export function mountPackages(
  fs: FileSystem,
  packages: Package[],
  read: (pack: Pack) => Bytes,
  mount: (packs: Pack[]) => void,
): void {
  const waiting = new Set(packages);
  fs.mkdirTree(PACKAGES);
  const { node } = fs.lookupPath(PACKAGES), plain = node.node_ops;
  node.node_ops = {
    ...plain,
    readdir: (
      folder,
    ) => [...new Set([...plain.readdir!(folder) as string[], ...packages.flatMap(({ names }) => names)])],
    lookup(folder, name) {
      const found = new Set([...waiting].filter(({ names }) => names.includes(name as string)));
      // Several packages may fill one folder, which is looked up only until it exists.
      for (const { names } of found) {
        for (const other of waiting) if (other.names.some((name) => names.includes(name))) found.add(other);
      }
      if (!found.size) return plain.lookup!(folder, name);
      const packs: Pack[] = [...found].flatMap(({ listing }) => JSON.parse(new TextDecoder().decode(read(listing))));
      for (const one of found) waiting.delete(one);
      mount(packs);
      return fs.lookupPath(`${PACKAGES}/${name}`).node as FileNode;
    },
  };
}

/** Whether a module, such as `scipy.stats`, is part of a package. */
export function packageTest(packages: Package[]): (module: string) => boolean {
  const top = (name: string) => name.split(".")[0];
  const known = new Set(packages.flatMap(({ names }) => names.map(top)));
  return (module) => known.has(top(module));
}
