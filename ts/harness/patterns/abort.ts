/** What rocprof-sys and the C++ runtime print when a process dies. */
export const ABORT_PATTERN = [
  "### ERROR ###",
  "unknown-hash=",
  "address of faulting memory reference",
  "exiting with non-zero exit code",
  "terminate called after throwing an instance",
  "calling abort.. in ",
  "Exit code: [1-9]",
].join("|");

/** Stands for the abort pattern in a fail pattern. */
export const ABORT_PLACEHOLDER = "ROCPROFSYS_ABORT_FAIL_REGEX";
