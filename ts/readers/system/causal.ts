import type { TableData } from "../../model/table.js";
import { readHead } from "../../support/head.js";
import type { Reading } from "../reader.js";
import { readCausalJson } from "./causal-json.js";
import { readCoz } from "./coz.js";

export async function readCausal(reading: Reading): Promise<TableData[][]> {
  const isJson = /^\s*[{[]/.test(readHead(reading.input.path).toString());
  reading.dialect = isJson ? undefined : "coz";
  return [await (isJson ? readCausalJson : readCoz)(reading)];
}
