import type { ContenderName, Measurement } from "./contenders.js";

export type Results = Record<string, { bytes: number; of: Partial<Record<ContenderName, Measurement>> }>;

export interface Target {
  name: string;
  /** NaN if a part of it was not measured. */
  measured: number;
  most: number;
}

export function targets(results: Results): Target[] {
  const figure =
    (key: keyof Measurement) =>
    (input: string, contender: ContenderName = "check") =>
      results[input]?.of[contender]?.[key] ?? Number.NaN;
  const [time, memory] = [figure("seconds"), figure("peakBytes")];
  const all: [string, number, number][] = [
    ["big: time against upstream's suite", time("big") / time("big", "upstream"), 0.1],
    ["big: memory against upstream's suite", memory("big") / memory("big", "upstream"), 0.25],
    ["big: time against json + csv", time("big") / time("big", "json + csv"), 0.5],
    ["big: time against orjson + polars", time("big") / time("big", "orjson + polars"), 1],
    [
      "big: pytest, less its own start-up, against check",
      (time("big", "pytest --rocprof-dir") - time("big", "pytest alone")) / time("big"),
      1.1,
    ],
    ["small: time against node alone", time("small") / time("small", "node alone"), 5],
    ["10x: time against 1x", time("10x") / time("1x"), 12],
    ["100x: time against 10x", time("100x") / time("10x"), 12],
    ...Object.entries(results).map(([input, { bytes }]): [string, number, number] => [
      `${input}: memory against 150 MB + 40% of the input`,
      memory(input) / (150e6 + 0.4 * bytes),
      1,
    ]),
  ];
  return all
    .map(([name, measured, most]) => ({ name, measured, most }))
    .filter(({ measured }) => !Number.isNaN(measured));
}
