import type { Command } from "commander";

export function addCountersCommands(_program: Command): void {}
