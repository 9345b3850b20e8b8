// The benchmark's floor: Node reads each file of a folder, and looks at every byte once.
import { openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";

function sumOf(bytes, length) {
  let sum = 0;
  for (let at = 0; at < length; at++) sum = (sum + bytes[at]) | 0;
  return sum;
}

const folder = process.argv[2];
const window = Buffer.alloc(512 * 1024);
let sum = 0;
for (const name of readdirSync(folder)) {
  const descriptor = openSync(join(folder, name), "r");
  for (let length = readSync(descriptor, window); length > 0; length = readSync(descriptor, window))
    sum += sumOf(window, length);
}
console.log(sum);
