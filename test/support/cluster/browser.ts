import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

const APT_INSTALL =
  "apt-get update -qq && apt-get install -y -qq -o DPkg::Lock::Timeout=120 --no-install-recommends chromium fonts-dejavu-core";

/** Headless, and able to reach only 127.0.0.1. */
export async function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM || onPath(NAMES) || (await install()),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-sync",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

function onPath(names: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** conda-forge has no Chromium. As root, which is to say in a CI container, Debian's will do. */
async function install() {
  if (process.getuid?.() !== 0 || !onPath(["apt-get"]))
    throw new Error(`This test needs a browser: put one of ${NAMES.join(", ")} on PATH, or set CHROMIUM`);
  console.log(`Installing Chromium: ${APT_INSTALL}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  await promisify(execFile)("sh", ["-c", APT_INSTALL], { env, maxBuffer: 16 << 20 });
  return "/usr/bin/chromium";
}
