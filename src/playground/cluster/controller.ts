import { answers, LOOPBACK, reservePort } from "../ports.ts";
import type { Child, Sandbox } from "../sandbox.ts";

/** As in the image. Node would set 32 MiB aside for young objects, and cannot be told otherwise once it runs. */
export const NODE_FLAGS = ["--max-semi-space-size=4"];

export interface ControllerProcessOptions {
  /** The path of the built `sluice.js`. */
  bundle: string;
  kubeconfig: string;
  /** More flags. They come last, so they win. */
  args?: string[];
  /** What tenants' guards and hooks may call. Default: loopback, where the servers beside this cluster are. */
  extraHosts?: string[];
  env?: NodeJS.ProcessEnv;
  logFile?: string;
}

export interface ControllerProcess {
  child: Child;
  healthPort: number;
}

/** Runs `sluice controller --local`, and waits until it is ready. */
export async function startController(
  sandbox: Sandbox,
  { bundle, kubeconfig, args = [], extraHosts = [LOOPBACK], env, logFile }: ControllerProcessOptions,
): Promise<ControllerProcess> {
  const healthPort = await reservePort(sandbox);
  const child = sandbox.spawn("sluice-controller", {
    command: process.execPath,
    args: [
      ...NODE_FLAGS,
      bundle,
      "controller",
      "--local",
      `--health-probe-bind-address=${LOOPBACK}:${healthPort}`,
      "--metrics-bind-address=0",
      ...extraHosts.map((host) => `--guard-extra-hosts=${host}`),
      // If KusionStack's CRDs were installed too, `kubectl get rollout` would mean KusionStack's kind.
      "--apis=kruise",
      ...args,
    ],
    env: { KUBECONFIG: kubeconfig, TMPDIR: sandbox.folder, ...env },
    logFile,
  });
  await child.ready(() => answers(healthPort, "/readyz"));
  return { child, healthPort };
}
