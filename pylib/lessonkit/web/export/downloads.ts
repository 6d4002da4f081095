// Puts the learner's code and files into the script or notebook that lessonkit/export has prepared.

import { Order } from "../kinds/order.ts";
import { download, fileName, toBase64 } from "../page/files.ts";
import { ASSETS, say, settings, SITE } from "../page/settings.ts";
import * as shelf from "../progress/shelf.ts";
import { Exercise } from "../widgets/exercise.ts";
import type { Page, Widget } from "../widgets/widget.ts";
import { mentions, opening, type Preamble, script, type Source } from "./script.ts";

interface Notebook {
  cells: { cell_type: string; source: string; metadata: { lessonkit?: { id?: string; preamble?: boolean } } }[];
}

async function asset(name: string): Promise<Response> {
  const response = await fetch(ASSETS + name);
  if (!response.ok) throw new Error(`${response.status} for ${name}`);
  return response;
}

async function loadPreamble(): Promise<Preamble> {
  const { dataset } = document.querySelector<HTMLElement>("[data-lesson-preamble]")!;
  return (await asset(dataset.lessonPreamble!)).json();
}

const lessonName = () => settings.lesson.split("/").at(-1)!;

/** The service worker answers only GET, so this asks the host itself. */
const siteAnswers = async () =>
  navigator.onLine &&
  await fetch(SITE, { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(2000) }).catch(() => false);

/** Offline, a script could not fetch its data. So it takes along what the browser has saved for this page. */
async function savedData(): Promise<Source["assets"]> {
  const saved: Source["assets"] = {};
  for (const name of settings.data.length && !await siteAnswers() ? settings.data : []) {
    const content = await asset(name).then((response) => response.arrayBuffer()).catch(() => undefined);
    if (content) saved[name] = toBase64(new Uint8Array(content));
  }
  return saved;
}

async function sourceFor(preamble: Preamble, code: string[]): Promise<Source> {
  const files = mentions(code, preamble.shelfNames) ? [...await shelf.all()] : [];
  const encoded = Object.fromEntries(files.map(([name, file]) => [name, toBase64(file.data)]));
  return { site: SITE, shelf: encoded, assets: await savedData(), notebook: !!settings.notebook };
}

/** With a name in each blank that is still empty, so that Python's error says what to do. */
function codeOf(widget: Widget, preamble: Preamble): string {
  if (widget instanceof Order) return widget.codeWithUnusedLines;
  const blanks = widget.parts<HTMLInputElement>(".lesson-blank");
  if (!blanks.length) return widget.code;
  return widget.spec.around!.reduce((code, text, n) => code + (blanks[n - 1].value.trim() || preamble.blank) + text);
}

export async function downloadScript(widget: Widget): Promise<void> {
  const preamble = await loadPreamble();
  const needs = widget.needs.map((cell) => { // a solution that is withheld must not stand in for the learner's answer
    const needed = widget.page.widgets.get(cell.id);
    return needed instanceof Exercise && needed.withholdsSolution ? { ...cell, code: codeOf(needed, preamble) } : cell;
  });
  const cells = [...needs, { id: widget.id, code: codeOf(widget, preamble) }];
  const source = await sourceFor(preamble, cells.map(({ code }) => code));
  // With a "-" in its name it cannot hide a module from itself.
  const name = fileName(`${lessonName()} ${widget.id}`, "py");
  download(name, script(preamble, source, location.origin + location.pathname, cells));
  widget.status(say("downloaded", { name }));
}

export async function downloadNotebook(page: Page, template: string, tell: (text: string) => void): Promise<void> {
  const preamble = await loadPreamble(), notebook: Notebook = await (await asset(template)).json();
  for (const cell of notebook.cells) {
    const widget = page.widgets.get(cell.metadata.lessonkit?.id ?? "");
    if (cell.cell_type === "markdown") cell.source = cell.source.replaceAll(preamble.site, () => SITE);
    else if (widget) cell.source = codeOf(widget, preamble) ?? cell.source; // only editable code is in the page
  }
  const source = await sourceFor(preamble, notebook.cells.map((cell) => cell.source));
  notebook.cells.find((cell) => cell.metadata.lessonkit?.preamble)!.source = opening(preamble, source);
  const name = fileName(lessonName(), "ipynb");
  download(name, JSON.stringify(notebook, null, 1) + "\n");
  tell(say("downloaded", { name }));
}
