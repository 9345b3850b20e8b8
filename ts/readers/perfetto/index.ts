import type { Reader } from "../reader.js";

export const perfettoReaders: Reader[] = [];
