import { firstFile, NO_DESCRIPTOR, spmRule } from "./shared.js";

export const descriptor = spmRule({
  id: "spm/descriptor",
  description: "An SPM dump's descriptor is of version 1, and maps each event to a word of the segment.",
  hint: "The descriptor and the events must be those of the run that wrote the dump.",
  dependsOn: [],
  judge({ faults }, { examine, report }) {
    examine(1);
    for (const { message, severity, locations: at } of faults) report({ message, severity, at });
  },
  withoutDescriptor({ profile, report }) {
    const at = { file: firstFile(profile).name };
    report({ message: `nothing was decoded: ${NO_DESCRIPTOR}`, severity: "warning", at });
  },
});
