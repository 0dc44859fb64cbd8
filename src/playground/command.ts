import { Command } from "commander";

export function playgroundCommand(): Command {
  return new Command("playground")
    .description("watch a release on a real control plane and gateway, on this machine")
    .option("--auto", "ask nothing: run one release under load, and fail if a request does")
    .option("--bad", "release a version that fails requests, for a guard to catch with Prometheus")
    .option("--kruise", "give the shop a Kruise Rollout, in place of a policy and a label")
    .option("--kusionstack", "also serve KusionStack's API, whose kind `kubectl get rollout` then means")
    .action(async ({ auto = false, bad = false, ...apis }: Record<string, boolean | undefined>) => {
      const { runPlayground } = await import("./run.ts");
      process.exitCode = await runPlayground({ auto, bad, ...apis, bundle: process.argv[1] ?? "" });
    });
}
