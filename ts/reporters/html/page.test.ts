import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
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

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));
const browserTest = testNeeding(Boolean(executablePath), "Chromium on PATH");

let browser: Browser | undefined;
afterAll(() => browser?.close());

/** The test fails if the page asks for anything, or logs anything, as a breach of its policy does. */
async function open(report, options = {}) {
  const url = pathToFileURL(
    join(scratchFolder({ "r.html": await formatReport(report, "html") }), "r.html"),
  ).href;
  browser ??= await chromium.launch({ executablePath });
  const page = await browser.newPage(options);
  const events = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  page.on("pageerror", (error) => events.push(error.stack));
  onTestFinished(async () => {
    await page.close();
    expect(events).toEqual([url]);
  });
  await page.goto(url);
  if (options.javaScriptEnabled !== false) await page.locator("main").waitFor();
  return page;
}

function job() {
  const folder = scratchFolder();
  generateRun(folder, { prefix: "good" });
  generateRun(folder, { prefix: "overlap", fault: "kernels-overlap" });
  generateRun(folder, { prefix: "changed", fault: "kernel-end-changed", longUptime: true });
  return check(folder, { overview: true });
}

const listedRules = (page) => page.locator(".list strong").allTextContents();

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

  await page.locator(".list li").nth(1).click();
  const { message, records } = report.runs[0].results.find(({ rule }) => rule === "cross/records")
    .findings[1];
  expect(await page.locator(".statement").textContent()).toBe(message);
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
  expect(await textsOf(page, ".pair svg title")).toEqual(
    report.runs[0].overview.kernels.map(({ name }) => name),
  );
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

  await press("Tab", "ArrowDown", "Enter");
  expect(await listedRules(page)).toEqual(["kernel/overlap"]);
  expect(await page.locator(".pair header .note").first().textContent()).toBe("overlap");
  await press("ArrowUp", ...Array(20).fill("ArrowRight"), "Enter");
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe("changed, cross: failed");
  expect(await listedRules(page)).toEqual(["cross/records", "cross/records"]);

  await press(...Array(6).fill("Tab"), "ArrowDown");
  expect(await page.locator(".statement").textContent()).toMatch(/^dispatch 5,/);
  await press("Tab", "Enter");
  expect(await page.getByRole("rowheader", { name: "grid_x" }).isVisible()).toBe(true);
});

browserTest("a name stays text", async () => {
  const page = await open(reportSaying(AWKWARD_NAME));
  for (const selector of [
    ".statement",
    ".hint",
    ".places li",
    ".records td",
    ".at-fault title",
    ".pair svg title",
    ".masthead .note + .note",
    ".rules tbody",
  ]) {
    expect((await textsOf(page, selector))[0]).toContain(SHOWN_NAME_PART);
  }
  expect(await page.locator("#bold").count()).toBe(0);
  expect(await page.title()).toBe("NOT OK · rocprof-check");
});

browserTest("without scripts it shows the text report", async () => {
  const report = reportSaying(AWKWARD_NAME);
  const page = await open(report, { javaScriptEnabled: false });
  expect(await page.locator("pre").textContent()).toBe(await formatReport(report, "text"));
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
