// A Parsons problem. Ticking an offered line adds it to the program, where buttons, keys or dragging move and indent it.

import { button, element, fromTree } from "../page/dom.ts";
import { say } from "../page/settings.ts";
import { arranged, indented, MAX_LEVEL } from "../progress/answers.ts";
import type { Work } from "../progress/entry.ts";
import type { Done, Tree } from "../python/protocol.ts";
import { makeDraggable } from "../widgets/drag.ts";
import { type Ask, type Outcome, sentence } from "../widgets/exercise.ts";
import { type Operation, Program } from "../widgets/program.ts";
import type { Page } from "../widgets/widget.ts";

const INDENT_PX = 28; // as in styles/order.css
const DROP_MARGIN_PX = 24;

/** Each has a button, and a key that is pressed with Shift. */
const MOVES = {
  up: { key: "ArrowUp", rows: -1, levels: 0 },
  down: { key: "ArrowDown", rows: 1, levels: 0 },
  outdent: { key: "ArrowLeft", rows: 0, levels: -1 },
  indent: { key: "ArrowRight", rows: 0, levels: 1 },
};
type Move = typeof MOVES.up;

interface Tile {
  /** Names it in saved work: the same in every language, and wherever the author moves the line. */
  key: string;
  text: string;
  level: number;
  /** Among the offered lines. */
  checkbox: HTMLInputElement;
  /** In the program. */
  row: HTMLLabelElement;
  radio: HTMLInputElement;
}

const clamp = (value: number, highest: number) => Math.max(0, Math.min(value, highest));
const grip = () => element("span", { className: "lesson-grip", ariaHidden: "true" });

export class Order extends Program {
  #list = this.part(".lesson-arranged > div");
  #marker = element("div", { className: "lesson-drop" });
  #tiles = this.parts(".lesson-offered label").map((label) => this.#tile(label));
  #program: Tile[] = [];

  constructor(root: HTMLElement, page: Page) {
    super(root, page);
    const tools = ["up", "down", "outdent", "indent", "remove"].map((name) => {
      const tool = button("", () => this.#useTool(name));
      tool.ariaLabel = tool.title = say(`order_${name}`);
      tool.dataset.do = name;
      return tool;
    });
    const keys = element("span", { id: `lesson-keys-${this.id}` }, say("order_keys"));
    this.#list.after(element("p", { className: "lesson-moves" }, ...tools, keys));
    this.#list.parentElement!.setAttribute("aria-describedby", keys.id);
  }

  override get code(): string {
    return indented(this.#program);
  }

  /** The program, and below it the other lines as comments. */
  get codeWithUnusedLines(): string {
    const unused = this.#tiles.filter((tile) => !this.#program.includes(tile));
    return [this.code, ...unused.map(({ text }) => text.replace(/^/gm, "# "))].join("\n").trimStart();
  }

  get #selected(): Tile | undefined {
    return this.#program.find(({ radio }) => radio.checked);
  }

  #tile(label: HTMLElement): Tile {
    const code = label.querySelector<HTMLElement>("[data-key]")!, checkbox = label.querySelector("input")!;
    code.translate = false;
    const radio = element("input", { type: "radio", name: `lesson-line-${this.id}` });
    const row = element("label", {}, radio, code.cloneNode(true));
    const tile = { key: code.dataset.key!, text: code.textContent!, level: 0, checkbox, row, radio };
    checkbox.onchange = () => {
      if (checkbox.checked) this.#place(tile, this.#program.length, this.#program.at(-1)?.level ?? 0);
      else this.#remove(tile);
    };
    checkbox.onkeydown = (event) => void (event.key === "Enter" && checkbox.click());
    radio.onchange = () => this.#showTools();
    radio.onkeydown = (event) => this.#pressed(tile, event);
    for (const handle of [label, row]) this.#letDrag(tile, handle);
    return tile;
  }

  #pressed(tile: Tile, event: KeyboardEvent): void {
    const move = event.shiftKey && Object.values(MOVES).find(({ key }) => key === event.key);
    if (move) this.#move(tile, move);
    else if (event.key === "Delete" || event.key === "Backspace") this.#remove(tile);
    else return void (event.key === "Enter" && this.check());
    event.preventDefault();
    (this.#selected?.radio ?? tile.checkbox).focus();
  }

  #useTool(name: string): void {
    const tile = this.#selected;
    if (!tile) this.status(say("order_select_first"));
    else if (name === "remove") this.#remove(tile);
    else this.#move(tile, MOVES[name as keyof typeof MOVES]);
  }

  #letDrag(tile: Tile, handle: HTMLElement): void {
    let target: { row: number; level: number } | undefined;
    makeDraggable(handle, handle.appendChild(grip()), {
      moved: (y, dx) => {
        const { top, bottom } = this.#list.getBoundingClientRect();
        const others = this.#program.filter((other) => other !== tile).map(({ row }) => row.getBoundingClientRect());
        const row = others.filter((box) => box.top + box.height / 2 < y).length;
        const level = clamp((handle === tile.row ? tile.level : 0) + Math.round(dx / INDENT_PX), MAX_LEVEL);
        target = top - DROP_MARGIN_PX < y && y < bottom + 2 * DROP_MARGIN_PX ? { row, level } : undefined;
        if (!target) return this.#marker.remove();
        this.#marker.style.cssText = `--level:${level};top:${row ? others[row - 1].bottom - top : 3}px`;
        this.#list.append(this.#marker);
      },
      ended: (dropped) => {
        this.#marker.remove();
        if (dropped && target) this.#place(tile, target.row, target.level);
        else if (dropped && handle === tile.row) this.#remove(tile);
      },
    });
  }

  #canMove(tile: Tile, { rows, levels }: Move): boolean {
    const level = tile.level + levels;
    return this.#program.indexOf(tile) + rows in this.#program && level === clamp(level, MAX_LEVEL);
  }

  #move(tile: Tile, move: Move): void {
    if (this.#canMove(tile, move)) this.#place(tile, this.#program.indexOf(tile) + move.rows, tile.level + move.levels);
  }

  #place(tile: Tile, row: number, level: number): void {
    this.#program = this.#program.filter((other) => other !== tile);
    this.#program.splice(row, 0, Object.assign(tile, { level }));
    this.#changed(tile, say("order_placed", { number: row + 1, count: this.#program.length, level, code: tile.text }));
  }

  #remove(tile: Tile): void {
    const row = this.#program.indexOf(tile);
    this.#program = this.#program.filter((other) => other !== tile);
    this.#changed(this.#program[row] ?? this.#program.at(-1), say("order_removed", { code: tile.text }));
  }

  #changed(selected: Tile | undefined, announcement: string): void {
    this.#draw(selected);
    const lines = this.#program.map(({ key, level }) => `${key}:${level}`);
    // `code` is only a copy to read, for when two saved answers are compared.
    this.answered(lines.length ? { lines, code: this.code } : { lines: undefined, code: undefined });
    if (!this.running) this.status(announcement, "quiet");
  }

  #draw(selected: Tile | undefined): void {
    for (const tile of this.#tiles) {
      tile.checkbox.checked = this.#program.includes(tile);
      tile.radio.checked = tile === selected;
      tile.radio.ariaLabel = say("order_line", { code: tile.text, level: tile.level });
      tile.row.style.setProperty("--level", `${tile.level}`);
      tile.row.classList.remove("lesson-error-line");
    }
    this.#list.replaceChildren(...this.#program.map(({ row }) => row));
    this.#showTools();
  }

  /** Not `disabled`, which would drop the focus when a line reaches the top. */
  #showTools(): void {
    const tile = this.#selected;
    for (const [name, move] of Object.entries(MOVES)) {
      this.button(name)!.ariaDisabled = `${!tile || !this.#canMove(tile, move)}`;
    }
    this.button("remove")!.ariaDisabled = `${!tile}`;
  }

  showAnswer(saved: Work): void {
    const selected = this.#selected;
    this.#program = arranged(this.#tiles, saved.lines ?? []).map(([tile, level]) => Object.assign(tile, { level }));
    this.#draw(this.#program.find((tile) => tile === selected));
  }

  override showVerdict(verdict?: "correct" | "wrong", feedback?: Tree): void {
    super.showVerdict(verdict, feedback);
    if (verdict !== "wrong") return;
    const { says } = this.secret, message = this.#program.map((tile) => says[this.#tiles.indexOf(tile)]).find(Boolean);
    if (message) this.part(".lesson-verdict").after(fromTree(sentence(message)));
  }

  override async grade(ask: Ask): Promise<Outcome | undefined> {
    return this.#program.length ? await super.grade(ask) : undefined;
  }

  override async run(op: Operation): Promise<Done | undefined> {
    if (!this.#program.length) return void this.showVerdict(undefined, sentence(say("order_add_first")));
    const { code } = this, done = await super.run(op), line = done?.error?.lines[this.id];
    const rows = this.#program.flatMap(({ text, row }) => text.split("\n").map(() => row));
    if (line && code === this.code) rows[line - 1]?.classList.add("lesson-error-line");
    return done;
  }
}
