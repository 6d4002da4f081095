// Undoes toolchain/packs.py. Once ready it is synchronous, since Python may be waiting for a file.

import { gunzipSync } from "fflate";
import { ZSTDDecoder } from "zstddec";
import type { Bytes } from "./bytes.ts";

const GZIP_MARK = 0x1f;
const zstd = new ZSTDDecoder();

export const readyToUnpack: Promise<void> = zstd.init();

export function unpack(packed: Uint8Array, size = packed.length): Bytes {
  if (packed.length !== size) throw new Error("cut short");
  return (packed[0] === GZIP_MARK ? gunzipSync(packed) : zstd.decode(packed)) as Bytes;
}
