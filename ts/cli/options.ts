import { InvalidArgumentError, Option } from "commander";
import { RELATIONS } from "../model/passes/names.js";

/** For an option that may be given more than once. */
export function collect(value: string, previous: string[] = []): string[] {
  return [...previous, value];
}

export function textOrJson(): Option {
  return new Option("--format <format>", "how to print").choices(["text", "json"]).default("text");
}

export function runsAreOption(): Option {
  return new Option(
    "--runs-are <relation>",
    "how the runs relate, where their layout does not show it",
  ).choices(RELATIONS);
}

export function percentage(text: string): number {
  if (!/^\d{1,6}(\.\d+)?%?$/.test(text)) throw new InvalidArgumentError("Give a percentage, such as 10.");
  return Number.parseFloat(text);
}
