// Prints the sums of `crates/session/examples/frames.rs`. The module is given no imports, so it can reach nothing.

import { readFileSync } from "node:fs";
import process from "node:process";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
for (let program = 0, sum; (sum = instance.exports.sum_of(program) >>> 0); program++) {
  process.stdout.write(`${sum}\n`);
}
