import type { Command } from "commander";

export function addBaselineCommand(_program: Command): void {}
