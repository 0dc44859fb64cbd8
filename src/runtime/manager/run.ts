import { pino } from "pino";
import { loadLogin } from "../kube/login/login.ts";
import { isLoopbackUrl } from "../kube/loopback.ts";
import { Manager } from "./manager.ts";
import type { Options } from "./options.ts";

/** Runs the controller as this process, until SIGTERM or SIGINT. A second signal ends it at once. */
export async function runManager(options: Options): Promise<void> {
  const log = pino({
    level: options.logLevel,
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  });
  if (options.ignored.length > 0)
    log.info({ settings: options.ignored }, "these settings have no effect here");

  const stopping = new AbortController();
  const stop = (signal: string): void => {
    process.off("SIGTERM", stop).off("SIGINT", stop);
    log.info({ signal }, "stopping");
    stopping.abort();
  };
  process.on("SIGTERM", stop).on("SIGINT", stop);

  try {
    const login = await loadLogin({ kubeconfig: options.kubeconfig });
    if (options.local) requireLocal(login.server);
    await new Manager(options, login, log).run(stopping.signal);
    log.info("stopped");
  } catch (error) {
    log.fatal({ err: error }, "cannot go on");
    throw error;
  }
}

/** A remote cluster cannot reach webhooks on our loopback, and would refuse every deploy of a managed workload. */
function requireLocal(server: string): void {
  if (isLoopbackUrl(server)) return;
  throw new Error(
    `--local needs an API server on this machine, but the kubeconfig names ${server}: set KUBECONFIG to a local cluster, or leave out --local`,
  );
}
