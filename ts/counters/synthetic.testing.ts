// Builders of synthetic catalogues and dumps, for tests.

/** `"A = B+1"` is derived and `"A SQ 4"` is basic; `@gfx1,gfx2` at the end gives other architectures. */
export function listYaml(...counters: string[]): string {
  const entries = counters.map((counter) => {
    const [definition, architectures = "gfx90a"] = counter.split(" @");
    const [name, ...rest] = definition!.split(" ");
    const body =
      rest[0] === "="
        ? `expression: ${JSON.stringify(rest.slice(1).join(" "))}`
        : `block: ${rest[0]}, event: ${rest[1]}`;
    return `  - {name: ${name}, description: About ${name}, definitions: [{architectures: [${architectures}], ${body}}]}\n`;
  });
  // The nth counter is on line n + 2.
  return `rocprofiler-sdk:\n  counters:\n${entries.join("")}`;
}

export interface SpmShape {
  globalLines: number;
  engineLines: number;
  engines: number;
  xccs: number;
  map: number[];
  version?: number;
}

export function spmDescriptor({
  version = 1,
  globalLines,
  engineLines,
  engines,
  xccs,
  map,
}: SpmShape): Buffer {
  const bytes = Buffer.alloc(32 + 2 * map.length);
  for (const [at, field] of [version, globalLines, engineLines, engines, 1, xccs, map.length].entries()) {
    bytes.writeUInt32LE(field, 4 * at);
  }
  for (const [at, entry] of map.entries()) bytes.writeUInt16LE(entry, 32 + 2 * at);
  return bytes;
}

/** `words` are by index in the segment. */
export function spmSegment(shape: SpmShape, timestamp: bigint, words: Record<number, number> = {}): Buffer {
  const bytes = Buffer.alloc(32 * (shape.globalLines + shape.engineLines * shape.engines));
  bytes.writeBigUInt64LE(timestamp);
  for (const [index, word] of Object.entries(words)) bytes.writeUInt16LE(word, 2 * Number(index));
  return bytes;
}

/** A global event at word 4, and one at word 0 of each of two engines. A segment has 192 bytes. */
export const TWO_EVENTS: SpmShape = { globalLines: 2, engineLines: 2, engines: 2, xccs: 1, map: [0x8004, 0] };

/** The totals are 0x1E and 0x6, with one word of no data. */
export const TWO_SAMPLES = Buffer.concat([
  spmSegment(TWO_EVENTS, 1000n, { 4: 10, 32: 3, 64: 0xffff }),
  spmSegment(TWO_EVENTS, 2000n, { 4: 20, 32: 1, 64: 2 }),
]);
