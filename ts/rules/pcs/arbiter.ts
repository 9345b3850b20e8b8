import { PIPES, type Pipe } from "../../model/domains/sampling.js";
import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { classOf, NOT_WON, WON_BUT_STALLED, withoutPrefix } from "./classes.js";
import { architectureOptions, scanGfx9 } from "./gfx9.js";

const UNUSED_BITS = [
  "stall_exp",
  "issue_lds_direct",
  "stall_lds_direct",
  "issue_brmsg",
  "stall_brmsg",
] as const;

function judgeFor(table: Table): (row: number) => string | undefined {
  const bits = (state: "issue" | "stall") => {
    const columns = Object.fromEntries(PIPES.map((pipe) => [pipe, table.column(`${state}_${pipe}`)]));
    return (pipe: Pipe, row: number) => Boolean(columns[pipe]?.get(row));
  };
  const [issues, stalls] = [bits("issue"), bits("stall")];
  const classes = table.column("instruction")?.map(classOf);
  const reasons = table.column("stall_reason")?.map(withoutPrefix);
  const stateOf = (pipe: Pipe, row: number) =>
    `the ${pipe} pipe ${!issues(pipe, row) ? "got no instruction" : stalls(pipe, row) ? "stalled" : "did not stall"}`;

  function judgeOwnPipe(pipe: Pipe, row: number): string | undefined {
    if (table.cell("wave_issued", row))
      return issues(pipe, row) && !stalls(pipe, row) ? undefined : `it was issued, but ${stateOf(pipe, row)}`;
    const reason = reasons?.get(row);
    let fits = true;
    if (reason === WON_BUT_STALLED) fits = issues(pipe, row) && (pipe === "valu" || stalls(pipe, row));
    if (reason === NOT_WON)
      fits = pipe === "flat" || issues(pipe, row) || (pipe === "valu" && stalls("matrix", row));
    return fits ? undefined : `its stall reason is ${reason}, but ${stateOf(pipe, row)}`;
  }

  return (row) => {
    const unused = UNUSED_BITS.find((bit) => table.cell(bit, row));
    if (unused) return `arb_state_${unused} is set, which gfx9 never does`;
    const idle = PIPES.find((pipe) => stalls(pipe, row) && !issues(pipe, row));
    if (idle) return `the ${idle} pipe stalled, although it got no instruction`;
    if (table.cell("dual_issue_valu", row) && (!issues("valu", row) || stalls("valu", row))) {
      return `dual_issue_valu is set, but ${stateOf("valu", row)}`;
    }
    const pipe = classes?.get(row)?.pipe;
    return pipe && judgeOwnPipe(pipe, row);
  };
}

export const arbiter = defineRule({
  id: "pcs/arbiter",
  description:
    "On gfx9, the arbiter's bits in a stochastic sample agree with each other and with what the sampled wave did.",
  hint: "The sample was decoded for another architecture, or the hardware reported it wrongly.",
  undermines: [],
  options: architectureOptions,
  needs: ["pc_sample_stochastic"],
  formats: ["json"],
  check: (context) => scanGfx9(context, (table) => table.column("issue_valu") && judgeFor(table)),
});
