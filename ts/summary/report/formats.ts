export const SUMMARY_FORMATS = ["text", "json", "markdown", "csv", "html"] as const;
export const COMPARISON_FORMATS = [...SUMMARY_FORMATS, "junit", "github"] as const;

export type SummaryFormat = (typeof SUMMARY_FORMATS)[number];
export type ComparisonFormat = (typeof COMPARISON_FORMATS)[number];
