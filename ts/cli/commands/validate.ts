import type { Command } from "commander";

export function addValidateCommands(_program: Command): void {}
