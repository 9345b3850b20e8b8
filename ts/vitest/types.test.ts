import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect } from "vitest";
import { builtFile } from "../assets.js";
import { configFileSchema } from "../engine/config/schema.js";
import { NAMED_SCHEMAS } from "../engine/expect/schema.js";
import { testNeeding } from "../testing/environment.js";
import { userProject } from "./user-project.testing.js";

const IMPORTS = `
import { type CheckOptions, type Config, check, compare, type Domain, type Expectation, type Run } from "rocprof-check";
import { describeRun } from "rocprof-check/vitest";
import { expect } from "vitest";
declare const run: Run, text: string, loaded: Record<string, unknown>, options: CheckOptions, config: Config;
`;

const CORRECT = `
const own = { select: "kernel_dispatch", where: "duration > 0" };
enum Traced { Hip = "hip_api" }
check("out");
check("out", undefined);
check("out", options);
check("out", JSON.parse(text));
check("out", text ? { strict: true, expect: { a: own } } : { strict: false, expect: loaded, rules: "time" });
check("out", { ...options, rules: "team/own" });
check("out", { expect: loaded, config: loaded, rules: ["team/own", "kernel/our-own"], require: text });
check("out", { config, skip: "team/own" });
check("out", { config: JSON.parse(text), skip: "team/own" });
check("out", { config: new URL(text), skip: "team/own" });
check("out", { config: text ? "a.yaml" : undefined, rules: "python/own" });
check("out", { rules: ["time/ordered", "time", "cross/*", "expect/a", "time,cross", text, \`time/\${text}\`] });
check("out", { require: ["hip_api,hsa_api", Traced.Hip], onProgress: (done, total) => done / total });
check("out", { expect: { a: own, b: loaded.b, c: loaded, d: { ...own, count: 1n }, [text]: { select: text } } });
check("out", { expect: { a: { select: ["hip_api"], each: [{ name: { not: { matches: "a" } } }, "a > 1"] } } });
check("out", { expect: { a: { select: "run", per: "name", groups: { 1: 2, b: { count: { min: "1ms" } } } } } });
check("out", { config: { extends: "a.yaml", rules: { "team/own": { options: { any: { key: "x" } } } } } });
check("out", { config: { version: 1, rules: { "time/*": "off" }, accept: [{ rule: "time", reason: "a" }] } });
check("out", { rules: "a/b", config: { plugins: [{ id: "a/b", description: "", check: (c) => c.examine(1) }] } });
check("out", { config: { python: [{ file: "a.py", fixtures: { json_data: "dict" } }] } });
<Options extends CheckOptions>(given: Options) => [check("out", given), run.check({ ...given, strict: true })];
<Own extends Record<string, Expectation>>(given: Own) => check("out", { expect: given });
<D extends Domain>(domain: D) => check("out", { require: domain, expect: { a: { select: domain } } });
<T extends string>(name: T) => check("out", { rules: [name, "time"], skip: name, expect: { a: { select: name } } });
<T extends string>(name: T) => [check("out", { config: name, rules: "team/own" }), expect(run).toPassRules(name)];
<T extends Record<string, unknown>>(given: T) => [run.check({ config: given }), expect(run).toMeetExpectations(given)];
<T,>(given: T) => check("out", { expect: { a: given, b: { select: "hip_api", count: given } } });
<T extends CheckOptions>(some: Partial<T>, rest: Omit<T, "strict">) => [check("out", some), check("out", rest)];
(given: Parameters<typeof check>[1], own: CheckOptions & { note?: string }) => [check("out", given), check("out", own)];
(): Parameters<typeof check>[1] => ({ rules: "team/own", expect: loaded });
(): ((paths: string, options: CheckOptions) => unknown) => check;
(given: { a: unknown }, keyed: Record<string, unknown>): CheckOptions[] => [{ expect: given, config: given }, { expect: keyed, config: keyed }];
(): Record<string, unknown> | undefined => options.expect;
(): string | readonly string[] | undefined => options.rules;
describeRun("out", { name: "a", part: text, reports: { html: "a.html" }, config: text, rules: "team/*" });
compare("a", "b", { config: loaded, skip: "team/own" });
expect(run).toPassRules();
expect(run).toPassRules(undefined, { strict: true });
expect(run).toPassRules(["team/own", text], { config: "a.yaml" });
expect(run).toMeetExpectations(loaded);
expect(run).toMeetExpectations({ a: own, b: { select: "hip_api", count: 1 } });
`;

const MISSPELT = `
check("out", { expect: { a: { select: "kernel_dispatchs", cont: 1 } } });
check("out", { expect: { a: { select: "kernel_dispatchs" } } });
check("out", { expect: { a: { select: ["hip_api", "hsa"] } } });
check("out", { expect: { a: { select: text, cont: 1 } } });
check("out", { expect: { a: { select: "hip_api", each: { name: { matchs: "a" } } } } });
check("out", { config: { expcet: {} } });
check("out", { config: { expect: { a: { select: "hip_api", cont: 1 } } } });
check("out", { config: { rules: { "time/orderd": "off" } } });
check("out", { config: { rules: { "time/ordered": "of" } } });
check("out", { config: { accept: [{ rule: "time/orderd", reason: "a" }] } });
check("out", { rules: "time/orderd" });
check("out", { strcit: true });
check("out", { strict: true, skp: "time" });
<T extends string>(name: T) => check("out", { expect: { a: { select: name, cont: 1 } } });
run.check({ require: ["kernel_dispatchs"] });
describeRun("out", { skip: ["time", "tiem"] });
compare("a", "b", { skip: "time/orderd" });
expect(run).toPassRules("time/orderd");
expect(run).toMeetExpectations({ a: { select: "hip_api", cont: 1 } });
`;

/** The types are written by hand, for their comments, and must have the keys of the schemas. */
const keysOf = (type, { shape }) =>
  `(): Record<keyof ${type}, 1> => ({ ${Object.keys(shape).map((key) => `${key}: 1`)} });\n`;

testNeeding(existsSync(builtFile("types")), "the declarations of `npm run build`")(
  "tsc refuses typos and nothing else",
  () => {
    const { folder } = userProject({
      "program.mts": [
        IMPORTS,
        CORRECT,
        MISSPELT.replace(/^(?=.)/gm, "// @ts-expect-error\n"),
        keysOf("Config", configFileSchema),
        keysOf("Expectation", NAMED_SCHEMAS.expectation),
      ].join(""),
    });
    const flags = [
      "--noEmit",
      "--strict",
      "--skipLibCheck",
      "--module",
      "nodenext",
      "--typeRoots",
      builtFile("../node_modules/@types"),
      "--types",
      "node",
    ];
    const tsc = builtFile("../node_modules/.bin/tsc");
    const { status, stdout } = spawnSync(tsc, [...flags, "program.mts"], { cwd: folder, encoding: "utf8" });
    expect([status, stdout]).toEqual([0, ""]);
  },
);
