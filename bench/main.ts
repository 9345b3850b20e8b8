import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { atLeast, listOf } from "../fixtures/arguments.js";
import { type ContenderName, contenders, type Measurement, measure, summarize } from "./contenders.js";
import { HUGE_INPUTS, prepare, USUAL_INPUTS } from "./inputs.js";
import { ONE_FORMAT_INPUTS } from "./one-format.js";
import { type Results, targets } from "./targets.js";

const INPUTS = { ...ONE_FORMAT_INPUTS, ...USUAL_INPUTS, ...HUGE_INPUTS };
/** A small run takes so little time that it needs more rounds for a steady median. */
const SMALL_ROUNDS_FACTOR = 8;

const flags = new Command("npm run bench --")
  .description("Times whole processes side by side, and compares them with the targets.")
  .option("--inputs <list>", Object.keys(INPUTS).join(", "), listOf(Object.keys(INPUTS)))
  .option("--one-format", "the runs of one format alone, which are grown from the corpus")
  .option("--huge", "the inputs of several gigabytes, which take 12 GB of disk")
  .option("--rounds <n>", "how often each command runs", atLeast(1), 5)
  .option("--upstream <folder>", "upstream's suite tracing-plus-counter-collection, ready to run")
  .option("--data <folder>", "where the inputs are kept", "build/bench")
  .parse()
  .opts<{
    inputs?: string[];
    oneFormat?: boolean;
    huge?: boolean;
    rounds: number;
    upstream?: string;
    data: string;
  }>();

function contendersOn(input: string): ContenderName[] {
  if (input === "small") return ["check", "node alone"];
  if (ONE_FORMAT_INPUTS[input]) return ["check", ONE_FORMAT_INPUTS[input].peer, "touching every byte"];
  if (input in HUGE_INPUTS) return ["check"];
  const loaders: ContenderName[] = ["check", "json + csv", "orjson + polars"];
  if (input !== "big") return loaders;
  return [
    ...loaders,
    "pytest --rocprof-dir",
    "pytest alone",
    ...(flags.upstream ? (["upstream"] as const) : []),
  ];
}

const printRow = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
const megabytes = (bytes: number) => (bytes / 1e6).toFixed(bytes < 1e6 ? 1 : 0);

const emptyFolder = mkdtempSync(join(tmpdir(), "rocprof-check-bench-"));
const results: Results = {};
const group = flags.oneFormat ? ONE_FORMAT_INPUTS : flags.huge ? HUGE_INPUTS : USUAL_INPUTS;
const names = flags.inputs ?? Object.keys(group);

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}\n`);
console.log("| Input | MB | Command | Seconds | CPU seconds | Peak MB |\n|---|--:|---|--:|--:|--:|");
for (const name of names) {
  const [input, folder] = [INPUTS[name]!, resolve(flags.data, name)];
  const { bytes } = prepare(folder, input);
  const taken = new Map(contendersOn(name).map((contender) => [contender, [] as Measurement[]]));
  // In turns, so that a busy moment of the machine hits all alike.
  for (let round = 0; round < flags.rounds * (name === "small" ? SMALL_ROUNDS_FACTOR : 1); round++) {
    for (const [contender, measurements] of taken) {
      const command = contenders[contender](folder, resolve(flags.upstream ?? ""));
      measurements.push(measure({ status: input.status, ...command }, emptyFolder));
    }
  }
  results[name] = { bytes, of: {} };
  for (const [contender, measurements] of taken) {
    const { seconds, cpuSeconds, peakBytes } = summarize(measurements);
    results[name].of[contender] = { seconds, cpuSeconds, peakBytes };
    const lead = contender === "check" ? [`${name}: ${input.description}`, megabytes(bytes)] : ["", ""];
    printRow(...lead, contender, seconds.toPrecision(3), cpuSeconds.toPrecision(3), megabytes(peakBytes));
  }
}
rmSync(emptyFolder, { recursive: true });

const ofOneFormat = Object.entries(ONE_FORMAT_INPUTS).filter(([name]) => name in results);
if (ofOneFormat.length > 0)
  console.log(
    "\n| Input | MB | Check | Peer | Floor | Ratio | Target | Met | Peak MB |\n|---|--:|--:|--:|--:|--:|--:|---|--:|",
  );
for (const [name, { description, peer, target }] of ofOneFormat) {
  const { bytes, of } = results[name]!;
  const seconds = (contender: ContenderName) => `${of[contender]!.seconds.toFixed(2)} s`;
  const ratio = of.check!.seconds / of[peer]!.seconds;
  const times = [seconds("check"), `${peer} ${seconds(peer)}`, seconds("touching every byte")];
  const verdict = [ratio.toFixed(2), target.toFixed(1), ratio <= target ? "yes" : "no"];
  printRow(description, megabytes(bytes), ...times, ...verdict, megabytes(of.check!.peakBytes));
}

console.log("\n| Ratio | Measured | Target | Met |\n|---|--:|--:|---|");
for (const { name, measured, most } of targets(results)) {
  printRow(name, measured.toFixed(2), `at most ${most}`, measured <= most ? "yes" : "no");
}
