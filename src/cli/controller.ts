import { Command } from "commander";
import { FLAGS, type Flags, readOptions, VARIABLES_HELP } from "../manager/options.ts";

export function controllerCommand(): Command {
  const command = new Command("controller")
    .addHelpText("after", VARIABLES_HELP)
    .action(async (flags: Flags) => {
      const options = readOptions(flags, process.env);
      const { runManager } = await import("../manager/run.ts");
      await runManager(options);
    });
  for (const flag of FLAGS) command.addOption(flag);
  return command;
}
