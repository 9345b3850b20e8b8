import type { Reader } from "../reader.js";

export const systemReaders: Reader[] = [];
