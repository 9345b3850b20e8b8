import { API_DOMAINS, type Domain } from "../../model/domains/index.js";
import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { LAUNCHED_DOMAINS } from "../shared/calls.js";

const JUDGED: readonly Domain[] = [...API_DOMAINS, ...LAUNCHED_DOMAINS];

const subjectOf = (table: Table) =>
  table.domain === "callback" ? (table.cell("domain", 0) as Domain) : table.domain;
const isCall = (table: Table) => API_DOMAINS.includes(subjectOf(table));

export const externalIsThread = defineRule({
  id: "sdk/external-is-thread",
  description:
    "A call's external correlation id is its thread id, as the test tool sets it, and that of a kernel, copy or allocation is some thread's.",
  hint: "The test tool pushes the thread id for each call, so the SDK lost or mixed up its external ids.",
  needs: [...JUDGED, "callback"],
  formats: ["sdk-json"],
  check(context) {
    const tables = context.tables().filter((table) => JUDGED.includes(subjectOf(table)));
    const callers = new Set(
      tables.filter(isCall).flatMap((table) => [...(table.column("thread")?.distinct() ?? [])]),
    );
    // All work goes through an HSA call, but ROCPROFILER_TOOL_CONTEXTS can leave those untraced.
    const severity = tables.some((table) => subjectOf(table) === "hsa_api") ? "error" : "warning";
    for (const table of tables) {
      const [ids, threads, mustBeOwn] = [table.column("external_id"), table.column("thread"), isCall(table)];
      context.scan(table, (row) => {
        const [id, thread] = [ids?.get(row), threads?.get(row)];
        if (id === undefined || thread === undefined || id === thread) return undefined;
        if (mustBeOwn) return `its external id is ${id}, not its thread id, ${thread}`;
        if (callers.has(id)) return undefined;
        return { message: `its external id, ${id}, is the id of no thread that made a call`, severity };
      });
    }
  },
});
