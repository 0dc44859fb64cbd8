import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

const ISOLATED = "SLUICE_OWN_NETWORK";

/**
 * Runs this program again in a new network namespace, whose only interface is loopback, and exits as that
 * run does. Inside it, returns.
 */
export function enterOwnNetwork(): void {
  if (process.env[ISOLATED]) {
    const others = Object.keys(networkInterfaces()).filter((name) => name !== "lo");
    if (others.length > 0) throw new Error(`${ISOLATED} is set, but this network has ${others.join(", ")}`);
    return;
  }
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const { status, error } = spawnSync(
    "unshare",
    ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...again],
    { stdio: "inherit", env: { ...process.env, [ISOLATED]: "1" } },
  );
  if (error) throw new Error(`cannot make a network namespace with unshare: ${error.message}`);
  process.exit(status ?? 1);
}
