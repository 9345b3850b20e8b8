import { join } from "node:path";

/** Where a run's files go. `root` plays the part of CMake's build folder, so patterns over paths carry over. */
export class Layout {
  readonly outputs: string;

  constructor(readonly root: string) {
    this.outputs = join(root, "rocprof-sys-tests-output");
  }

  config(test: string): string {
    return join(this.root, "rocprof-sys-tests-config", `${test}.cfg`);
  }

  /** Apart from the output, which is searched for profiles. */
  log(test: string): string {
    return join(this.root, "rocprof-sys-tests-logs", `${test}.log`);
  }
}
