// Runs the cases of this folder in a network namespace where the pods' addresses are local ones.
// Arguments go to Vitest.

import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { POD_RANGE } from "../../src/playground/nodes/kubelet.ts";
import { installPrograms } from "../../src/playground/programs/install.ts";
import { TEST_PROGRAMS } from "../support/cluster/global-setup.ts";
import { enterOwnNetwork } from "../support/cluster/own-network.ts";

// Nothing can be downloaded from inside.
await installPrograms(TEST_PROGRAMS, { progress: console.log });
enterOwnNetwork();
execFileSync("ip", ["route", "add", "local", POD_RANGE, "dev", "lo"]);

const config = join(import.meta.dirname, "vitest.config.ts");
const { status } = spawnSync("vitest", ["run", "--config", config, ...process.argv.slice(2)], {
  stdio: "inherit",
});
process.exitCode = status ?? 1;
