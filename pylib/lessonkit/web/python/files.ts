// Python's file system. Every file of every pack is listed from the start; opening one fetches its pack.

import { type Bytes, release } from "./bytes.ts";
import type { FileNode, FileSystem } from "./emscripten.ts";
import { mountPackages } from "./packages.ts";
import type { Manifest, Pack } from "./protocol.ts";

const READ_ONLY_FILE = 0o100444;
const IO_ERROR = 29;

export interface Contents {
  /** The pack's unzipped chunks. Python is waiting, so this cannot be asynchronous. */
  of(pack: Pack): Bytes[];
  /** Resolves once the early packs after the first are here too. */
  arrived?: Promise<unknown>;
  touched?(path: string): void;
}

function fill(pack: Pack, nodes: FileNode[], chunks: Bytes[]): Bytes {
  const whole = new Uint8Array(pack.files.reduce((sum, [, size]) => sum + size, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
    release(chunk);
  }
  if (offset !== whole.length) throw new Error(`${pack.chunks[0][0]}: cut short`);
  offset = 0;
  for (const node of nodes) node.contents = whole.subarray(offset, offset += node.usedBytes);
  return whole;
}

/** Looking at a file's size, listing a folder or missing a name in it all make a result depend on it. */
function onLook(node: FileNode, looked: () => void): void {
  const watched = { ...node.node_ops };
  for (const name of ["getattr", "lookup", "readdir"]) {
    const plain = watched[name];
    if (plain) watched[name] = (...asked) => (looked(), plain(...asked));
  }
  node.node_ops = watched;
}

/**
 * `failed` hears of a download that went wrong, since Python sees only an I/O error.
 * The function that is returned frees a pack's memory. If one of its files is opened after that, it is fetched again.
 */
export function mountPacks(
  fs: FileSystem,
  { packs, packages = [] }: Manifest,
  contents: Contents,
  failed: (error: unknown) => void,
): (pack: Pack) => void {
  const filled = new Map<Pack, Bytes>();
  const folders = new Map<string, FileNode>();
  const folder = (path: string) => {
    if (!folders.has(path)) {
      fs.mkdirTree(path);
      folders.set(path, fs.lookupPath(path).node);
      if (contents.touched && path.startsWith("/course/")) {
        folder(path.slice(0, path.lastIndexOf("/")));
        onLook(folders.get(path)!, () => contents.touched!(path));
      }
    }
    return folders.get(path)!;
  };
  for (const path of ["/course/modules", "/course/data", "/shelf"]) folder(path);

  const read = (pack: Pack, nodes: FileNode[] = []) => {
    try {
      return fill(pack, nodes, contents.of(pack));
    } catch (error) {
      failed(error);
      throw new fs.ErrnoError(IO_ERROR);
    }
  };
  const mount = (pack: Pack) => {
    const nodes: FileNode[] = pack.files.map(([path, size]) => {
      const slash = path.lastIndexOf("/");
      const node = fs.filesystems.MEMFS.createNode(
        folder(path.slice(0, slash)),
        path.slice(slash + 1),
        READ_ONLY_FILE,
        0,
      );
      node.usedBytes = size;
      node.stream_ops = {
        ...node.stream_ops,
        open() {
          contents.touched?.(path);
          if (!filled.has(pack)) filled.set(pack, read(pack, nodes));
        },
      };
      // An import that finds its .pyc only looks at the source.
      if (contents.touched && path.startsWith("/course/")) onLook(node, () => contents.touched!(path));
      return node;
    });
  };
  packs.forEach(mount);
  mountPackages(packages, folder, read, mount);
  return (pack) => {
    if (filled.has(pack)) release(filled.get(pack)!);
    filled.delete(pack);
  };
}

export function stockShelf(fs: FileSystem, files: [string, Uint8Array][]): void {
  for (const name of fs.readdir("/shelf")) if (!/^\.\.?$/.test(name)) fs.unlink(`/shelf/${name}`);
  for (const [name, data] of files) fs.writeFile(`/shelf/${name}`, data);
}
