const MIB = 1024 * 1024;

/** The longest line, string, record or packet. Real ones stay below a megabyte. */
export const MAX_ITEM_BYTES = 32 * MIB;

/** Real JSON nests 9 deep. */
export const MAX_NESTING = 200;

/** Real output shrinks 10 to 100 times. The ratio is judged only past the grace. */
export const MAX_GZIP_RATIO = 500;
export const GZIP_GRACE_BYTES = 64 * MIB;

/** Different keys, columns or annotation names that a reader keeps track of without knowing them. */
export const MAX_UNKNOWN_NAMES = 200;
