import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { generateRun } from "../../../fixtures/index.js";
import { check } from "../../engine/check.js";
import { scratchFolder, testNeeding } from "../../testing/environment.js";
import { formatReport } from "../index.js";
import {
  AWKWARD_NAME,
  reportOn,
  reportSaying,
  result,
  run,
  SHOWN_NAME_PART,
  syntheticReport,
} from "../reports.testing.js";
import { formatText } from "../text.js";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));
const browserTest = testNeeding(Boolean(executablePath), "Chromium on PATH");

// A new tab costs far more than a new document, so the tests share one.
let browser: Browser | undefined;
let tab: Page | undefined;
afterAll(() => browser?.close());

const fileWith = (html) => pathToFileURL(join(scratchFolder({ "r.html": html }), "r.html")).href;

/** The test fails if the page asks for anything but a report, or logs anything, as a breach of its policy does. */
async function open(report, { width = 1280, colorScheme = "light" } = {}) {
  browser ??= await chromium.launch({ executablePath });
  tab ??= await browser.newPage();
  const page = tab;
  const events = [];
  page.on("request", (request) => /^file:.*\/r\.html/.test(request.url()) || events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  page.on("pageerror", (error) => events.push(error.stack));
  onTestFinished(() => {
    for (const event of ["request", "console", "pageerror"]) page.removeAllListeners(event);
    expect(events).toEqual([]);
  });
  await page.setViewportSize({ width, height: 720 });
  await page.emulateMedia({ media: "screen", colorScheme });
  await page.goto(fileWith(await formatReport(report, "html")));
  await page.locator("main").waitFor();
  return page;
}

function once(make) {
  let made: unknown;
  return () => {
    made ??= make();
    return made;
  };
}

const job = once(() => {
  const folder = scratchFolder();
  generateRun(folder, { prefix: "good" });
  generateRun(folder, { prefix: "overlap", fault: "kernels-overlap" });
  generateRun(folder, { prefix: "changed", fault: "kernel-end-changed", longUptime: true });
  return check(folder, { overview: true });
});

const faultySample = once(() => check("fixtures/samples/faulty", { overview: true }));

const TILES = ["16x16", "32x32", "64x64"];
const FILLER = "Tuple<Sequence<1, 0, 2>, PassThrough>, ".repeat(15);
const INSTANCES = TILES.flatMap((tile) =>
  ["half", "bfloat"].map((type) => `void gemm<${FILLER}Tile_${tile}, ${FILLER}${type}>(Argument)`),
);

/** Six instances of one template run 20 times each, and end before they start from launch 60 on. So does the last kernel, 7 times. */
const templates = once(() =>
  syntheticReport(
    {
      kernels: 127,
      formats: ["csv"],
      domains: ["kernel_dispatch"],
      stats: false,
      edit({ dispatches }) {
        const [{ symbol }] = dispatches;
        for (const [index, dispatch] of dispatches.entries()) {
          const id = index < 120 ? index % 6 : 6;
          dispatch.symbol = { ...symbol, id: 100 + id, formatted: INSTANCES[id] ?? "late_kernel" };
          if (index >= 60) dispatch.end = dispatch.start - 1n;
        }
      },
    },
    { overview: true },
  ),
);

const listedRules = (page) => page.locator(".list > li > strong").allTextContents();

const shownRun = (page) => page.locator("[aria-label=Rules] header .note").textContent();
const tableIn = (page, selector) =>
  page
    .locator(`${selector} tbody tr`)
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

async function textsOf(page, selector) {
  await page.locator(selector).first().waitFor({ state: "attached" });
  return page.locator(selector).allTextContents();
}

browserTest("it filters, selects a finding, and shows its two versions and its timeline", async () => {
  const report = await job();
  const page = await open(report);
  expect(await page.locator("h1").textContent()).toBe("NOT OK 1 of 3 runs failed");
  expect(await page.locator(".grid .run-name").allTextContents()).toEqual(["changed", "overlap", "good"]);
  const all = await listedRules(page);

  await page.getByRole("combobox", { name: "Severity" }).selectOption("warning");
  expect(await listedRules(page)).toEqual(["kernel/overlap"]);
  // Two kernels are not two versions of one.
  expect(await page.locator(".records mark").count()).toBe(0);
  await page.getByRole("searchbox").fill("no such words");
  expect(await page.locator(".detail").textContent()).toBe("No finding matches these filters.");
  await page.getByRole("button", { name: "Clear" }).click();
  expect(await listedRules(page)).toEqual(all);
  await page.getByRole("searchbox").fill("CROSS dispatch");
  expect(await listedRules(page)).toEqual(["cross/records", "cross/records"]);

  expect(await page.locator(".list > li").nth(1).innerText()).toMatch(
    /dispatch 5, void reduce.*\nend is \d+ in JSON/,
  );
  await page.locator(".list > li").nth(1).click();
  const { message, records } = report.runs[0].results.find(({ rule }) => rule === "cross/records")
    .findings[1];
  expect(await page.locator(".detail .statement").textContent()).toBe(message);
  expect(await page.locator(".differs").first().locator("th, td").allTextContents()).toEqual([
    "end",
    ...records.map(({ cells }) => cells.end),
  ]);
  expect(await textsOf(page, ".at-fault title")).toEqual(
    records.map(({ cells }) => expect.stringContaining(`${cells.start} to ${cells.end}`)),
  );
  expect((await textsOf(page, ".timeline text")).join("\n")).toMatch(
    /^thread \d+$.*^agent \d+, queue \d+$/ms,
  );
  const [bar, chart] = await Promise.all(
    [".at-fault rect", ".timeline svg"].map((selector) => page.locator(selector).first().boundingBox()),
  );
  expect(bar.width).toBeGreaterThan(20);
  expect(bar.x - chart.x).toBeGreaterThan(chart.width / 3);
  expect(bar.x + bar.width - chart.x).toBeLessThan(chart.width);
});

browserTest("the keyboard reaches the grid, the findings and the theme", async () => {
  const page = await open(await job(), { colorScheme: "dark" });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(14, 17, 22)");
  await press("Tab", "Enter");
  expect(await background()).toBe("rgb(244, 245, 248)");

  const links = await page.locator(".link").count();
  await press(...Array(links + 1).fill("Tab"), "ArrowDown", "Enter");
  expect(await listedRules(page)).toEqual(["kernel/overlap"]);
  expect(await shownRun(page)).toBe("overlap");
  await press("ArrowUp", "ArrowRight", "ArrowRight", "ArrowRight", "Enter");
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe(
    "changed, cross: failed, 2 violations",
  );
  expect(await listedRules(page)).toEqual(["cross/records", "cross/records"]);

  await press(...Array(7).fill("Tab"), "ArrowDown");
  expect(await page.locator(".detail .statement").textContent()).toMatch(/^dispatch 5,/);
  await press("Tab", "Enter");
  expect(await page.getByRole("rowheader", { name: "grid_x" }).isVisible()).toBe(true);
});

browserTest(
  "it leads with what can be used, and from there to the findings and what their rule means",
  async () => {
    const page = await open(await job());
    const lead = page.locator("main > :first-child");
    const order = lead.locator(".tile", { hasText: "the order of events" });
    expect(await order.locator("p").allTextContents()).toEqual([
      "✕wrong in 1 run",
      "consistent in 2",
      expect.stringContaining("cross/records: end is"),
    ]);
    expect(await lead.locator(".facts").textContent()).toContain("Synthetic GPU (gfx942)");
    await order.getByRole("button").click();
    expect(await listedRules(page)).toEqual(["cross/records", "cross/records"]);
    expect(await page.locator(".description").textContent()).toContain(
      "Any two formats hold the same records",
    );
    await page.getByText(/rules passed/).click();
    expect(await page.getByRole("row", { name: "time/ordered" }).textContent()).toContain(
      "starts after time 0",
    );
  },
);

browserTest("a reload, Back and the address all give the same view", async () => {
  const page = await open(await job());
  const view = () =>
    page.evaluate(() => ({
      filters: Array.from(document.querySelectorAll(".filters :is(input, select)"), ({ value }) => value),
      finding: document.querySelector(".detail .statement")?.textContent,
    }));
  const first = await view();
  await page.getByRole("combobox", { name: "Severity" }).selectOption("error");
  const errors = await view();
  await page.getByRole("searchbox").pressSequentially("cross &");
  await page.keyboard.press("Backspace");
  const searched = await view();
  await page.locator(".list > li").nth(1).click();
  const chosen = await view();
  expect(chosen).toEqual({
    filters: ["cross ", "error", "", "", ""],
    finding: expect.stringMatching(/^dispatch 5,/),
  });
  const address = page.url();

  await page.reload();
  await expect.poll(view).toEqual(chosen);
  for (const earlier of [searched, errors, first]) {
    await page.goBack();
    await expect.poll(view).toEqual(earlier);
  }
  await page.goto(address);
  await expect.poll(view).toEqual(chosen);
  await page.goto(address.replace(/#.*/, "#run=99&family=none&finding=%&other=1"));
  await expect.poll(view).toEqual(first);
});

browserTest("on paper it has every finding with its places, unclipped and dark on white", async () => {
  const report = await faultySample();
  const page = await open(report, { width: 720, colorScheme: "dark" });
  await page.emulateMedia({ media: "print" });
  const findings = report.runs[0].results.flatMap((each) => each.findings);
  const printed = await page.locator(".list > li").allInnerTexts();
  expect(printed).toHaveLength(5);
  for (const [index, { message, locations }] of findings.entries())
    for (const text of [message, ...locations.map(({ file }) => file)])
      expect(printed[index]).toContain(text);
  const flaws = await page.evaluate(() =>
    Array.from(document.querySelectorAll("#report :not(svg *)")).flatMap((element) => {
      if (!element.checkVisibility() || !element.textContent) return [];
      const { overflow, color } = getComputedStyle(element);
      const overflows =
        element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
      const isPale = color.match(/\d+/g).every((part) => part > 127);
      return isPale || (overflows && overflow !== "visible") ? element.outerHTML.slice(0, 80) : [];
    }),
  );
  expect(flaws).toEqual([]);
});

browserTest(
  "a search sees the end of a long name, and the kernels beyond the findings that are kept",
  async () => {
    const report = await templates();
    const page = await open(report);
    const search = (words) => page.getByRole("searchbox").fill(words);
    await search("bfloat tile_32x32");
    expect(await listedRules(page)).toEqual(["time/ordered", "time/ordered"]);
    expect(await tableIn(page, ".beyond")).toEqual([
      ["10", "time/ordered", expect.stringMatching(/….{0,20}32x32.{1,50}bfloat/)],
    ]);
    await search("late_kernel");
    expect(await listedRules(page)).toEqual([]);
    expect(await tableIn(page, ".beyond")).toEqual([["7", "time/ordered", "late_kernel"]]);
    expect(await page.locator(".beyond p").textContent()).toContain(
      "by kernel name alone: 57 further violations",
    );

    const { overview: _, ...bare } = report.runs[0];
    await open(reportOn([bare]));
    await search("late_kernel");
    expect(await page.locator(".beyond").textContent()).toContain("Not searched: 57 further violations");
  },
);

browserTest("the instances of a long template are told apart wherever they are named", async () => {
  const page = await open(await templates());
  const parts = TILES.flatMap((tile) => [`${tile} bfloat`, `${tile} half`]);
  for (const selector of [
    "[aria-label=Kernels] summary",
    ".detail [aria-label^=Violations] summary",
    ".list code",
  ]) {
    const labels = [
      ...new Set((await textsOf(page, selector)).map((text) => text.replace(/^dispatch \d+, /, ""))),
    ];
    expect(labels.map((label) => /(\d+x\d+).*(half|bfloat)/.exec(label)?.slice(1).join(" ")).sort()).toEqual(
      parts,
    );
    for (const label of labels) expect(label.length).toBeLessThan(140);
  }
  await page.locator("[aria-label=Kernels] summary").first().click();
  expect(INSTANCES).toContain(await page.locator(".whole:visible").textContent());
});

browserTest("the grid has the worst run first, and at 800 px keeps names and failures in view", async () => {
  const passed = Array.from({ length: 40 }, (_, index) => result(`family${index}/a`, "passed"));
  const failing = (name, violations) => run(name, ...passed, result("late/a", "failed", { violations }));
  const runs = [
    run("noisy", ...passed, result("late/a", "warned", { violations: 9000 })),
    ...Array.from({ length: 30 }, (_, index) => failing(`run${index}`, 1)),
    failing("worst", 1275),
  ];
  const page = await open(reportOn(runs), { width: 800 });
  const counts = await page.locator(".grid td:nth-child(2)").allTextContents();
  expect([counts[0], counts[1], counts.at(-1)]).toEqual(["✕ 1,275", "✕ 1", "! 9,000"]);
  const isInView = (selector) =>
    page.locator(selector).evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
  const chosen = ".grid tr[aria-selected=true]";
  expect(await page.locator(`${chosen} .run-name`).textContent()).toBe("worst");
  await page.getByRole("combobox", { name: "Run", exact: true }).selectOption({ label: "run28" });
  await page.evaluate(() => scrollTo(0, 0));
  expect(await page.locator(`${chosen} .run-name`).textContent()).toBe("run28");
  expect(await isInView(`${chosen} .failed.cell`)).toBe(true);
  await page.locator(`${chosen} .cell`).last().focus();
  expect(await isInView(`${chosen} .failed.cell`)).toBe(false);
  expect(await isInView(`${chosen} .run-name`)).toBe(true);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(800);
});

browserTest("the time per kernel leaves out a kernel that starts at 0, and says so", async () => {
  const edit = ({ dispatches }) => Object.assign(dispatches[2], { start: 0n });
  const options = { formats: ["csv"], domains: ["kernel_dispatch"], stats: false, edit };
  const page = await open(await syntheticReport(options, { overview: true }));
  const rows = await tableIn(page, "[aria-label=Kernels]");
  expect(rows.map(([, total, calls]) => `${calls} in ${total.split(" ")[1]}`).sort()).toEqual([
    "1 in µs",
    "2 in µs",
    "2 in µs",
  ]);
  expect(await page.locator(".panels .caution").textContent()).toBe(
    "Left out: 1 record that a rule found wrong.",
  );
});

browserTest("a run without findings, chosen in the list, shows its own panels", async () => {
  const page = await open(await job());
  await page.getByRole("combobox", { name: "Run", exact: true }).selectOption({ label: "good" });
  expect(await page.locator(".panels header .note").allTextContents()).toEqual(["good", "good", "good"]);
  expect(await page.locator(".panels .state").allTextContents()).toEqual(Array(4).fill("✓consistent"));
});

browserTest("keys reach the exact times of every record on a crowded timeline", async () => {
  const report = await syntheticReport(
    { fault: "kernel-end-changed", hsaCallsPerKernel: 40 },
    { overview: true, rules: "cross/records" },
  );
  const page = await open(report);
  await page.locator(".list").focus();
  for (const key of ["Tab", "Tab", "Enter", "Tab"]) await page.keyboard.press(key);
  const { spans } = report.runs[0].overview.timelines[0];
  expect(spans.length).toBeGreaterThan(30);
  const rows = await tableIn(page, ":focus");
  expect(rows.map(([start, end]) => `${start} ${end}`).sort()).toEqual(
    spans.map(({ start, end }) => `${start} ${end}`).sort(),
  );
  await page.keyboard.press("End");
  await expect.poll(() => page.evaluate(() => document.activeElement.scrollTop)).toBeGreaterThan(0);
});

browserTest("a finding on statistics shows the figures at fault, and marks only those", async () => {
  const page = await open(await faultySample());
  await page.locator(".list > li", { hasText: "stats/match-records" }).click();
  expect(await page.locator(".differs:visible th").allTextContents()).toEqual(["total", "min", "max"]);
});

browserTest("a copy that the browser saved works", async () => {
  const page = await open(await job());
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.goto(fileWith(await page.content()));
  await expect
    .poll(async () => {
      await page.getByRole("combobox", { name: "Severity" }).selectOption("warning");
      return listedRules(page);
    })
    .toEqual(["kernel/overlap"]);
  expect(await page.locator("h1").count()).toBe(1);
  expect(await page.getByRole("button", { name: "Light theme" }).count()).toBe(1);
});

browserTest("a report that the first release stored has its findings, timeline and kernels", async () => {
  const report = JSON.parse(readFileSync("fixtures/stored/v1/report.json", "utf8"));
  const page = await open(report);
  const results = [...report.runs.flatMap((each) => each.results), ...report.results];
  expect(await listedRules(page)).toHaveLength(results.flatMap(({ findings }) => findings).length);
  expect(await textsOf(page, ".at-fault title")).not.toEqual([]);
  expect(await tableIn(page, "[aria-label=Kernels]")).not.toEqual([]);
});

browserTest("a name stays text", async () => {
  const report = reportSaying(AWKWARD_NAME);
  for (const each of report.runs) {
    const { findings } = each.results[0];
    const violations = [{ kernel: AWKWARD_NAME, byRule: { "a/b": 20 } }];
    each.results = [{ ...each.results[0], violations: 20, findings: Array(10).fill(findings[0]) }];
    each.overview = { ...each.overview, violations, descriptions: { "a/b": AWKWARD_NAME } };
    each.aspects = [{ aspect: "counters", verdict: "wrong", reason: AWKWARD_NAME, counters: [AWKWARD_NAME] }];
  }
  const page = await open(report);
  for (const selector of [
    ".detail .statement",
    ".detail .hint",
    ".detail .places li",
    ".records td",
    ".at-fault title",
    "[aria-label=Kernels] code",
    ".masthead .note + .note",
    ".reason",
    ".facts dd",
    ".description",
    ".detail details tbody",
    "[aria-label^=Violations] tbody",
    "[aria-label='Rules with findings'] tbody",
  ]) {
    expect((await textsOf(page, selector))[0]).toContain(SHOWN_NAME_PART);
  }
  await page.getByRole("searchbox").fill("<b id=");
  expect(await listedRules(page)).toHaveLength(20);
  expect(await page.locator("#bold").count()).toBe(0);
  expect(await page.title()).toBe("NOT OK · rocprof-check");
});

browserTest("without scripts it shows a small job's text report in full", async () => {
  const report = reportSaying(AWKWARD_NAME);
  browser ??= await chromium.launch({ executablePath });
  const page = await browser.newPage({ javaScriptEnabled: false });
  onTestFinished(() => page.close());
  await page.goto(fileWith(await formatReport(report, "html")));
  expect(await page.locator("pre").textContent()).toBe(formatText(report, { detail: "verbose" }));
});

browserTest("a report without an overview, a finding or a run makes a sound page", async () => {
  const bare = await open(await syntheticReport({ fault: "kernel-end-changed" }));
  expect(await bare.locator(".differs").count()).toBeGreaterThan(0);
  expect(await bare.getByText("without the option overview").count()).toBe(2);
  const good = await open(reportOn([run("a", result("a/b", "passed"))]));
  expect(await good.locator("h1").textContent()).toBe("OK No error was found");
  expect(await good.getByRole("searchbox").isVisible()).toBe(false);
  expect(await (await open(reportOn([], { ok: false }))).locator("h1").textContent()).toBe(
    "NOT OK No verdict",
  );
});

test("its policy allows no source on a network", async () => {
  const [, policy] = /"Content-Security-Policy" content="(.*?)"/.exec(
    await formatReport(reportOn([]), "html"),
  );
  expect(policy).toMatch(/^default-src 'none';/);
  const sources = policy.split("; ").flatMap((directive) => directive.split(" ").slice(1));
  for (const source of sources) expect(source).toMatch(/^('none'|'sha256-.*'|'unsafe-inline'|data:)$/);
});
