import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** How long a program has between SIGTERM and SIGKILL. An MPI launcher uses it to end its remote ranks. */
const GRACE_MS = 1000;
const POLL_MS = 20;

interface Process {
  pid: number;
  parent: number;
  group: number;
  session: number;
}

/** Every process that is not a zombie. */
function liveProcesses(): Process[] {
  return readdirSync("/proc").flatMap((name) => {
    if (!/^\d+$/.test(name)) return [];
    try {
      const stat = readFileSync(`/proc/${name}/stat`, "latin1");
      const [state, parent, group, session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      if (state === "Z") return [];
      return [{ pid: Number(name), parent: Number(parent), group: Number(group), session: Number(session) }];
    } catch {
      return []; // It has just ended.
    }
  });
}

/** False if the group has no process that we may signal. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/**
 * The groups that still run in these sessions, to which it adds those of their descendants: MPI launchers
 * give each rank a group or a session of its own.
 */
function groupsIn(sessions: Set<number>): number[] {
  if (process.platform !== "linux") return [...sessions].filter((group) => signalGroup(group, 0));
  const all = liveProcesses();
  for (const session of sessions) {
    const members = new Set(all.filter((one) => one.session === session).map(({ pid }) => pid));
    for (const child of all) {
      if (members.has(child.parent) && child.session === child.pid) sessions.add(child.session);
    }
  }
  return [...new Set(all.filter(({ session }) => sessions.has(session)).map(({ group }) => group))];
}

/** Ends a program that was started in a session of its own, and all that it started. */
export async function endProcessTree(leader: number): Promise<void> {
  const sessions = new Set([leader]);
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    const groups = groupsIn(sessions);
    if (groups.length === 0) return;
    for (const group of groups) signalGroup(group, signal);
    const deadline = performance.now() + GRACE_MS;
    do await sleep(POLL_MS);
    while (groupsIn(sessions).length > 0 && performance.now() < deadline);
  }
}
