import type { ProfileFile } from "../../model/file.js";
import { type FileData, Profile } from "../../model/profile.js";

/** The trace as Perfetto shows it: rocprofv3's records are slices too. A rule must ask for `shown_trace`. */
export function shownTrace(file: ProfileFile): Profile {
  const { content, processes } = file as FileData;
  return new Profile("", [{ ...file, processes: (content ?? processes) as FileData["processes"] }]);
}

/** Perfetto spells `.`, `[` and `]` in a key as `_`. */
export function shownKey(name: string): string {
  return name.replace(/[.[\]]/g, "_");
}
