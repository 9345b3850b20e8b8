import { htmlPage } from "../../reporters/html/page.js";
import { element, escapeMarkup } from "../../reporters/markup.js";
import { visible } from "../../reporters/plain.js";
import { verdictWord } from "../../reporters/verdicts.js";
import { tellApart } from "../../support/tell-apart.js";
import type { Comparison, KernelChange } from "../comparison.js";
import {
  byInterest,
  comparisonSheet,
  describeChange,
  shortLabels,
  showChange,
  toneOf,
  wholeOf,
} from "./comparison-sheet.js";
import { excerpt, isFigure, type Sheet, type SheetTable } from "./sheet.js";

const MAX_ROWS = 2000;
const MAX_BARS = 24;
const MAX_NAME = 400;
const MAX_LABEL = 90;
const ROW_HEIGHT = 40;
/** The change that fills half of the chart, unless one is larger, and the largest that is drawn to scale. */
const SCALE = { least: 0.1, most: 2 };

const text = (content: string) => escapeMarkup(visible(content));
const tag = (name: string, kind: string | undefined, ...children: string[]) =>
  element(name, kind ? { class: kind } : {}, children.join("") || " ");
const card = (title: string, note: string, body: string) =>
  tag("section", "card", tag("header", undefined, tag("h2", undefined, title), tag("p", "note", note)), body);

function tableCard(table: SheetTable): string {
  const { title, columns, subject, rows, more } = excerpt(table, MAX_ROWS);
  const kindOf = (column: number) => (isFigure(columns[column]) ? "number" : undefined);
  const head = tag(
    "tr",
    undefined,
    ...[...columns, subject].map((label, column) => tag("th", kindOf(column), label)),
  );
  const short = tellApart(
    table.rows.map(({ name }) => name),
    MAX_NAME,
  );
  const body = rows.map(({ cells, name, detail, tone }) =>
    tag(
      "tr",
      tone,
      ...cells.map((cell, column) => tag("td", kindOf(column), text(cell))),
      tag(
        "th",
        undefined,
        tag("code", undefined, text(short(name))),
        detail ? tag("p", "note", text(detail)) : "",
      ),
    ),
  );
  const grid = tag("table", "rules sheet", tag("thead", undefined, head), tag("tbody", undefined, ...body));
  return card(title, more, tag("div", "scroller", grid));
}

/** Each bar is a change, drawn over the band that noise could fill. It needs no script. */
function chartCard(comparison: Comparison): string {
  const changes = [wholeOf(comparison), ...byInterest(comparison)[0]]
    .filter(({ change }) => change !== null)
    .slice(0, MAX_BARS);
  if (changes.length === 0) return "";
  const reach = Math.min(
    SCALE.most,
    Math.max(SCALE.least, ...changes.map(({ change }) => 1.1 * Math.abs(change!))),
  );
  const placeOf = (change: number) => 50 + 50 * Math.max(-1, Math.min(1, change / reach));
  const labelOf = shortLabels(comparison, MAX_LABEL);
  const draw = (change: KernelChange, index: number) => {
    const y = index * ROW_HEIGHT;
    const bar = (kind: string, ends: number[], inset: number, fill: string) => {
      const [from, to] = ends.map(placeOf).sort((a, b) => a - b) as [number, number];
      const width = `${Math.max(0.15, to - from).toFixed(2)}%`;
      return element("rect", {
        class: kind,
        x: `${from.toFixed(2)}%`,
        width,
        y: y + 20 + inset,
        height: 14 - 2 * inset,
        fill,
      });
    };
    const figure = `${change.verdict} ${showChange(change)}`;
    return tag(
      "g",
      toneOf(change) ?? "not-applicable",
      tag("title", undefined, text(describeChange(change))),
      element("text", { x: 0, y: y + 14 }, text(labelOf(change)) || " "),
      element("text", { class: "figure", x: "100%", y: y + 14, "text-anchor": "end" }, figure),
      bar("track", [-reach, reach], 0, "whitesmoke"),
      bar("noise", [-change.noise!, change.noise!], 0, "lightgray"),
      bar("change", [0, change.change!], 3, change.ok ? "gray" : "crimson"),
    );
  };
  const size = { width: "100%", height: changes.length * ROW_HEIGHT };
  const chart = element(
    "svg",
    { ...size, role: "img", "aria-label": "The change of each kernel's time" },
    changes.map(draw).join(""),
  );
  return card(
    "Chart",
    "Faster to the left, slower to the right. The grey band is the noise.",
    tag("div", "padded changes", chart),
  );
}

export function sheetHtml({ ok, headline, facts, tables }: Sheet, chart = ""): string {
  const word = ok === undefined ? "Summary" : verdictWord(ok);
  const badge = ok === undefined ? "" : `${tag("span", `badge ${ok ? "passed" : "failed"}`, word)} `;
  const notes = facts.map(([label, fact]) => tag("p", "note", text(`${label}: ${fact}`)));
  const masthead = tag(
    "header",
    "masthead",
    tag("div", "bar", tag("span", "brand", "rocprof-check")),
    tag("div", "verdict", tag("div", undefined, tag("h1", "statement", badge, text(headline)), ...notes)),
  );
  return htmlPage(word, masthead + tag("main", undefined, chart, ...tables.map(tableCard)));
}

export function comparisonHtml(comparison: Comparison): string {
  return sheetHtml(comparisonSheet(comparison), chartCard(comparison));
}
