#!/usr/bin/env node
import { asKubectlReads } from "./options.ts";
import { sluiceProgram } from "./program.ts";
import { harmless } from "./terminal.ts";

// A reader such as `head` may have seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  const args = asKubectlReads(process.argv.slice(2));
  const loaded = args.includes("controller") ? await import("./controller.ts") : undefined;
  await sluiceProgram(loaded?.controllerCommand()).parseAsync(args, { from: "user" });
} catch (error) {
  process.stderr.write(`error: ${harmless(error instanceof Error ? error.message : String(error))}\n`);
  process.exitCode = 1;
}
