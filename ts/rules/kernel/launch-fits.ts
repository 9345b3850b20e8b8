import { agentsOf } from "../../model/agents.js";
import type { ColumnName } from "../../model/domains/index.js";
import { AXES, DISPATCH_DOMAINS } from "../../model/domains/index.js";
import { traitsOf } from "../../model/format.js";
import type { Int } from "../../model/int.js";
import type { Row, Table } from "../../model/table.js";
import { defineRule, type RuleContext, type Violation } from "../rule.js";
import { numbersIn, sizeColumns } from "../shared/columns.js";
import { dispatchesWith } from "../shared/tables.js";

/** Of every AMD GPU so far, for a run that does not list its agents. */
const MAX_WORKGROUP = 1024;
const MAX_LDS_KB = 320;
const MAX_REGISTERS = 1024;
/** A dispatch packet has 32 bits for each dimension of the grid. */
const MAX_GRID = 2 ** 32 - 1;

type Judge = (row: number) => string | Violation | undefined;

function largest(table: Table, name: ColumnName): number {
  return Number(table.column(name)?.bounds()?.max ?? 0);
}

function judgeEmptiness(table: Table): Judge[] {
  const names = [...sizeColumns(table, "workgroup"), ...sizeColumns(table, "grid")];
  return names
    .filter((name) => (table.column(name)?.bounds()?.min ?? 1) <= 0)
    .map((name) => (row) => {
      const size = table.cell(name, row) ?? 1;
      if (size > 0) return undefined;
      const message = `its ${name} is ${size}, so it launched nothing`;
      if (name === "grid_size" && size === 0)
        return { message: `${message}, or a multiple of 2^32 work-items`, severity: "warning" };
      // Only the SDK reads the sizes from the packet that the GPU ran.
      return traitsOf(table.file).conventions === "sdk" ? message : { message, severity: "warning" };
    });
}

/** The limit that each row's agent states, and the lowest of them. */
function limitsOf(table: Table, agents: Map<Int | undefined, Row>, name: ColumnName, fallback: number) {
  const stated = new Map(
    Array.from(agents, ([id, agent]) => [id, Number(agent.table.cell(name, agent.row))]),
  );
  const limits = [...stated.values()].filter((limit) => limit > 0);
  const ofUnknown = limits.length > 0 ? Math.max(...limits) : fallback;
  return {
    lowest: Math.min(ofUnknown, ...limits),
    of: (row: number) => stated.get(table.cell("agent", row)) || ofUnknown,
  };
}

function judgeLimits(context: RuleContext, table: Table): Judge[] {
  const agents = agentsOf(table, context.profile);
  const judges: Judge[] = [];
  const workgroups = limitsOf(table, agents, "workgroup_max_size", MAX_WORKGROUP);
  if (
    sizeColumns(table, "workgroup").reduce((size, name) => size * largest(table, name), 1) > workgroups.lowest
  ) {
    const [x, y, z] = sizeColumns(table, "workgroup").map((name) => numbersIn(table, name));
    judges.push((row) => {
      const size = x!(row) * (y && z ? y(row) * z(row) : 1);
      if (!(size > workgroups.lowest && size > workgroups.of(row))) return undefined;
      const groups = Number(table.cell("grid_size", row)) / size;
      if (groups <= workgroups.of(row) && size > 2 * MAX_WORKGROUP)
        context.hint("The tool that wrote the file may have swapped grid and workgroup.");
      return `its workgroup has ${size} work-items, and its GPU allows ${workgroups.of(row)}`;
    });
  }
  const lds = limitsOf(table, agents, "lds_size_in_kb", MAX_LDS_KB);
  for (const name of ["group_segment_size", "lds_block_size"] as const) {
    if (largest(table, name) <= lds.lowest * 1024) continue;
    judges.push((row) => {
      const bytes = table.cell(name, row) ?? 0;
      if (bytes <= lds.of(row) * 1024) return undefined;
      // Some drivers state less than a workgroup can get.
      return { message: `it has ${bytes} bytes of LDS, and its GPU ${lds.of(row)} KB`, severity: "warning" };
    });
  }
  const fixed = [
    // Other tools count the grid in workgroups for some calls and in work-items for others.
    ...(traitsOf(table.file).conventions === "sdk" ? AXES : []).map(
      (axis) => [`grid_${axis}`, MAX_GRID] as const,
    ),
    ...(["vgpr_count", "accum_vgpr_count", "sgpr_count"] as const).map(
      (name) => [name, MAX_REGISTERS] as const,
    ),
  ];
  for (const [name, limit] of fixed.filter(([name, limit]) => largest(table, name) > limit)) {
    judges.push((row) => {
      const amount = table.cell(name, row) ?? 0;
      return amount > limit ? `its ${name} is ${amount}, and no GPU allows more than ${limit}` : undefined;
    });
  }
  return judges;
}

export const launchFits = defineRule({
  id: "kernel/launch-fits",
  description:
    "A launch is not empty, and its workgroup, grid and registers fit its GPU. More LDS than the agent states is a warning.",
  hint: "No GPU runs such a launch, so its sizes were recorded wrongly. Do not work out occupancy from them.",
  undermines: [],
  needs: DISPATCH_DOMAINS,
  dependsOn: ["cross/same-run"],
  yieldsTo: ["cross/records", "kernel/one-identity"],
  check(context) {
    for (const table of dispatchesWith(context.profile, "workgroup_size", "grid_size")) {
      // A tool that does not know the sizes leaves them all at 0.
      if (
        !largest(table, sizeColumns(table, "workgroup")[0]!) &&
        !largest(table, sizeColumns(table, "grid")[0]!)
      )
        continue;
      const judges = [...judgeEmptiness(table), ...judgeLimits(context, table)];
      if (judges.length === 0) context.examine(table.length);
      else
        context.scan(
          table,
          judges.reduce((first, next) => (row) => first(row) ?? next(row)),
        );
    }
  },
});
