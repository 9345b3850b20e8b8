import type { Profile } from "../../model/profile.js";
import type { Overview } from "../../model/report.js";
import { groupBy } from "../../support/group-by.js";
import { sum, sumOf } from "../../support/statistics.js";
import { shorten } from "../../support/wording.js";
import { launchesOf } from "../launches.js";
import { kernelTables } from "./timed-tables.js";

const MAX_KERNELS = 12;

export function kernelTimes(profile: Profile): Pick<Overview, "kernels" | "otherKernels"> {
  const launches = kernelTables(profile).flatMap((table) => launchesOf(table));
  const ranked = groupBy(launches, ({ name }) => name)
    .map((alike) => {
      const shapes = alike.flatMap(({ shapes }) => shapes);
      const total = sumOf(shapes, ({ durations }) => sum(durations));
      return { name: shorten(alike[0]!.name), calls: sumOf(shapes, ({ calls }) => calls), total };
    })
    .sort((a, b) => b.total - a.total);
  const rest = ranked.splice(MAX_KERNELS);
  const kernels = ranked.map((kernel) => ({ ...kernel, total: String(BigInt(kernel.total)) }));
  if (rest.length === 0) return { kernels };
  const total = String(BigInt(sumOf(rest, ({ total }) => total)));
  return { kernels, otherKernels: { names: rest.length, calls: sumOf(rest, ({ calls }) => calls), total } };
}
