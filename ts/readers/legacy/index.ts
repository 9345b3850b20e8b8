import type { Reader } from "../reader.js";

export const legacyReaders: Reader[] = [];
