import type { Reader } from "../reader.js";

export const textReaders: Reader[] = [];
