/** For `sort`. Text goes by its code units, so that the order is the same in every locale. */
export function ascending<T>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
