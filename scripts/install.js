// Installs the npm dependencies if they are missing or the lock file has changed.
// It runs before any are there, so it is plain JavaScript and imports none.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");

/** @param {string} lockFile */
function packagesOf(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

// npm writes this record last, so an interrupted install has none.
const installed = packagesOf("node_modules/.package-lock.json");

const isCurrent = Object.entries(packagesOf("package-lock.json")).every(([path, locked]) =>
  path in installed ? installed[path].version === locked.version : path === "" || locked.optional,
);

if (!isCurrent) {
  console.error("Installing npm dependencies");
  const { status } = spawnSync("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], {
    cwd: root,
    stdio: "inherit",
  });
  process.exitCode = status ?? 1;
}
