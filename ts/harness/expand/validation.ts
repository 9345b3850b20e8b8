import { basename, relative } from "node:path";
import { offer } from "../../support/suggest.js";
import { literalPattern, separatePatterns } from "../patterns/dialect.js";
import type { DeclarationOf } from "../spec/schema.js";
import { OWN_OUTPUT } from "../spec/variables.js";
import type { PlannedTest } from "../test-plan.js";
import { type Draft, timeoutSetting } from "./draft.js";

const USUAL_SECONDS = 30;

export function expandValidation(
  draft: Draft<DeclarationOf<"validation">>,
  others: readonly PlannedTest[],
): PlannedTest[] {
  const { site, declared } = draft;
  const { args, timemory, perfetto, rocpd } = declared;
  const subject = others.find(({ name }) => name === declared.test);
  if (!subject) {
    throw draft.error(
      ["test"],
      `there is no test "${declared.test}"${offer(
        declared.test,
        others.map(({ name }) => name),
      )}`,
    );
  }
  // A rewritten program writes its output when it is run.
  const writers = others.filter(({ folder }) => folder === subject.folder).map(({ name }) => name);
  const timeout = site.timeLimit(declared.timeout ?? USUAL_SECONDS);
  const inOutput = (text: string) => text.replaceAll(OWN_OUTPUT, () => subject.folder);
  const pathOf = (file: string) => site.path(inOutput(file), subject.folder);
  const shared = (suffix: string) => ({
    name: `validate-${declared.name ?? subject.name}-${suffix}`,
    labels: ["validate", ...[subject.name, ...declared.dependsOn].map((name) => `validate-${name}`)],
    dependsOn: writers,
    timeout,
  });
  const validator = (format: string, inputFlag: string, file: string, words: string[]) => {
    const hasPass = separatePatterns(declared.pass, draft.dialect).length > 0;
    const shortPath = pathOf(file).replace(`${site.layout.root}/`, "");
    const pass = hasPass ? declared.pass : [`${literalPattern(shortPath)} validated`];
    return draft.plan({
      ...shared(format),
      command: site.command([
        "rocprof-check",
        `validate-${format}`,
        ...words.map(inOutput),
        inputFlag,
        pathOf(file),
      ]),
      environment: { ...draft.environment(), ...timeoutSetting(timeout) },
      patterns: draft.patterns({ ...declared, pass }),
    });
  };

  // A test's name must not contain the temporary folder, which differs from run to run.
  const shortName = (path: string) =>
    (path.startsWith(site.layout.root) ? relative(subject.folder, path) : basename(path)).replaceAll(
      "/",
      "-",
    );
  const tests = declared.exists.map((file) =>
    draft.plan({
      ...shared(`${shortName(pathOf(file))}-exists`),
      command: ["test", "-e", pathOf(file)],
    }),
  );
  if (timemory)
    tests.push(
      validator("timemory", "-i", timemory.file, ["-m", timemory.metric, ...args, ...timemory.args]),
    );
  if (perfetto)
    tests.push(
      validator("perfetto", "-i", perfetto.file, [
        "-m",
        ...(perfetto.metric ?? [""]),
        ...args,
        ...perfetto.args,
      ]),
    );
  if (rocpd)
    tests.push(
      validator("rocpd", "--database", rocpd.file, [
        "-r",
        ...rocpd.rules.map((file) => site.path(file)),
        ...rocpd.args,
      ]),
    );
  if (declared.check)
    tests.push(draft.plan({ ...shared("rules"), command: [], check: draft.check(declared.check, subject) }));
  if (tests.length === 0)
    throw draft.error([], "it validates nothing; give timemory, perfetto, rocpd, exists or check");
  return tests;
}
