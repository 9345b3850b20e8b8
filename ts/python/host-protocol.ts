/** What the host says: Python's answer as JSON text, or why it has no Python any more. */
export type HostMessage = { answer: string } | { lost: string; started: boolean };

/** The host leads a process group, so that Python and whatever a check started end with it. */
export const HAS_PROCESS_GROUPS = process.platform !== "win32";

export function endGroup(leader: number): void {
  try {
    process.kill(HAS_PROCESS_GROUPS ? -leader : leader, "SIGKILL");
  } catch {
    // All have ended already.
  }
}
