import * as z from "zod";
import { DIALECTS } from "../patterns/dialect.js";
import { PRESET_NAMES } from "../presets.js";

export const MODES = [
  "baseline",
  "sampling",
  "binary-rewrite",
  "binary-rewrite-run",
  "runtime-instrument",
] as const;

/** Twice this still fits a timer. */
const MAX_SECONDS = 1_000_000;

const text = z.string().min(1);
const oneOrMore = <T extends z.ZodType>(item: T) =>
  z.union([item, z.array(item)]).transform((value) => [value].flat() as z.output<T>[]);
const texts = oneOrMore(text).meta({ id: "texts" });
const word = z
  .union([z.string(), z.number(), z.bigint(), z.boolean()])
  .transform(String)
  .meta({ id: "word" });
const args = z.array(word).default([]);
const command = z.array(word).min(1).describe("The program and its arguments. No shell reads them.");
const name = z
  .string()
  .max(120)
  .regex(
    /^\w[\w.+=@-]*$/,
    "a name has only ASCII letters, digits and _ . + = @ -, and does not start with a sign",
  );
const positive = z.int().min(1);

const pattern = oneOrMore(z.string()).meta({ id: "patterns", description: "Regular expressions." });
const dialect = z
  .enum(DIALECTS)
  .optional()
  .describe("The syntax of patterns. By default cmake; re2 is the usual one.");

const judging = {
  pass: pattern.default([]),
  passAll: pattern.default([]).describe("Each of these must match."),
  fail: pattern.default([]),
  skip: pattern.default([]),
  timeout: z.number().positive().max(MAX_SECONDS).optional().describe("Seconds."),
};
const stage = z.strictObject(judging).prefault({});
const stageWithArgs = z.strictObject({ args, ...judging });

const amount = z.union([
  z.int(),
  z
    .strictObject({ atLeast: z.int().optional(), atMost: z.int().optional() })
    .refine((range) => Object.keys(range).length > 0, "give atLeast or atMost"),
]);

const facts = <Release extends z.ZodType, Amount extends z.ZodType, Level extends z.ZodType>(
  osRelease: Release,
  number: Amount,
  level: Level,
) =>
  z
    .strictObject({
      osRelease,
      cores: number,
      testThreads: number,
      maxThreads: number,
      causalIterations: number,
      perfEventParanoid: level,
      capSysAdmin: z.boolean(),
      capPerfmon: z.boolean(),
      gpu: z.boolean(),
    })
    .partial();

const condition = facts(texts, amount, amount)
  .extend({ missing: text.optional().describe("Holds if this program is not found.") })
  .refine((given) => Object.keys(given).length > 0, "name at least one fact")
  .meta({ id: "condition", description: "Holds if every fact that it names is so." });

const common = {
  labels: texts.default([]),
  preset: z.enum(PRESET_NAMES).optional(),
  environment: z
    .record(z.string().regex(/^[A-Za-z_][\w.]*$/, "it is not the name of a variable"), word)
    .optional(),
  dependsOn: texts.default([]).describe("Tests that run first."),
  skipIf: oneOrMore(condition).default([]).describe("The test is left out if one of these holds."),
  gpu: z.boolean().default(false).describe("The test is left out without a GPU."),
  disabled: z.boolean().default(false),
  willFail: z.boolean().default(false),
  dialect,
  abortPattern: z.boolean().default(true).describe("False: use the fail patterns as they are given."),
  serial: z.boolean().optional().describe("No other test runs at the same time."),
  processors: positive.optional().describe("How many of the parallel jobs the test takes."),
  requiredFiles: texts.default([]),
  workingDirectory: text.optional(),
};

const mpi = z
  .union([z.boolean(), z.int().min(0)])
  .default(false)
  .describe("True, or the number of ranks.");

const checkOptions = z.strictObject({
  paths: texts.optional().describe("Relative to the output folder, which is the default."),
  log: z.boolean().optional().describe("Check what the command printed, and of its folder only `paths`."),
  rules: texts.optional(),
  skip: texts.optional(),
  require: texts.optional(),
  strict: z.boolean().optional(),
  config: text.optional(),
  expect: z.record(z.string(), z.unknown()).optional(),
});
const check = z
  .union([z.boolean(), checkOptions])
  .default(false)
  .transform((given) => (given === true ? {} : given) as z.output<typeof checkOptions> | false)
  .describe("Check the output with the rules, as `rocprof-check check` does.");

const modesTest = z.strictObject({
  kind: z.literal("modes"),
  name,
  target: text,
  args,
  mpi,
  skipModes: oneOrMore(z.enum(MODES)).default([]),
  baseline: stage,
  sampling: stageWithArgs.prefault({}),
  binaryRewrite: stageWithArgs.extend({ output: text.optional() }).prefault({}),
  binaryRewriteRun: stage,
  runtimeInstrument: stageWithArgs.prefault({}),
  ...common,
});

const causalTest = z.strictObject({
  kind: z.literal("causal"),
  name,
  target: text,
  args,
  mode: text,
  skipBaseline: z.boolean().default(false),
  causal: stageWithArgs.prefault({}),
  validate: stageWithArgs.extend({ args: z.array(word).min(1) }).optional(),
  ...common,
});

const pythonTest = z.strictObject({
  kind: z.literal("python"),
  name,
  file: text,
  args,
  profileArgs: args,
  standalone: z.boolean().default(false),
  command: command.optional(),
  ...judging,
  ...common,
});

const validationTest = z.strictObject({
  kind: z.literal("validation"),
  test: text.describe("The expanded test whose output is validated."),
  name: name.optional().describe("Stands for `test` in the names, so that one test can be validated twice."),
  args,
  timemory: z.strictObject({ file: text, metric: text, args }).optional(),
  perfetto: z.strictObject({ file: text, metric: texts.optional(), args }).optional(),
  rocpd: z.strictObject({ file: text, rules: texts, args }).optional(),
  exists: texts.default([]),
  check,
  ...judging,
  ...common,
});

const commandTest = z.strictObject({
  kind: z.literal("command"),
  name,
  command,
  mpi,
  check,
  ...judging,
  ...common,
});

export const specSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1),
    dialect,
    build: z
      .strictObject({
        bin: texts.default([]).describe("Folders that are searched for programs before PATH."),
        lib: text.optional().describe("Goes first in LD_LIBRARY_PATH."),
        python: text.optional().describe("The PYTHONPATH of the python preset."),
        sanitizer: z.strictObject({ type: text, library: text.optional() }).optional(),
      })
      .prefault({}),
    mpi: z
      .strictObject({
        launcher: text.default("mpiexec"),
        args,
        ranksFlag: text.default("-n"),
        ranks: z.int().min(0).default(2).describe("For `mpi: true`. With 0 no test uses MPI."),
        runAsRoot: z.boolean().optional(),
      })
      .prefault({}),
    pythons: z
      .array(z.strictObject({ executable: text, version: name.optional() }))
      .min(1)
      .default([{ executable: "python3" }]),
    host: facts(text, positive, z.int())
      .default({})
      .describe("Facts to assume instead of those that are found."),
    tests: z
      .array(
        z.discriminatedUnion("kind", [modesTest, causalTest, pythonTest, validationTest, commandTest], {
          error: ({ code }) =>
            code === "invalid_union" ? "use modes, causal, python, validation or command" : undefined,
        }),
      )
      .min(1),
  })
  .meta({ title: "rocprof-check test spec" });

/** A spec as it is written. */
export type SpecDefinition = z.input<typeof specSchema>;

export type ParsedSpec = z.output<typeof specSchema>;
export type Declaration = ParsedSpec["tests"][number];
export type DeclarationOf<Kind> = Extract<Declaration, { kind: Kind }>;
export type Stage = z.output<typeof stage>;
export type Condition = z.output<typeof condition>;
export type CheckDeclaration = z.output<typeof checkOptions>;
