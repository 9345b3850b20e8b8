import type { Report } from "../../model/report.js";

/** What the page is made from. Every run's overview describes the same rules, which is kept once. */
export interface PageData {
  report: Report;
  descriptions: Descriptions;
}

export type Descriptions = Partial<Record<string, string>>;

export function pageData(report: Report): PageData {
  const descriptions: Descriptions = {};
  const runs = report.runs.map((run) => {
    if (!run.overview) return run;
    const { descriptions: own, ...overview } = run.overview;
    Object.assign(descriptions, own);
    return { ...run, overview };
  });
  return { report: { ...report, runs }, descriptions };
}
