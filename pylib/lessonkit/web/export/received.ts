// Shows the code of a share link apart from the learner's own. Nothing runs or is saved until they ask.

import { CodeCell } from "../kinds/cell.ts";
import { loadCourse } from "../page/course.ts";
import { button, element } from "../page/dom.ts";
import { say } from "../page/settings.ts";
import { address, inOurLanguage } from "../progress/completion.ts";
import { keyOf } from "../progress/entry.ts";
import { loadCells } from "../progress/host.ts";
import type { Cell } from "../python/protocol.ts";
import { type Page, Widget } from "../widgets/widget.ts";
import { type Shared, unpack } from "./link.ts";

const paragraph = (text: string) => element("div", { className: "lesson-prose" }, element("p", {}, text));

/** Characters that hide or reorder text are spelled out, so that what is read is what runs. */
function listing({ code }: Cell): HTMLElement {
  const plain = code.replace(/\r\n?/g, "\n").replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (hidden) => `‹U+${hidden.codePointAt(0)!.toString(16).toUpperCase()}›`,
  );
  return element("div", { className: "lesson-code" }, element("pre", { tabIndex: 0, translate: false }, plain));
}

function control(name: string, label: string, hidden = false): HTMLElement {
  const made = element("button", { type: "button", hidden }, label);
  made.dataset.do = name;
  return made;
}

function frame(...content: Node[]): HTMLElement {
  const heading = element(
    "div",
    { className: "lesson-heading" },
    element("span", { className: "lesson-kind" }, say("shared")),
  );
  const root = element("section", { className: "lesson lesson-shared", tabIndex: -1, ariaLabel: say("shared") });
  root.append(heading, ...content);
  return root;
}

function controls(main: Node[], close: () => void): HTMLElement {
  const groups = [main, [button(say("close"), close)]].map((group) => element("div", {}, ...group));
  return element("div", { className: "lesson-controls" }, ...groups);
}

class Received extends Widget {
  /** Run on the author's cells and the sender's edits, as the sender saw it. `foreign` keeps it off the shelf. */
  async run(cell: Cell, edited: Cell[]): Promise<void> {
    if (this.running) return;
    const needs = this.authorsNeeds.map((authors) => ({
      ...authors,
      code: (edited.find(({ id }) => id === authors.id) ?? authors).code,
    }));
    await this.perform({ op: "run", cell, needs, learner: true, foreign: true }, () => this.run(cell, edited));
  }
}

function offer(page: Page, { cell, needs }: Shared, home: CodeCell | undefined, close: () => void): HTMLElement {
  const setup = [...page.widgets.values()].filter(({ root }) => root.dataset.kind === "setup");
  const chain = home?.neededIds ?? setup.map(({ id }) => id);
  // In the order in which they run, and only what does run.
  const edited = chain.flatMap((id) => needs.find((need) => need.id === id) ?? []);
  const script = home?.spec.language === "javascript";
  const root = frame(
    paragraph(say(script ? "shared_script" : "shared_about") + (home ? "" : ` ${say("shared_homeless")}`)),
    ...edited.flatMap((need) => [paragraph(say("shared_needs", { id: need.id })), listing(need)]),
    ...(edited.length ? [paragraph(say("shared_code"))] : []),
    listing(cell),
    controls([
      control("run", say("run"), script),
      control("stop", say("stop"), true),
      control("adopt", say("shared_adopt"), !home),
    ], close),
    element("div", { className: "lesson-status", role: "status" }),
    element("div", { className: "lesson-output", role: "group", translate: false, ariaLabel: say("output") }),
  );
  Object.assign(root.dataset, { lesson: "#shared", state: "idle", spec: JSON.stringify({ needs: chain }) });
  const widget = new Received(root, page);
  widget.on("run", () => widget.run(cell, edited));
  widget.on("adopt", () => {
    for (const { id, code } of edited) (page.widgets.get(id) as CodeCell).adopt(code);
    home!.adopt(cell.code);
    close();
    home!.status(say("shared_adopted"));
  });
  return root;
}

/** Where the link's cell is today: its id, and its page if that is another. */
async function locate({ settings: { lesson } }: Page, { id, code }: Cell): Promise<{ id: string; url?: string }> {
  const cell = (await loadCells()).find(keyOf(lesson, id), { code });
  if (!cell || cell.lesson === lesson) return cell ?? { id };
  return { id, url: address(inOurLanguage((await loadCourse()).pages.filter((page) => page.lesson === cell.lesson))) };
}

let shown: AbortController | undefined;

export async function receive(page: Page, packed: string): Promise<void> {
  const shared = await unpack(packed);
  const lost = typeof shared !== "string" && !page.widgets.has(shared.cell.id);
  const moved = lost ? await locate(page, shared.cell).catch(() => undefined) : undefined;
  if (page.left.aborted) return;
  if (moved?.url) return location.replace(`${moved.url}#share=${packed}`);
  shown?.abort();
  const showing = shown = new AbortController();
  page.left.addEventListener("abort", () => showing.abort());
  const found = typeof shared === "string" ? undefined : page.widgets.get(moved?.id ?? shared.cell.id);
  const home = found instanceof CodeCell ? found : undefined;
  const close = () => {
    showing.abort();
    history.replaceState(history.state, "", location.pathname + location.search);
    home?.button("run")?.focus();
  };
  const root = typeof shared === "string"
    ? frame(paragraph(say(`shared_${shared}`)), controls([], close))
    : offer({ ...page, left: showing.signal }, shared, home, close);
  showing.signal.addEventListener("abort", () => {
    root.querySelector<HTMLElement>("[data-do=stop]")?.click();
    root.remove();
  });
  // Above its cell, but outside any tab or folded note that could hide it.
  const content = document.querySelector(".md-content__inner")!;
  const above = home?.root.closest(".md-content__inner > *");
  if (above) above.before(root);
  else content.prepend(root);
  root.focus({ preventScroll: true });
  root.scrollIntoView();
}
