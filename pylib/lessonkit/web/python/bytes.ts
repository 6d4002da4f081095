export type Bytes = Uint8Array<ArrayBuffer>;

/** Frees the memory now, where the browser can. An idle worker may never collect its garbage. */
export function release(bytes: Bytes): void {
  bytes.buffer.transfer?.(0);
}
