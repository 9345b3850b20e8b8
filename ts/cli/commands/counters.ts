import { type Command, Option } from "commander";
import { REPORT_FORMATS } from "../../reporters/index.js";
import { collect, textOrJson } from "../options.js";

type Actions = typeof import("../counters/actions.js").ACTIONS;

const FILES = "a catalogue or its folder, then any extra-counter files; by default, the installed catalogue";

const EXAMPLES: Record<keyof Actions, string> = {
  lint: "counter_defs.yaml extra_counters.yaml",
  list: "--arch gfx942 counter_defs.yaml",
  info: "SQ_WAVES --arch gfx942 counter_defs.yaml",
  diff: "old/ new/",
  eval: "'reduce(A,sum)/B' --set A=1,2,3 --set B=2",
};

function subcommand(parent: Command, name: keyof Actions, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .option("--arch <name>", "the architecture, such as gfx942")
    .addOption(name === "lint" ? textOrJson().choices(REPORT_FORMATS) : textOrJson())
    .addHelpText("after", `\nExample:\n  rocprof-check counters ${name} ${EXAMPLES[name]}`)
    .action(async (...args: unknown[]) => (await import("../counters/actions.js")).runAction(name, args));
}

export function addCountersCommands(program: Command): void {
  const counters = program
    .command("counters")
    .description("lint, query, compare and evaluate counter catalogues")
    .addHelpText("after", "\nExample:\n  rocprof-check counters lint counter_defs.yaml");
  subcommand(counters, "lint", "find what is wrong with a catalogue")
    .argument("[file...]", `${FILES}. The counters of a profiler input file among them must exist`)
    .option("--strict", "fail on warnings too");
  subcommand(counters, "list", "list an architecture's counters, or count those of each")
    .argument("[file...]", FILES)
    .addOption(new Option("--kind <kind>", "only these counters").choices(["basic", "derived", "constant"]));
  subcommand(counters, "info", "describe one counter")
    .argument("<counter>", "a name, or an id from `list`")
    .argument("[file...]", FILES);
  subcommand(counters, "diff", "compare two catalogues; exit with 1 if they differ")
    .argument("<before>", "a catalogue or its folder")
    .argument("<after>", "another");
  subcommand(counters, "eval", "evaluate an expression or a derived counter")
    .argument("<expression>")
    .argument("[file...]", "a catalogue, for the derived counters that it names")
    .option(
      "--set <name=values>",
      "A=5, A=1,2,3 or A[XCC=2,SHADER_ENGINE=2]=1,2,3,4; may be repeated",
      collect,
    )
    .addOption(
      new Option("--dialect <name>", "by default the catalogue's, or sdk").choices(["sdk", "legacy"]),
    )
    .option("--as-profiler", "make the mistakes of the profiler's evaluator");
}
