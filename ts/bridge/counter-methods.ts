import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import * as z from "zod/mini";
import * as counters from "../counter-tools/index.js";
import { UsageError } from "../support/errors.js";
import { encode, type Method, method } from "./rpc.js";

const { CatalogueError, ExpressionError, SpmError, loadCatalogue } = counters;

const paths = z.array(z.string());
const architecture = z.string();
const anyArchitecture = z.optional(z.string());
const dump = {
  folder: z.string(),
  descriptor: z.optional(z.string()),
  events: z.optional(z.union([z.string(), z.array(z.string())])),
};

export const counterMethods: Record<string, Method> = {
  loadCatalogue: method({ paths }, async ({ paths }) => {
    const { dialect, architectures } = await loadCatalogue(paths);
    return { dialect, architectures };
  }),

  listCounters: method(
    { paths, architecture, kind: z.optional(z.enum(["basic", "derived", "constant"])) },
    async ({ paths, architecture, kind }) => (await loadCatalogue(paths)).counters(architecture, kind),
  ),

  findCounter: method(
    { paths, architecture, counter: z.union([z.string(), z.number()]) },
    async ({ paths, architecture, counter }) => (await loadCatalogue(paths)).counter(architecture, counter),
  ),

  compareCounters: method(
    {
      paths,
      architecture,
      table: z.array(z.custom<counters.ExpectedCounter>()),
      kind: z.optional(z.enum(["basic", "derived"])),
    },
    async ({ paths, architecture, table, kind }) =>
      (await loadCatalogue(paths)).compare(architecture, table, kind),
  ),

  diffCatalogues: method(
    { paths, others: paths, architecture: anyArchitecture },
    async ({ paths, others, architecture }) =>
      counters.diffCatalogues(await loadCatalogue(paths), await loadCatalogue(others), architecture),
  ),

  lintCatalogue: method({ paths, architecture: anyArchitecture }, ({ paths, ...options }) =>
    counters.lintCatalogue(paths, options),
  ),

  evaluate: method(
    {
      expression: z.string(),
      values: z.record(z.string(), z.custom<counters.CounterInput>()),
      paths: z.optional(paths),
      architecture: anyArchitecture,
      dialect: z.optional(z.enum(["sdk", "legacy"])),
      asProfiler: z.boolean(),
    },
    async ({ expression, values, paths, ...options }) =>
      counters.evaluate(expression, values, { ...options, catalogue: paths && (await loadCatalogue(paths)) }),
  ),

  decodeSpm: method(dump, ({ folder, ...options }) => counters.decodeSpm(folder, options)),

  spmSamples: method({ ...dump, file: z.string() }, ({ folder, file, ...options }, showProgress) =>
    pipeline(async function* () {
      for await (const sample of counters.spmSamples(folder, options)) {
        showProgress();
        yield `${encode(sample)}\n`;
      }
    }, createWriteStream(file)),
  ),
};

/** These errors are about the caller's files and arguments, not about this program. */
function blameInput(error: unknown): never {
  const isInput = [CatalogueError, ExpressionError, SpmError].some((type) => error instanceof type);
  throw isInput ? new UsageError((error as Error).message) : error;
}

for (const [name, handle] of Object.entries(counterMethods)) {
  counterMethods[name] = (...args) => handle(...args).catch(blameInput);
}
