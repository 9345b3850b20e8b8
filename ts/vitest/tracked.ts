import { chai, type OnTestFinishedHandler, onTestFinished, type RunnerTestCase } from "vitest";
import { callSite } from "./call-site.js";

type Register = (handler: OnTestFinishedHandler, timeout?: number) => void;

const NO_TIMEOUT = 0;

/** A promise that knows whether anyone asked for its outcome. `await` calls `then` on a subclass. */
class Watched extends Promise<void> {
  static override get [Symbol.species]() {
    return Promise;
  }

  isWatched = false;

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  override then: Promise<void>["then"] = (...handlers) => {
    this.isWatched = true;
    return Promise.prototype.then.apply(this, handlers) as Promise<never>;
  };
}

/** The test waits for `outcome` before it ends, and fails with its error unless it has asked for it itself. */
function track(outcome: Promise<void>, register: Register): Promise<void> {
  const watched = new Watched((resolve) => resolve(outcome));
  try {
    register(async () => {
      const wasWatched = watched.isWatched;
      await watched.catch((error) => {
        if (!wasWatched) throw error;
      });
    }, NO_TIMEOUT);
  } catch {
    // Outside a test, an unwatched failure is an unhandled rejection, which fails the whole run.
    return watched;
  }
  Promise.prototype.then.call(watched, undefined, () => {});
  return watched;
}

/** Makes an asynchronous matcher safe to leave unawaited, which vitest does only for `resolves` and `rejects`. */
export function trackMatcher(name: string): void {
  chai.Assertion.overwriteMethod(
    name,
    (original: (...args: unknown[]) => Promise<void>) =>
      function matcher(this: object, ...args: unknown[]) {
        const site = callSite(matcher);
        const outcome = original.apply(this, args).catch((error: Error) => Promise.reject(site(error)));
        // Where tests run concurrently, only the assertion knows which is its own.
        const test: RunnerTestCase | undefined = chai.util.flag(this, "vitest-test");
        return track(outcome, test?.context.onTestFinished ?? onTestFinished);
      },
  );
}
