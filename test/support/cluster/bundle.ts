import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

/** Builds into `folder`, away from dist/ and from other runs. Returns the path of sluice.js. */
export async function buildBundle(folder: string): Promise<string> {
  await promisify(execFile)(process.execPath, [
    join(import.meta.dirname, "../../../scripts/build.js"),
    folder,
  ]);
  return join(folder, "sluice.js");
}
