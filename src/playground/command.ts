import { Command } from "commander";

export function playgroundCommand(): Command {
  return new Command("playground")
    .description("watch a release on a real control plane and gateway, on this machine")
    .option("--auto", "ask nothing: run one release under load, and fail if a request does")
    .option("--bad", "release a version that fails requests, for a guard to catch with Prometheus")
    .option("--kusionstack", "also serve KusionStack's API, whose kind `kubectl get rollout` then means")
    .action(async ({ auto = false, bad = false, kusionstack }: Record<string, boolean | undefined>) => {
      const { runPlayground } = await import("./run.ts");
      process.exitCode = await runPlayground({ auto, bad, kusionstack, bundle: process.argv[1] ?? "" });
    });
}
