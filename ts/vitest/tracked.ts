import type { OnTestFinishedHandler } from "vitest";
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
function track(outcome: Promise<void>, onTestFinished: Register): Promise<void> {
  const watched = new Watched((resolve) => resolve(outcome));
  try {
    onTestFinished(async () => {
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

/**
 * Makes the result of an asynchronous matcher safe to leave unawaited, which vitest does only for `resolves`
 * and `rejects`. vitest calls `then` on it with the function that throws on a mismatch, and returns that promise.
 */
export function tracked<T>(result: Promise<T>, onTestFinished: Register): Promise<T> {
  const site = callSite(tracked);
  const then = (judge: (value: T) => void) =>
    track(
      result.then(judge).catch((error: Error) => {
        throw site(error);
      }),
      onTestFinished,
    );
  // vitest 3.0 asks for an instance of Promise.
  return Object.assign(new Promise<T>(() => {}), { then });
}
