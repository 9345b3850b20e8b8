import { visible } from "../plain.js";

export type Child = Node | string | number | false | undefined;
type Attribute = string | number | boolean | undefined | ((event: never) => void);

/** Builds an element. A string child is only ever text, and a function is the listener of that event. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, Attribute> = {},
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value as EventListener);
    else if (value !== undefined && value !== false) element.setAttribute(name, visible(String(value)));
  }
  fill(element, children.flat());
  return element;
}

export function fill(element: Element, children: readonly Child[]): void {
  const shown = children.filter((child) => child !== false && child !== undefined);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : visible(String(child)))));
}

export function card(title: string, aside: Child, ...body: Child[]): HTMLElement {
  return h(
    "section",
    { class: "card", "aria-label": title },
    h("header", {}, h("h2", {}, title), aside),
    body,
  );
}

export function headerRow(
  titles: readonly Child[],
  kindOf?: (column: number) => string | false,
): HTMLElement {
  return h(
    "thead",
    {},
    h(
      "tr",
      {},
      titles.map((title, column) => h("th", { scope: "col", class: kindOf?.(column) }, title)),
    ),
  );
}

/** Its first `figures` columns are numbers, and its last takes the room that is left. Keys can scroll it. */
export function sheet(
  label: string,
  titles: string[],
  figures: number,
  rows: (Child | Child[])[][],
): HTMLElement {
  const kindOf = (column: number) => column < figures && "number";
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell, column) => h("td", { class: kindOf(column) }, cell)),
    ),
  );
  return h(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": label },
    h("table", { class: "rules sheet" }, headerRow(titles, kindOf), h("tbody", {}, body)),
  );
}

/** A rule's description or hint has flags and names between backticks. */
export function withCode(text = ""): Child[] {
  return text.split(/`(.+?)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

export function folded(title: Child, ...body: Child[]): HTMLElement {
  return h("details", {}, h("summary", {}, title), body);
}

/** Scrolls a box, and never the page, until this part of it is seen. `covered` is the height of a fixed header. */
export function reveal(part: Element, box: Element, covered = 0): void {
  const [inner, outer] = [part.getBoundingClientRect(), box.getBoundingClientRect()];
  const hiddenBelow = Math.max(0, inner.bottom - outer.top - box.clientHeight);
  box.scrollTop += Math.min(inner.top - outer.top - covered, hiddenBelow);
}

/** Where it does not fit, it loses its start, since the names of runs differ at their end. */
export function runName(name: string): HTMLElement {
  return h("span", { class: "run-name" }, h("bdi", { dir: "ltr" }, name));
}

export function note(text: string): HTMLElement {
  return h("p", { class: "note" }, text);
}

/** Draws a chart as wide as its place on the page, and again when that changes. */
export function fitted(draw: (width: number) => Element): HTMLElement {
  const holder = h("div", { class: "chart" });
  let drawnWidth = 0;
  new ResizeObserver(() => {
    const width = holder.clientWidth;
    if (width === 0 || width === drawnWidth) return;
    drawnWidth = width;
    requestAnimationFrame(() => holder.replaceChildren(draw(width)));
  }).observe(holder);
  return holder;
}
