import { Command } from "commander";
import { type Flags, FLAGS, readOptions, VARIABLES_HELP } from "../../runtime/manager/options.ts";

export function controllerCommand(): Command {
  const command = new Command("controller")
    .addHelpText("after", VARIABLES_HELP)
    .action(async (flags: Flags) => {
      const options = readOptions(flags, process.env);
      const { runManager } = await import("../../runtime/manager/run.ts");
      await runManager(options);
    });
  for (const flag of FLAGS) command.addOption(flag);
  return command;
}
