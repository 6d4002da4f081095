import type { Tree } from "../python/protocol.ts";

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (label: string, onclick: () => void) => element("button", { type: "button", onclick }, label);

// A tree may come from a shared link's code or an imported file, so it can only make what pictures and messages need.
const HTML = /^(div|p|span|code|pre|dl|dt|dd|figure|figcaption|img|table|thead|tbody|tr|th|td)$/;
const SVG = /^(svg|g|line|polyline|path|circle|rect|image|text)$/;
const ATTRIBUTES = /^(class|role|aria-label|tabindex|scope|alt|width|height|viewBox|points|text-anchor|[xy][12]?)$/;
const SHAPE_ATTRIBUTES = /^(d|c[xy]|rx?|opacity|stroke-width|preserveAspectRatio)$/;
const TABLE_ATTRIBUTES = /^(col|row)span$/;
const allowed = (name: string, value: string) =>
  ATTRIBUTES.test(name) || SHAPE_ATTRIBUTES.test(name) || TABLE_ATTRIBUTES.test(name) ||
  (/^(src|xlink:href)$/.test(name) && value.startsWith("data:image/png;base64,")) ||
  (name === "style" && /^((--\w+|width|margin-left):[\d.%-]+;?)*$/.test(value));

export function fromTree(tree: Tree | string): Node {
  if (!Array.isArray(tree)) return new Text(`${tree}`);
  const [tag, attributes, ...children] = tree;
  const made = SVG.test(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(HTML.test(tag) ? tag : "span");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (!allowed(name, `${value}`)) continue;
    if (name === "xlink:href") made.setAttributeNS("http://www.w3.org/1999/xlink", name, value);
    else made.setAttribute(name, value);
  }
  for (const child of children) made.append(fromTree(child));
  return made;
}
