// npm run fuzz -- [rounds] [first seed] [part of a target's name]. The tests use seed 1.

import fc from "fast-check";
import { TARGETS } from "./targets.ts";

const [rounds = "100", first = "2", only = ""] = process.argv.slice(2);
if (![rounds, first].every((text) => /^[1-9]\d*$/.test(text)))
  throw new Error("give rounds and a seed as whole numbers");
const chosen = TARGETS.filter(([name]) => name.includes(only));
if (chosen.length === 0) throw new Error(`no target has "${only}" in its name`);

let total = 0;
for (const [name, { property, cases }] of chosen) {
  let tried = 0;
  for (let seed = Number(first); seed < Number(first) + Number(rounds); seed++) {
    const result = await fc.check(property, { seed, numRuns: cases });
    tried += result.numRuns;
    if (!result.failed) continue;
    console.log(
      `FAILED at seed ${seed}:`,
      fc.stringify(result.counterexample).slice(0, 2000),
      result.errorInstance,
    );
    process.exitCode = 1;
    break;
  }
  console.log(`${name}: ${tried} cases`);
  total += tried;
}
console.log(`${total} cases of ${chosen.length} targets, and ${process.exitCode ? "some" : "none"} failed`);
