import { Option } from "commander";

/** For an option that may be given more than once. */
export function collect(value: string, previous: string[] = []): string[] {
  return [...previous, value];
}

export function textOrJson(): Option {
  return new Option("--format <format>", "how to print").choices(["text", "json"]).default("text");
}
