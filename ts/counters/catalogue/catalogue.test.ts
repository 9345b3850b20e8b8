import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Catalogue, diffCatalogues, loadCatalogue } from "../../counter-tools/index.js";
import { corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";
import { listYaml } from "../synthetic.testing.js";

const load = (files: Record<string, string>) => loadCatalogue(scratchFolder(files));
const defined = (catalogue: Catalogue, architecture: string) =>
  catalogue.counters(architecture).filter(({ kind }) => kind !== "constant");
const names = (catalogue: Catalogue, architecture: string) =>
  defined(catalogue, architecture).map(({ name }) => name);

const MAP = `schema-version: 1
WAVES:
  architectures:
    gfx908/gfx90a: {block: SQ, event: 18446744073709551615}
    gfx942: {block: SQ, event: 4, description: its own}
  description: shared
TOTAL:
  architectures:
    gfx90a:
      expression: reduce(WAVES,
        sum)
`;

const LIST = `rocprofiler-sdk:
  firmware_restrictions: [{firmware_type: CP, affected_architectures: [gfx1]}]
  counters:
  - name: WAVES
    description: shared
    definitions:
    - {architectures: &two [gfx908, gfx90a], block: SQ, event: 18446744073709551615}
    - {architectures: [gfx942], block: SQ, event: 4}
  - name: TOTAL
    description: ""
    definitions:
    - {architectures: *two, expression: "reduce(WAVES,sum)"}
`;

describe("YAML", () => {
  test.each([
    ["as written", MAP],
    ["with CR", MAP.replaceAll("\n", "\r")],
    ["with a BOM and CRLF", `\uFEFF${MAP.replaceAll("\n", "\r\n")}`],
  ])("the map form, %s", async (_, text) => {
    const catalogue = await load({ "any.name": text });
    expect(catalogue.architectures).toEqual(["gfx908", "gfx90a", "gfx942"]);
    expect(catalogue.counter("gfx90a", "WAVES")).toMatchObject({
      kind: "basic",
      event: "18446744073709551615",
      description: "shared",
      location: { line: 2 },
    });
    expect(catalogue.counter("gfx942", "WAVES")?.description).toBe("its own");
    expect(catalogue.counter("gfx90a", "TOTAL")).toMatchObject({
      kind: "derived",
      expression: "reduce(WAVES, sum)",
    });
  });

  test("the list form, with aliases and unknown keys, differs from it only where it should", async () => {
    const differences = diffCatalogues(await load({ a: MAP }), await load({ b: LIST }));
    expect(differences.map(({ architecture, message }) => `${architecture}: ${message}`)).toEqual([
      "gfx908: TOTAL is new",
      "gfx942: WAVES has another description",
    ]);
  });

  test("an id names one counter of one architecture, and there is no family fallback", async () => {
    const catalogue = await load({ a: listYaml("A SQ 1 @gfx9,gfx908") });
    const { id } = catalogue.counter("gfx9", "A")!;
    expect([catalogue.has("gfx9", id), catalogue.has("gfx908", id), catalogue.has("gfx942", "A")]).toEqual([
      true,
      false,
      false,
    ]);
    expect(catalogue.counter("gfx9", "simd_count")?.kind).toBe("constant");
    expect(catalogue.counters("gfx942")).toEqual([]);
  });

  test("extra counters are added, and cannot override", async () => {
    const catalogue = await load({ a: listYaml("A SQ 1"), b: listYaml("A SQ 2", "B = A") });
    expect(
      catalogue.compare("gfx90a", [
        { name: "A", event: 1 },
        { name: "B", kind: "derived" },
      ]),
    ).toEqual([]);
    expect(
      catalogue.compare("gfx90a", [{ name: "A", event: 2 }, { name: "C" }]).map(({ message }) => message),
    ).toEqual(['A has event "1", not "2"', "C is missing", "B is new"]);
  });

  test("a comparison can be limited to one kind", async () => {
    const catalogue = await load({ a: listYaml("A SQ 1", "B = A", "C = A") });
    const messages = (table, kind) => catalogue.compare("gfx90a", table, kind).map(({ message }) => message);
    const table = [{ name: "A" }, { name: "B" }, { name: "D", expression: "A" }];
    expect(messages(table, "basic")).toEqual([]);
    expect(messages(table, "derived")).toEqual(["D is missing", "C is new"]);
    expect(messages([{ name: "B", block: "SQ" }, { name: "E" }], "basic")).toEqual([
      "B is missing",
      "E is missing",
      "A is new",
    ]);
  });

  test("a file that changes is read again", async () => {
    const path = join(scratchFolder({ a: listYaml("A SQ 1") }), "a");
    await loadCatalogue(path);
    writeFileSync(path, listYaml("B SQ 1"));
    expect(names(await loadCatalogue(path), "gfx90a")).toEqual(["B"]);
  });
});

describe("pseudo-XML", () => {
  const BASIC = `<gfx9 base="gfx9"> # a "comment
  <metric name="HIT" block=TCC event=17 descr="says \\"#1\\" -> b>"></metric>
  <metric name=MISS block=TCC event=19 ></metric>
</gfx9>
<gfx906 base="gfx9"><metric name=MISS block=TCC event=20 ></metric></gfx906>`;

  test("the legacy dialect has includes, inheritance, a global section and families", async () => {
    const metrics = `#include "parts/basic.xml"
<gfx9_expr><metric name=HITS expr=sum(HIT,16) ></metric></gfx9_expr>
<gfx906 base="gfx9_expr"></gfx906>
<global><metric name=PER_CU
   expr=HIT[0]/CU_NUM ></metric></global>`;
    const catalogue = await load({ "metrics.xml": metrics, "parts/basic.xml": BASIC });
    expect([catalogue.dialect, ...catalogue.architectures]).toEqual(["legacy", "gfx9", "gfx906"]);
    expect(names(catalogue, "gfx906:xnack-")).toEqual(["MISS", "HIT", "HITS", "PER_CU"]);
    expect(names(catalogue, "gfx90c")).toEqual(["HIT", "MISS", "PER_CU"]);
    expect(catalogue.counter("gfx906", "MISS")).toMatchObject({ event: "20", description: "MISS" });
    expect(catalogue.counter("gfx906", "HIT[3]")?.description).toBe('says "#1" -> b>');
  });

  test("sections may stand inside one root", async () => {
    const folder = scratchFolder({
      "a.xml": '<counters>\n<gfx9><metric name="A" block="SQ" event="4"></metric></gfx9>\n</counters>',
      "b.xml": '<metrics>\n<gfx9><metric name="B" expr="A*2"></metric></gfx9>\n</metrics>',
    });
    const catalogue = await loadCatalogue(folder);
    expect(["A", "B"].map((name) => catalogue.counter("gfx9", name)?.kind)).toEqual(["basic", "derived"]);
  });

  test("the SDK's two files inherit separately, and its global section is not applied", async () => {
    const derived = `<common_derived><metric name=HITS expr=reduce(HIT,sum) ></metric></common_derived>
<gfx9 base="common_derived"><metric name=CU_NUM special="yes"></metric></gfx9>
<gfx90a base="gfx9"></gfx90a>
<global><metric name=NEVER expr=1 ></metric></global>`;
    const catalogue = await load({ "derived_counters.xml": derived, "basic_counters.xml": BASIC });
    expect(catalogue.dialect).toBe("sdk");
    expect(names(catalogue, "gfx9")).toEqual(["HIT", "MISS", "HITS"]);
    expect(names(catalogue, "gfx90a")).toEqual(["HITS"]);
    expect(catalogue.counter("gfx9", "CU_NUM")?.kind).toBe("constant");
  });
});

test.each([
  ['<gfx9>\n<metric name="A></metric></gfx9>', "line 2: a quote is never closed"],
  ["<gfx9>\n<metric name=A></metric></gfx9>", 'needs a space before ">"'],
  ["<gfx9>\n<metric name=A />\n</gfx9>", 'line 2: expected key=value or ">"'],
  ["<gfx9>\n<metric name=A >\n</gfx9>", "does not close <metric> of line 2"],
  ["<gfx9>\n", "line 1: <gfx9> is never closed"],
  ['<gfx9 base="gfx8"></gfx9>', 'the base "gfx8" of <gfx9> is no earlier section'],
  ['#include "a.xml"', "includes itself"],
  ['#include "b.xml"', 'the included file "b.xml" does not exist'],
  ["rocprofiler-sdk:\n  counters:\n  - name: [A\n", "malformed YAML"],
  ["rocprofiler-sdk:\n  counters: 3\n", "has no list `counters`"],
  [`rocprofiler-sdk:\n  counters: ${"[".repeat(20000)}`, "YAML"],
  ["name,value\n", "not a counter catalogue"],
])("damage is named: %#", async (text, message) => {
  await expect(loadCatalogue(join(scratchFolder({ "a.xml": text }), "a.xml"))).rejects.toThrow(message);
});

describe("shipped catalogues", () => {
  const shipped = (name: string) => loadCatalogue(corpusPath("counters", name));

  corpusTest("that of 2025-08 has the known numbers of basic and derived counters", async () => {
    const catalogue = await shipped("yaml-list-2025-08");
    const byCounts: Record<string, string> = {};
    for (const name of catalogue.architectures) {
      const key = `${catalogue.counters(name, "basic").length}/${catalogue.counters(name, "derived").length}`;
      byCounts[key] = `${byCounts[key] ?? ""} ${name}`.trim();
    }
    expect(byCounts).toEqual({
      "28/47": "gfx9",
      "28/39": "gfx900",
      "33/53": "gfx906",
      "243/143": "gfx908",
      "261/212": "gfx90a",
      "265/152": "gfx940 gfx941",
      "265/154": "gfx942",
      "428/200": "gfx950",
      "45/44": "gfx10 gfx1010 gfx1030 gfx1031 gfx1032",
      "40/40": "gfx11 gfx1100 gfx1101 gfx1102",
      "36/22": "gfx12 gfx1200 gfx1201",
    });
  });

  corpusTest("the last in map form and the first in list form have the same 3,589 rows", async () => {
    const both = [await shipped("yaml-map-2025-04"), await shipped("yaml-list-2025-05")] as const;
    for (const one of both)
      expect(one.architectures.flatMap((name) => defined(one, name))).toHaveLength(3589);
    expect(diffCatalogues(...both).filter(({ change }) => change !== "changed")).toEqual([]);
  });
});
