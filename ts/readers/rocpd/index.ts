import type { Reader } from "../reader.js";

export const rocpdReaders: Reader[] = [];
