/**
 * The names that `roots` lead to, each after those it uses. It keeps its own stack, as a chain of
 * definitions can be of any length. `onCycle` gets the names of a cycle, the first repeated at the end.
 */
export function dependencyOrder(
  roots: Iterable<string>,
  uses: (name: string) => readonly string[],
  onCycle: (cycle: string[]) => void,
): string[] {
  const finished = new Set<string>();
  const depths = new Map<string, number>();
  const path: string[] = [];
  const pending = [roots[Symbol.iterator]()];
  while (pending.length > 0) {
    const { done, value: name } = pending.at(-1)!.next();
    if (done) {
      pending.pop();
      if (path.length > 0) finished.add(path.pop()!);
    } else if (!depths.has(name)) {
      depths.set(name, path.length);
      path.push(name);
      pending.push(uses(name)[Symbol.iterator]());
    } else if (!finished.has(name)) {
      onCycle([...path.slice(depths.get(name)), name]);
    }
  }
  return [...finished];
}
