// A picture from the learner's device, as ink. It never leaves the page.

import { element } from "../page/dom.ts";

export const MAX_PHOTO_BYTES = 40e6;
const LONGEST_SIDE = 1000;

export interface Photo {
  picture: HTMLCanvasElement;
  ink: Uint8Array;
}

/** Rejects a file that is too large or no picture. */
export async function readPhoto(file: File): Promise<Photo> {
  if (file.size > MAX_PHOTO_BYTES) throw new RangeError("too large");
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(1, Math.round(side * scale)));
  const picture = element("canvas", { width, height });
  const context = picture.getContext("2d", { willReadFrequently: true })!;
  Object.assign(context, { fillStyle: "white", imageSmoothingQuality: "high" }); // what is transparent is paper
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  const { data } = context.getImageData(0, 0, width, height);
  const brightness = (at: number) => 0.299 * data[at] + 0.587 * data[at + 1] + 0.114 * data[at + 2];
  return { picture, ink: new Uint8Array(width * height).map((_, at) => 255 - Math.round(brightness(4 * at))) };
}
