// Undoes toolchain/packs.py. Once ready it is synchronous, since Python may be waiting for a file.

import { gunzipSync } from "fflate";
import { ZSTDDecoder } from "zstddec";
import { fromBase64 } from "../page/files.ts";
import type { Bytes } from "./bytes.ts";

const GZIP_MARK = 0x1f;
const zstd = new ZSTDDecoder();

/** The decoder fetches its own code from a data: URL, which a host's content security policy may forbid. */
function startDecoder(): Promise<void> {
  const { fetch } = globalThis;
  globalThis.fetch = (url) => Promise.resolve(new Response(fromBase64(`${url}`.split(",")[1])));
  const started = zstd.init();
  globalThis.fetch = fetch;
  return started;
}

export const readyToUnpack = startDecoder();

export function unpack(packed: Uint8Array, size = packed.length): Bytes {
  if (packed.length !== size) throw new Error("cut short");
  return (packed[0] === GZIP_MARK ? gunzipSync(packed) : zstd.decode(packed)) as Bytes;
}
