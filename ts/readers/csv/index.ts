import type { Reader } from "../reader.js";

export const csvReaders: Reader[] = [];
