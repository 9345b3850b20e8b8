import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { pytorchTrace } from "../../../fixtures/chrome.js";
import { generateRun } from "../../../fixtures/index.js";
import { systemMetadata } from "../../../fixtures/other-tools.js";
import { workloadFiles } from "../../../fixtures/passes.js";
import { withDatabase } from "../../../fixtures/sqlite.js";
import { check } from "../../engine/check.js";
import { inspect } from "../../engine/inspect.js";
import { openRun } from "../../engine/run.js";
import { looksLikeCredential, valueType, withoutCredentials } from "../../model/credentials.js";
import { formatReport, REPORT_FORMATS } from "../../reporters/index.js";
import { scratchFolder } from "../../testing/environment.js";
import { withText } from "../../testing/passes.js";
import { editedRun } from "../../testing/runs.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { credentials } from "./credentials.js";

const SECRET = "s3same-0pen";
const VARIABLES = { LANG: "C", TOKENIZERS_PARALLELISM: "false", WANDB_API_KEY: SECRET };

describeRule(credentials, {
  valid: [{ name: "a locale", records: { environment_variable: [{ name: "LANG", type: "text" }] } }],
  invalid: [
    {
      name: "a token",
      records: { environment_variable: [{ name: "HF_TOKEN", type: "text" }] },
      findings: ["the value of HF_TOKEN"],
    },
  ],
});

test.each([
  ...["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "DB_PASS", "MYSQL_PWD"],
  ...["OPENAI_API_KEY", "AZURE_STORAGE_KEY", "SLURM_JWT", "GH_PAT", "apiKey", "--hf-token", "TOKEN"],
])("%s names a credential", (name) => expect(looksLikeCredential(name, valueType(SECRET))).toBe(true));

test.each([
  ["TOKENIZERS_PARALLELISM", "maybe"],
  ["SSH_AUTH_SOCK", "agent.7"],
  ["PWD", "work"],
  ["OLDPWD", "work"],
  ["XAUTHORITY", "x"],
  ["GIT_AUTHOR_NAME", "A"],
  ["SSH_ASKPASS", "ask"],
  ["MAX_NUM_BATCHED_TOKENS", "8k"],
  ["KEYTIMEOUT", "x"],
  ["GNOME_KEYRING_CONTROL", "x"],
  ["eos_token", "</s>"],
  ["image_key", "pixels"],
  ["--pass", "forward"],
  ["PMI_SHARED_SECRET", "1234567890123"],
  ["HF_TOKEN_PATH", "token"],
  ["HF_HUB_DISABLE_IMPLICIT_TOKEN", "1"],
  ["HF_TOKEN", ""],
  ["GOOGLE_APPLICATION_CREDENTIALS", "/etc/key.json"],
  ["https_proxy", "http://proxy:3128"],
])("%s=%s is none", (name, value) => expect(looksLikeCredential(name, valueType(value))).toBe(false));

test.each([`http://me:${SECRET}@proxy:3128`, `hf_${"x".repeat(34)}`])("%s is one under any name", (value) =>
  expect(looksLikeCredential("SETTING", valueType(value))).toBe(true),
);

test("a command loses its credentials, and nothing else", () => {
  expect(
    withoutCredentials(`env HF_TOKEN=${SECRET} N=4 app --api-key ${SECRET} --max-tokens 9`.split(" ")),
  ).toBe("env HF_TOKEN=*** N=4 app --api-key *** --max-tokens 9");
  expect(withoutCredentials(["app", "--password", `two ${SECRET}`, "-c", `run --token ${SECRET} now`])).toBe(
    "app --password *** -c run --token *** now",
  );
});

function database(column, text) {
  const run = generateRun(scratchFolder(), { formats: ["rocpd"], kernels: 1 });
  withDatabase(run.pathOf("results.db"), (opened) => {
    const { name } = opened.get(
      "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'rocpd_info_process%'",
    );
    // A start at 0 makes a finding show the record.
    opened.run(`UPDATE "${name}" SET ${column} = ?, init = 0`, [text]);
  });
  return run.folder;
}

const trace = (top) => scratchFolder({ "t.json": pytorchTrace(undefined, top) });
const json = (from, to) =>
  editedRun({ "results.json": (text) => text.replace(from, to) }, { formats: ["json"], kernels: 1 });
const lines = Object.entries(VARIABLES).map((entry) => entry.join("="));

describe.each([
  ["a database", () => database("environment", JSON.stringify(VARIABLES))],
  ["a database's cut-off environment", () => database("environment", JSON.stringify(VARIABLES).slice(0, -1))],
  ["a database's command", () => database("command", `env ${lines.join(" ")} app`)],
  ["rocprofv3's JSON", () => json('"metadata":{', `"metadata":{"environment":${JSON.stringify(VARIABLES)},`)],
  ["rocprofv3's settings", () => json('"config":{', `"config":{"env":${JSON.stringify(VARIABLES)},`)],
  ["the metadata of rocprof-sys", () => scratchFolder({ "metadata-7.json": systemMetadata(VARIABLES) })],
  [
    "a workload's command",
    () => {
      const files = withText(
        workloadFiles("long"),
        "sysinfo.csv",
        2,
        "./demo",
        `env ${lines.join(" ")} demo`,
      );
      return scratchFolder(files);
    },
  ],
  ["a trace, as an object", () => trace({ run: { env: VARIABLES } })],
  ["a trace, at its top", () => trace(VARIABLES)],
  ["a trace, as a list", () => trace({ environ: lines })],
  ["a trace, as lines", () => trace({ host: lines.join("\n") })],
  ["a trace, as JSON in a string", () => trace({ info: JSON.stringify({ env: VARIABLES }) })],
  [
    "a trace, as Python prints it",
    () => trace({ env: `environ(${JSON.stringify(VARIABLES).replaceAll('"', "'")})` }),
  ],
])("a credential in %s", (_, write) => {
  test("warns by its name, and its value is in no report and no table", async () => {
    const folder = write();
    const report = await check(folder, { overview: true });
    expect(report.runs[0].results.find(({ rule }) => rule === credentials.id)).toMatchObject({
      status: "warned",
      findings: [{ message: expect.stringContaining("WANDB_API_KEY") }],
    });
    const { sources } = await (await openRun(folder)).read();
    const records = sources.flatMap(({ tables }) => tables.flatMap((table) => [...table.records()]));
    const shown = [
      ...records.flatMap(Object.values),
      JSON.stringify(await inspect(folder)),
      ...(await Promise.all(REPORT_FORMATS.map((format) => formatReport(report, format)))),
    ];
    expect(shown.join().includes(SECRET)).toBe(false);
  });
});

test.each(["\xff", "\n", '"'])("damage right after a value (%j) does not quote it", async (damage) => {
  const path = join(trace(VARIABLES), "t.json");
  writeFileSync(path, readFileSync(path, "latin1").replace(SECRET, SECRET + damage), "latin1");
  const report = JSON.stringify(await check(path));
  expect([/not UTF-8|malformed/.test(report), report.includes("0pen")]).toEqual([true, false]);
});
