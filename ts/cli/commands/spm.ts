import type { Command } from "commander";

export function addSpmCommand(_program: Command): void {}
