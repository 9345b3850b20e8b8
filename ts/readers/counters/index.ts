import type { Reader } from "../reader.js";

export const counterReaders: Reader[] = [];
