import { setFlagsFromString } from "node:v8";
import { Command } from "commander";
import { type Flags, FLAGS, readOptions, VARIABLES_HELP } from "../../runtime/manager/options.ts";

export function controllerCommand(): Command {
  const command = new Command("controller")
    .addHelpText("after", VARIABLES_HELP)
    .action(async (flags: Flags) => {
      const options = readOptions(flags, process.env);
      tuneV8();
      const { runManager } = await import("../../runtime/manager/run.ts");
      await runManager(options);
    });
  for (const flag of FLAGS) command.addOption(flag);
  return command;
}

/** It comes before the controller's code is loaded, since V8 then sets the heap's first limit. */
function tuneV8(): void {
  // On a large node V8 would let the heap grow to four times what is in use, past the pod's memory limit.
  setFlagsFromString("--heap-growing-percent=30");
  // Passes run much code a few times each. Optimizing it takes more CPU time than it saves, and memory too.
  setFlagsFromString("--no-opt");
}
