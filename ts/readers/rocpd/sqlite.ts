import { setFlagsFromString } from "node:v8";

async function load() {
  // V8 would recompile SQLite's huge main loop, which takes a second and 35 MB and speeds nothing up here.
  // A module keeps the setting that it was loaded with, so others in this process are still optimised.
  setFlagsFromString("--no-wasm-tier-up");
  setFlagsFromString("--no-wasm-dynamic-tiering");
  try {
    return (await import("node-sqlite3-wasm")).default;
  } finally {
    setFlagsFromString("--wasm-dynamic-tiering");
  }
}

let loaded: ReturnType<typeof load> | undefined;

export function loadSqlite(): ReturnType<typeof load> {
  loaded ??= load();
  return loaded;
}
