const MIB = 1024 * 1024;

/** The longest line, string, record or packet. Real ones stay below a megabyte. */
export const MAX_ITEM_BYTES = 32 * MIB;

/** Real JSON nests 9 deep. */
export const MAX_NESTING = 200;

/** The parts of one thing that is held whole: a JSON value, a CSV row, a Perfetto event. */
export const MAX_JSON_VALUES = 500_000;
export const MAX_CELLS = 100_000;
export const MAX_ANNOTATIONS = 10_000;

/** What one file may declare, as each costs far more memory than it takes bytes. */
export const MAX_PROCESSES = 10_000;
export const MAX_SEQUENCES = 100_000;
export const MAX_TRACKS = 250_000;

/** Of the values of one column. A JavaScript `Map` holds no more. */
export const MAX_DISTINCT = 2 ** 24;

/** Real output shrinks 10 to 100 times. Deflate passes this ratio only where a few bytes repeat on and on. */
export const MAX_EXPANSION = 300;
export const EXPANSION_GRACE_BYTES = MIB;

/** Different keys, columns or annotation names that a reader keeps track of without knowing them. */
export const MAX_UNKNOWN_NAMES = 200;

/** That read at one time. */
export const MAX_THREADS = 4;
