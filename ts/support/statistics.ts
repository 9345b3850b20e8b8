export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index]!;
  return total;
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number | undefined): number {
  return items.reduce((total, item) => total + (amountOf(item) ?? 0), 0);
}

/** The values of all parts, in rising order. */
export function sortedTogether(parts: readonly ArrayLike<number>[]): Float64Array {
  const all = new Float64Array(sumOf(parts, ({ length }) => length));
  let filled = 0;
  for (const part of parts) {
    all.set(part, filled);
    filled += part.length;
  }
  return all.sort();
}

export const mean = (values: ArrayLike<number>) => sum(values) / values.length;

/** Of values in rising order, between the two nearest as NumPy and spreadsheets do. `percent` is from 0 to 100. */
export function percentile(sorted: ArrayLike<number>, percent: number): number {
  const position = ((sorted.length - 1) * percent) / 100;
  const [below, above] = [sorted[Math.floor(position)]!, sorted[Math.ceil(position)]!];
  return below + (above - below) * (position % 1);
}

/** Of a sample, as in rocprofv3's statistics. It is 0 for one value. */
export function standardDeviation(values: ArrayLike<number>): number {
  const middle = mean(values);
  let squares = 0;
  for (let index = 0; index < values.length; index++) squares += (values[index]! - middle) ** 2;
  return Math.sqrt(squares / Math.max(1, values.length - 1));
}

/** The value that sorting would put at `index`, found in linear time. It reorders the values. */
export function nthSmallest(values: Float64Array, index: number): number {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    // At random, so that no order of the input makes it slow.
    const pivot = values[low + Math.floor(Math.random() * (high - low + 1))]!;
    let [left, right] = [low, high];
    while (left <= right) {
      while (values[left]! < pivot) left++;
      while (values[right]! > pivot) right--;
      if (left > right) break;
      const moved = values[left]!;
      values[left++] = values[right]!;
      values[right--] = moved;
    }
    if (index <= right) high = right;
    else if (index >= left) low = left;
    else break;
  }
  return values[index]!;
}
