import { formatJson } from "../reporters/json.js";
import { plain } from "../reporters/plain.js";
import { printText } from "./streams.js";

export function printJson(value: unknown): void {
  printText(formatJson(value));
}

export function printLines(lines: readonly string[], stream?: NodeJS.WriteStream): void {
  const text = lines.map((line) => `${plain(line)}\n`).join("");
  if (stream) stream.write(text);
  else printText(text);
}
