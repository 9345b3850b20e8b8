import type { Domain } from "../../model/domains/index.js";
import type { TableData } from "../../model/table.js";
import { type Cells, TableBuilder } from "../../model/table-builder.js";
import type { Reading } from "../reader.js";

function domainOf({ kind, operation, name }: Cells): Domain | undefined {
  const traced = /HIP_API|HSA_API|ROCTX|OPS/.exec(String(kind))?.[0];
  if (traced === "HIP_API") return "hip_api";
  if (traced === "HSA_API") return "hsa_api";
  if (traced === "ROCTX") return "marker_api";
  if (!traced) return undefined;
  if (/copy/i.test(String(operation))) return "memory_copy";
  return name ? "kernel_dispatch" : undefined;
}

/** rocprofv2's trace records, each in the table that its `Domain` stands for. */
export class TraceTables {
  private readonly builders = new Map<Domain, TableBuilder>();
  private complete = true;

  constructor(private readonly reading: Reading) {}

  add(cells: Cells, line: number): void {
    const { kind, operation, name, correlation_id, external_id, timestamp, start, end } = cells;
    const domain = domainOf(cells);
    if (!domain) {
      this.reading.noteUnchecked(`records of kind ${kind} ${operation ?? ""}`.trimEnd());
      return;
    }
    if (!this.builders.has(domain)) this.builders.set(domain, new TableBuilder(domain, { by: "line" }));
    // A mark, a push and a pop are written alike, so each is an instant and none can be paired.
    const instant = timestamp ?? start;
    const row =
      domain === "marker_api"
        ? { kind, name: name || undefined, external_id, start: instant, end: instant }
        : {
            kind,
            operation,
            name: domain === "kernel_dispatch" ? name : operation,
            correlation_id,
            start,
            end,
          };
    this.builders.get(domain)!.addRow(row, line);
  }

  markIncomplete(): void {
    this.complete = false;
  }

  finish(): TableData[] {
    return Array.from(this.builders.values(), (builder) => ({
      ...builder.finish(),
      complete: this.complete,
    }));
  }
}
