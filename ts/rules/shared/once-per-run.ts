import type { Profile } from "../../model/profile.js";

/** Lets several rules share one piece of work on a run, as long as they give the same options. */
export function oncePerRun<Result, Options = undefined>(
  work: (profile: Profile, options: Options) => Result,
) {
  const results = new WeakMap<Profile, { key: string; result: Result }>();
  return (profile: Profile, options?: Options): Result => {
    const key = JSON.stringify([options]);
    if (results.get(profile)?.key !== key) results.set(profile, { key, result: work(profile, options!) });
    return results.get(profile)!.result;
  };
}
