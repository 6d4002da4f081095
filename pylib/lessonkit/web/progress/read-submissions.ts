// For `lessonkit report`, under Deno. The first line in describes the course, and each later one holds a file's text.
// Each line gets one in reply.

import { read, Refusal } from "./archive.ts";
import { Cells } from "./placement.ts";
import { type Exercise, submission } from "./submission.ts";

const ANY_SHELF = { bytes: Infinity, name: "" }; // no Check reads the shelf

async function* lines(): AsyncGenerator<string> {
  let unfinished = "";
  for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    const [first, ...rest] = text.split("\n"), whole = [unfinished + first, ...rest];
    unfinished = whole.pop()!;
    yield* whole;
  }
}

const input = lines(), course = JSON.parse((await input.next()).value);
const cells = new Cells(course.index), exercises = new Map<string, Exercise>(Object.entries(course.exercises));
console.log("{}");
for await (const line of input) {
  try {
    const file = await read(new Blob([JSON.parse(line)]), ANY_SHELF);
    console.log(JSON.stringify(submission(file, cells, exercises, course.names)));
  } catch (error) {
    const { message, values } = error instanceof Refusal ? error : new Refusal("import_unreadable");
    console.log(JSON.stringify({ refusal: message, values }));
  }
}
