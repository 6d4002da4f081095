import { createWidget } from "../kinds/index.ts";
import { element } from "../page/dom.ts";
import { pause } from "../page/pause.ts";
import { Output } from "../page/output.ts";
import { savesData, type Settings, settings } from "../page/settings.ts";
import * as shelf from "../progress/shelf.ts";
import * as work from "../progress/work.ts";
import { givesWay, isIdle, Job, warmUp } from "../python/client.ts";
import type { Done, OutputEvent, Request } from "../python/protocol.ts";
import { together } from "./dependents.ts";
import { Exercise } from "./exercise.ts";
import { neededIds, type Page } from "./widget.ts";

const LAYOUT_SLICE_MS = 10;
const LAYOUT_PAUSE_MS = 15;
const IDLE_POLL_MS = 50;

/** The browser has skipped the widgets that are far down (styles/arriving.css). Catch up after Python's start. */
async function layOutTheRest(roots: HTMLElement[]): Promise<void> {
  const { dataset } = document.documentElement;
  // After a leap down the page, what comes into view must have its true height before it is drawn.
  let top = 0;
  const scrolled = () => {
    if (Math.abs(scrollY - top) > innerHeight) delete dataset.lessonArriving;
    top = scrollY;
  };
  addEventListener("scroll", scrolled);
  const since = performance.now();
  while ("lessonArriving" in dataset && roots.length) {
    await pause(LAYOUT_PAUSE_MS);
    if (givesWay(since)) continue;
    for (const until = performance.now() + LAYOUT_SLICE_MS; roots.length && performance.now() < until;) {
      const few = roots.splice(0, 4);
      for (const root of few) root.classList.add("lesson-arrived");
      few[0].getBoundingClientRect();
    }
  }
  removeEventListener("scroll", scrolled);
  delete dataset.lessonArriving;
}

const rootsIn = (page: Document) => [...page.querySelectorAll<HTMLElement>(".lesson[data-spec]")];

function mount(roots: HTMLElement[], settings: Settings, left: AbortSignal): Page {
  const page: Page = { widgets: new Map(), settings, left };
  for (const root of roots) page.widgets.set(root.dataset.lesson!, createWidget(root, page));
  const restore = (key?: string) =>
    together(page, () => {
      for (const widget of page.widgets.values()) {
        if (key && key !== widget.key) continue;
        widget.restore(widget.saved);
        widget.showUndo();
      }
    });
  restore();
  work.watch("elsewhere", left, restore);
  return page;
}

export function mountWidgets(left: AbortSignal): Page {
  layOutTheRest(rootsIn(document));
  const page = mount(rootsIn(document), settings, left);
  const filesChanged = () => page.widgets.forEach((widget) => widget.filesChanged());
  shelf.changes.addEventListener("change", filesChanged, { signal: left });
  filesChanged();
  return page;
}

/** Some exercises of a page that has only been fetched, with the cells that they need. */
export function mountOffScreen(lesson: Document, settings: Settings, ids: string[], left: AbortSignal): Page {
  const roots = (ids: string[]) => rootsIn(lesson).filter((root) => ids.includes(root.dataset.lesson!));
  const needs = roots(ids).flatMap((root) => neededIds(JSON.parse(root.dataset.spec!), settings));
  return mount(roots([...ids, ...needs]), settings, left);
}

let grading: Promise<unknown> = Promise.resolve();

/** One at a time, and only while Python has nothing else to do. Under Save-Data, this does not start it. */
async function whenIdle(
  request: Request,
  seconds: number | undefined,
  left: AbortSignal,
): Promise<[Done, OutputEvent[]]> {
  if (!savesData && !left.aborted) warmUp();
  while (!isIdle() && !left.aborted) await pause(IDLE_POLL_MS);
  if (left.aborted) return [{ type: "done", status: "stopped" }, []];
  const output = new Output(element("div"));
  return [await new Job(request, { output: (event) => output.add(event) }, seconds).done, output.events];
}

export async function gradeAgain({ widgets, left }: Page): Promise<void> {
  const ask = (request: Request, seconds?: number) => {
    const answer = grading.then(() => whenIdle(request, seconds, left));
    grading = answer;
    return answer;
  };
  await Promise.all([...widgets.values()].map((widget) => widget instanceof Exercise && widget.gradeAgain(ask)));
}
