#!/usr/bin/env node
import { playgroundCommand } from "./playground/command.ts";
import { asKubectlReads } from "./tools/cli/options.ts";
import { sluiceProgram } from "./tools/cli/program.ts";
import { harmless } from "./tools/cli/terminal.ts";

// A reader such as `head` may have seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  const args = asKubectlReads(process.argv.slice(2));
  const loaded = args.includes("controller") ? await import("./tools/cli/controller.ts") : undefined;
  await sluiceProgram(playgroundCommand(), loaded?.controllerCommand()).parseAsync(args, { from: "user" });
} catch (error) {
  process.stderr.write(`error: ${harmless(error instanceof Error ? error.message : String(error))}\n`);
  process.exitCode = 1;
}
