import { type Expression, namesIn } from "./syntax.js";

/**
 * The derived counters that `roots` lead to, each after those it uses. `treeOf` is asked once for each name.
 * `onCycle` gets the names of a cycle, the first repeated at the end. No recursion, as a chain can be of any length.
 */
export function dependencyOrder(
  roots: Iterable<string>,
  treeOf: (name: string) => Expression | undefined,
  onCycle: (cycle: string[]) => void,
  uses = namesIn,
): Map<string, Expression> {
  const finished = new Map<string, Expression>();
  const seen = new Map<string, { tree: Expression | undefined; depth: number }>();
  const path: string[] = [];
  const pending = [roots[Symbol.iterator]()];
  while (pending.length > 0) {
    const { done, value: name } = pending.at(-1)!.next();
    if (done) {
      pending.pop();
      const last = path.pop();
      if (last !== undefined) finished.set(last, seen.get(last)!.tree!);
    } else if (!seen.has(name)) {
      const tree = treeOf(name);
      seen.set(name, { tree, depth: path.length });
      if (!tree) continue;
      path.push(name);
      pending.push(uses(tree)[Symbol.iterator]());
    } else if (seen.get(name)!.tree && !finished.has(name)) {
      onCycle([...path.slice(seen.get(name)!.depth), name]);
    }
  }
  return finished;
}
