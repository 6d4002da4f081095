// Tells widgets that a cell which they need has changed. On a notebook page that is all those below it, and each of
// them looks at all the cells above, so what they ask is worked out once.

import type { Cell } from "../python/protocol.ts";
import type { Page, Widget } from "./widget.ts";

/** A widget as those who need it see it. */
export interface Need {
  widget: Widget;
  cell: Cell;
  edited: boolean;
  /** Only for an exercise: the code is the learner's answer, and not the solution. */
  ownAnswer?: boolean;
}

let known: Map<Widget, Need> | undefined;
let waiting: Set<string> | undefined;

export function asNeed(widget: Widget): Need {
  let need = known?.get(widget);
  if (!need) {
    const { id, codeForOthers: code, editedForOthers: edited, passesAnswerOn: ownAnswer, spec } = widget;
    need = { widget, cell: { id, code, raises: spec.raises }, edited, ownAnswer };
    known?.set(widget, need);
  }
  return need;
}

/** The widgets with these ids are told too. */
export function tellDependents(page: Page, changed: Set<string>): void {
  if (waiting) return changed.forEach((id) => waiting!.add(id));
  known = new Map();
  try {
    for (const widget of page.widgets.values()) {
      if (changed.has(widget.id) || widget.neededIds.some((id) => changed.has(id))) widget.needsEdited();
    }
  } finally {
    known = undefined;
  }
}

/** However many widgets `change` changes, each dependent is told once. */
export function together(page: Page, change: () => void): void {
  const changed = waiting = new Set<string>();
  try {
    change();
  } finally {
    waiting = undefined;
  }
  tellDependents(page, changed);
}
