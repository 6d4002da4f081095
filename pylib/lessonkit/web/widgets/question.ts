// The inline prompt of input().

import { element } from "../page/dom.ts";
import { say } from "../page/settings.ts";

/** The answer is undefined if the question is withdrawn. */
export function ask(prompt: string, output: HTMLElement): { answer: Promise<string | undefined>; withdraw(): void } {
  const input = element("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false });
  input.setAttribute("autocorrect", "off");
  const label = element("label", {}, element("span", {}, prompt.trim() ? prompt : say("input")), input);
  const form = element("form", { className: "lesson-question" }, label, element("button", {}, say("send")));
  output.append(form);
  input.focus();

  let resolve: (text?: string) => void;
  const close = (text?: string) => {
    if (form.contains(document.activeElement)) output.focus();
    form.remove();
    resolve(text);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    close(input.value);
  };
  return { answer: new Promise((given) => resolve = given), withdraw: () => close() };
}
