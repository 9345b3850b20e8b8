/** The first index from `low` at which `isBefore` is false, or `high`. It must be true up to some index, and then false. */
export function bisect(low: number, high: number, isBefore: (index: number) => boolean): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
