import { generateRun } from "../../../fixtures/index.js";
import { withDatabase } from "../../../fixtures/sqlite.js";
import { scratchFolder } from "../../testing/environment.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { references } from "./references.js";

const after = (table: string, sql: (name: string) => string) => () => {
  const [path] = generateRun(scratchFolder(), { formats: ["rocpd"] }).files;
  withDatabase(path, (database) => {
    const { name } = database.get(`SELECT name FROM sqlite_master WHERE name GLOB 'rocpd_${table}_0*'`);
    database.exec(sql(name));
  });
  return path;
};

const dangling = (table: string, column: string, target: string) => ({
  name: `${table}.${column} names no row`,
  path: after(
    table,
    (name) => `UPDATE ${name} SET ${column} = 9999 WHERE id = (SELECT min(id) FROM ${name})`,
  ),
  findings: [
    {
      message: `${column} is 9999, which is the id of no row in rocpd_${target}`,
      at: { table: `rocpd_${table}` },
    },
  ],
});

describeRule(references, {
  valid: [{ name: "an untouched database", path: after("region", () => "") }],
  invalid: [
    dangling("region", "name_id", "string"),
    dangling("region", "tid", "info_thread"),
    dangling("event", "category_id", "string"),
    dangling("sample", "track_id", "track"),
    dangling("kernel_dispatch", "queue_id", "info_queue"),
    dangling("memory_copy", "stream_id", "info_stream"),
    dangling("pmc_event", "event_id", "event"),
    dangling("info_kernel_symbol", "code_object_id", "info_code_object"),
    {
      name: "a row of another process",
      path: after("memory_copy", (name) => `UPDATE ${name} SET guid = 'other' WHERE id = 2`),
      findings: [{ message: 'guid is "other", which is not that of its process', at: { row: 2 } }],
    },
    {
      name: "counter values whose dispatch is gone",
      path: after("kernel_dispatch", (name) => `DELETE FROM ${name} WHERE id = 1`),
      findings: Array(5).fill("is a dispatch that has no row in rocpd_kernel_dispatch"),
    },
  ],
  notApplicable: [{ name: "without a database", records: {}, reason: "no file in rocpd" }],
});
