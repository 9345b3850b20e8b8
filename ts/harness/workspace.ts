import { mkdirSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, UsageError } from "../support/errors.js";
import { makeFolder } from "../support/make-folder.js";
import { temporaryPath } from "../support/scratch-folder.js";
import { Layout } from "./layout.js";
import type { PlannedTest } from "./test-plan.js";

const remove = (path: string) => rmSync(path, { recursive: true, force: true });

/** The folders of one run of a spec. Nothing is made until a test needs it. */
export class Workspace {
  private readonly prepared = new Set<string>();

  private constructor(
    readonly layout: Layout,
    private readonly isTemporary: boolean,
  ) {}

  static at(folder: string | undefined): Workspace {
    const root = folder ?? temporaryPath();
    return new Workspace(new Layout(resolve(root)), folder === undefined);
  }

  /** Empties a test's folder when it is first used, so that output of an earlier run cannot pass. */
  prepare({ folder }: PlannedTest): void {
    if (this.prepared.has(folder)) return;
    try {
      if (this.isTemporary && this.prepared.size === 0) mkdirSync(this.layout.root, { mode: 0o700 });
      this.prepared.add(folder);
      remove(folder);
      makeFolder(folder);
    } catch (error) {
      this.prepared.delete(folder);
      throw new UsageError(`the output cannot be written to ${this.layout.root}: ${messageOf(error)}`);
    }
  }

  /** Removes a temporary workspace, except for the files of `kept`. */
  tidy(all: readonly PlannedTest[], kept: ReadonlySet<PlannedTest>): void {
    if (!this.isTemporary || this.prepared.size === 0) return;
    if (kept.size === 0) {
      remove(this.layout.root);
      return;
    }
    const keptFolders = new Set([...kept].map(({ folder }) => folder));
    for (const { name, folder } of all.filter((test) => !keptFolders.has(test.folder))) {
      for (const path of [folder, this.layout.log(name), this.layout.config(name)]) remove(path);
    }
  }
}
