import { relative } from "node:path";
import { check } from "../engine/check.js";
import type { CheckOptions } from "../engine/options.js";
import type { Report } from "../model/report.js";
import { allResults } from "../reporters/verdicts.js";
import { scratchFolder } from "./environment.js";

type Files = Record<string, string>;

/** The files with the lines of one, counted from 1, changed. */
export function withLines(
  files: Files,
  ending: string,
  edit: (line: string, number: number) => string | undefined,
): Files {
  const name = Object.keys(files).find((file) => file.endsWith(ending))!;
  const edited = files[name]!.split("\n").flatMap((line, index) => edit(line, index + 1) ?? []);
  if (edited.join("\n") === files[name]) throw new Error(`the edit left ${name} as it was`);
  return { ...files, [name]: edited.join("\n") };
}

export const withText = (files: Files, ending: string, at: number, from: string | RegExp, to: string) =>
  withLines(files, ending, (line, number) => (number === at ? line.replace(from, to) : line));

export const withoutLines = (files: Files, ending: string, ...dropped: number[]) =>
  withLines(files, ending, (line, number) => (dropped.includes(number) ? undefined : line));

export const withoutFiles = (files: Files, pattern: RegExp) =>
  Object.fromEntries(Object.entries(files).filter(([name]) => !pattern.test(name)));

export const under = (folder: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

/** Each finding as `severity rule: message [file:line, ...]`. */
export function findingsOf(report: Report, folder: string): string[] {
  return allResults(report).flatMap(({ rule, findings }) =>
    findings.map(({ severity, message, locations }) => {
      const places = locations.map(({ file, line }) => [relative(folder, file), line ?? []].flat().join(":"));
      return `${severity} ${rule}: ${message} [${places.join(", ")}]`;
    }),
  );
}

export async function checkFiles(files: Files, options: CheckOptions = {}) {
  const folder = scratchFolder(files);
  const report = await check(folder, options);
  const statusOf = (id: string) => report.results.find(({ rule }) => rule === id)?.status;
  return { folder, report, statusOf, findings: findingsOf(report, folder) };
}
