import type { Reader } from "../reader.js";

export const otf2Readers: Reader[] = [];
