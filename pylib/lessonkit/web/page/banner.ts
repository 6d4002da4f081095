import { button, element } from "./dom.ts";
import { say } from "./settings.ts";

const told = new Set<string>();

/** Tell the learner something that concerns the whole page, once. */
export function banner(key: string): void {
  if (told.has(key)) return;
  told.add(key);
  const box = element("div", { className: "lesson-banner", role: "alert" }, element("span", {}, say(key)));
  box.append(button(say("dismiss"), () => box.remove()));
  document.body.append(box);
}
