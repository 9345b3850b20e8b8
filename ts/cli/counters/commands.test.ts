import { spawnSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { builtFile } from "../../assets.js";
import { listYaml, spmDescriptor, TWO_EVENTS, TWO_SAMPLES } from "../../counters/synthetic.testing.js";
import { cli, scratchFolder } from "../../testing/environment.js";

describe("counters", () => {
  const files = {
    "a.yaml": listYaml("W SQ 4", "SUM = reduce(W,sum)"),
    "b.yaml": listYaml("W SQ 5", "SUM = reduce(\u001bW,sum)"),
    "cut.xml": "<gfx9>",
  };
  const counters = (line: string) =>
    cli(["counters", ...line.split(" ")], {
      cwd: scratchFolder(files),
      env: { ROCM_PATH: "", ROCPROFILER_METRICS_PATH: "" },
    });

  test("list prints each counter's kind", () => {
    const listed = JSON.parse(counters("list --arch gfx90a --format json a.yaml").stdout).counters;
    expect(listed.slice(-3).map(({ kind }) => kind)).toEqual(["constant", "basic", "derived"]);
  });

  test.each([
    ["lint a.yaml", 0, "0 errors, 0 warnings"],
    ["lint b.yaml", 1, 'b.yaml:4: error: SUM (gfx90a): unexpected "\\u001b"'],
    ["lint --format github b.yaml", 1, /^::error .*file=b.yaml,line=4/m],
    ["lint --format junit cut.xml", 1, "is never closed"],
    ["list a.yaml", 0, /gfx90a +1 +1 +59/],
    ["list --arch gfx1 a.yaml", 2, 'no architecture "gfx1"'],
    ["list cut.xml", 1, "cut.xml, line 1: <gfx9> is never closed"],
    ["list", 2, "no catalogue was given"],
    ["info 60 a.yaml", 0, /expression +reduce\(W,sum\)/],
    ["info SUN --arch gfx90a a.yaml", 1, 'did you mean "SUM"'],
    ["diff a.yaml a.yaml", 0, "0 added, 0 removed, 0 changed"],
    ["diff a.yaml b.yaml", 1, '~ W has event "5", not "4" (gfx90a)'],
    ["eval SUM --arch gfx90a --set W[XCC=2]=3,4 a.yaml", 0, /^7\n$/],
    ["eval 8/W --set W=2,4", 0, /^4 {2}DIMENSION_INSTANCE=0\n.*\nwarning: .* would give 0.25, 0.5/],
    ["eval W --set W=1,,2", 2, "expected A=5"],
    ["eval W+", 2, /^rocprof-check: expected a number/],
  ])("%s", (line, status, text) => {
    const result = counters(line);
    expect(result.stdout + result.stderr).toMatch(text);
    expect(result.status).toBe(status);
  });
});

describe("spm", () => {
  const dump = (xccs: number, second = TWO_SAMPLES) =>
    scratchFolder({
      page: spmDescriptor({ ...TWO_EVENTS, xccs }),
      "spm_buffer_0.bin": TWO_SAMPLES,
      ...(xccs > 1 && { "spm_buffer_1.bin": second }),
    });
  const ARGS = ["spm", "--descriptor", "page", "--events", "0:0:0,6:0:4", "."];
  const lines = (a: string, b: string) =>
    `block 0-index 0 counter   0 = ${a}\nblock 6-index 0 counter   4 = ${b}\n`;

  test("prints one XCC's totals, or each one's and the sum", () => {
    expect(cli(ARGS, { cwd: dump(1) })).toEqual({
      status: 0,
      stdout: lines("0x1E", "0x6"),
      stderr: expect.stringMatching(/^Segment Size = 192 bytes\n.*no data/),
    });
    expect(cli(ARGS, { cwd: dump(2, TWO_SAMPLES.subarray(0, 200)) })).toEqual({
      status: 1,
      stdout: `XCC0:\n${lines("0x1E", "0x6")}XCC1:\n${lines("0xA (partial)", "0x3 (partial)")}SUM(XCC0:XCC1):\n${lines("0x28 (partial)", "0x9 (partial)")}`,
      stderr: expect.stringContaining("spm_buffer_1.bin, byte 192: error: Incomplete segment 8 < 192"),
    });
  });

  test("prints a report in place of the totals", () => {
    const cwd = dump(2, TWO_SAMPLES.subarray(0, 200));
    expect(cli([...ARGS, "--format", "junit"], { cwd })).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/<failure.*Incomplete segment 8/s),
    });
    expect(cli([...ARGS, "--format", "junit", "--series"], { cwd }).status).toBe(2);
  });

  test("prints the series as CSV or JSON", () => {
    const cwd = dump(1);
    expect(cli([...ARGS, "--format", "csv"], { cwd }).stdout).toBe(
      "xcc,sample,timestamp,0:0:0,6:0:4\n0,0,1000,10,3\n0,1,2000,20,3\n",
    );
    expect(JSON.parse(cli([...ARGS, "--format", "json", "--series"], { cwd }).stdout)).toMatchObject({
      ok: true,
      totals: ["30", "6"],
      series: [{ timestamp: "1000" }, { xcc: 0, sample: 1, timestamp: "2000", values: [20, 3] }],
    });
  });

  test("takes no more memory for 256 MB than for 1", () => {
    const peakKilobytes = (segments: number) => {
      const cwd = dump(1);
      truncateSync(join(cwd, "spm_buffer_0.bin"), 0);
      truncateSync(join(cwd, "spm_buffer_0.bin"), 192 * segments);
      const report =
        "data:text/javascript,process.on('exit',()=>process.stdout.write(String(process.resourceUsage().maxRSS)))";
      const { status, stdout } = spawnSync(
        process.execPath,
        ["--import", report, builtFile("cli.cjs"), ...ARGS],
        { cwd },
      );
      expect(status).toBe(0);
      return Number(String(stdout).trim().split("\n").at(-1));
    };
    expect(peakKilobytes(1_400_000) - peakKilobytes(5_500)).toBeLessThan(24 * 1024);
  });
});
