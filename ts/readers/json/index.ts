import type { Reader } from "../reader.js";

export const jsonReaders: Reader[] = [];
