import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod/mini";
import { builtFile } from "../../assets.js";
import { whyUnread } from "../../model/file.js";
import type { Rule, RuleContext } from "../../rules/rule.js";
import { UsageError } from "../../support/errors.js";
import { sumOf } from "../../support/statistics.js";
import { count, list, shorten } from "../../support/wording.js";

const DEFAULT_TIMEOUT_SECONDS = 300;
const MAX_TIMEOUT_SECONDS = 86_400;
const MAX_MESSAGE = 1000;

const entrySchema = z.strictObject({
  file: z.string(),
  /** By default, every test function of the file. */
  functions: z.optional(z.array(z.string()).check(z.minLength(1))),
  /** What the ids of its rules begin with. */
  family: z.optional(z.string().check(z.regex(/^[a-z][a-z0-9-]*$/, "must be a lower-case word"))),
  /** Fixtures that are to be of another type than upstream's usual one. */
  fixtures: z.optional(z.record(z.string(), z.enum(["rows", "frame", "dotdict", "dict"]))),
  /** Seconds for one call. */
  timeout: z.optional(z.number().check(z.positive(), z.maximum(MAX_TIMEOUT_SECONDS))),
});

/** Each entry is `checks.py`, `checks.py::test_name`, or the long form. */
export const pythonChecksSchema = z.union([z.string(), z.array(z.union([z.string(), entrySchema]))]);

export type PythonChecks = z.infer<typeof pythonChecksSchema>;

type Entry = z.infer<typeof entrySchema>;

interface Raised {
  message: string;
  file: string;
  line: number;
}

interface Listing {
  functions: { name: string; doc: string | null }[];
  error: Raised | null;
}

interface Outcome {
  /** How many cases ran to a verdict; a parametrized function has several. */
  cases: number;
  failures: Raised[];
  error: Raised | null;
  skipped: string | null;
  /** The names of the files that were loaded for it. */
  served: string[];
}

async function ask<T>(name: string, entry: Entry, keywords: Record<string, unknown> = {}): Promise<T> {
  const { callPython } = await import("../../python/python.js");
  return callPython<T>({
    script: builtFile("python_checks.py"),
    name,
    keywords: { file: entry.file, ...keywords },
    timeoutSeconds: entry.timeout ?? DEFAULT_TIMEOUT_SECONDS,
  });
}

/** The engine places a crash at the first frame of its stack, which should be Python's and not ours. */
function crashAt(message: string, place: string): Error {
  const error = new Error(shorten(message, MAX_MESSAGE));
  error.stack = `Error\n${place && `    at ${place}:1`}`;
  return error;
}

async function runFunction(entry: Entry, name: string, context: RuleContext): Promise<void> {
  const { profile } = context;
  const files = profile.files.map((file) => ({
    name: file.name,
    path: resolve(file.path),
    format: file.format,
    unread: whyUnread(file) ?? null,
  }));
  const keywords = { name, run: { name: profile.name, files }, types: entry.fixtures ?? {} };
  const outcome = await ask<Outcome>("run_function", entry, keywords).catch((error: Error) => {
    throw crashAt(error.message, "");
  });
  const { cases, failures, error, skipped, served } = outcome;
  if (error) throw crashAt(error.message, `${error.file}:${error.line}`);
  if (cases === 0) return context.skip(skipped ?? "it has no cases");
  const tables = profile.sources.flatMap((source) => source.tables);
  const rows = sumOf(tables, (table) => (served.includes(table.file.name) ? table.length : 0));
  context.examine(Math.max(rows, cases));
  context.summarize(`${name} failed${cases > 1 ? ` in ${failures.length} of ${count(cases, "case")}` : ""}`);
  for (const { message, ...at } of failures) context.report({ message: shorten(message, MAX_MESSAGE), at });
}

/** `test_grid_size` is `grid-size`, and `TestCopies::test_size` is `copies-size`. */
function ruleName(functionName: string): string {
  return functionName
    .replace(/(^|::)test_?(?=\w)/gi, "$1")
    .replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+/g, "-")
    .replace(/^-|-$/g, "")
    .toLowerCase();
}

async function loadEntry(entry: Entry): Promise<Rule[]> {
  if (!existsSync(entry.file)) throw new UsageError(`${entry.file}: no such file`);
  const { functions, error } = await ask<Listing>("list_functions", entry, {
    names: entry.functions ?? [],
  }).catch((cause: Error) => {
    throw new UsageError(`${entry.file}: ${cause.message}`);
  });
  if (error) throw new UsageError(`${error.file}, line ${error.line}: ${error.message}`);
  const names = functions.map(({ name }) => name);
  const lacking = entry.functions?.find((name) => !names.includes(name));
  if (lacking !== undefined || names.length === 0) {
    const known = names.length > 0 ? `; it has ${shorten(list(names), MAX_MESSAGE)}` : "";
    throw new UsageError(`${entry.file} has no function ${lacking ?? "named test_*"}${known}`);
  }
  return functions
    .filter(({ name }) => entry.functions?.includes(name) ?? true)
    .map(({ name, doc }) => ({
      id: `${entry.family ?? "python"}/${ruleName(name)}`,
      description: doc ?? `The Python function ${name} passes.`,
      check: (context) => runFunction(entry, name, context),
    }));
}

function longForm(given: string): Entry {
  const [file = "", ...name] = given.split("::");
  return name.length > 0 ? { file, functions: [name.join("::")] } : { file };
}

/** One rule per Python function. Files are relative to `baseDir`. Python starts only if there is an entry. */
export async function loadPythonChecks(entries: PythonChecks, baseDir: string): Promise<Rule[]> {
  const rules = new Map<string, Rule>();
  for (const given of [entries].flat()) {
    const entry = typeof given === "string" ? longForm(given) : given;
    for (const rule of await loadEntry({ ...entry, file: resolve(baseDir, entry.file) })) {
      if (rules.has(rule.id)) {
        throw new UsageError(`two Python checks are called ${rule.id}; give ${entry.file} its own "family"`);
      }
      rules.set(rule.id, rule);
    }
  }
  return [...rules.values()];
}
