import type { Command } from "commander";
import { clusterCommand, type ClusterFlags, namespaceOption, wholeNumber } from "./options.ts";
import { isScreen, note, say } from "./terminal.ts";

interface DashboardFlags extends ClusterFlags {
  port?: number;
  open: boolean;
}

export function dashboardCommand(): Command {
  return clusterCommand("dashboard", namespaceOption("list only this namespace (default: all)"))
    .description("see and move releases in a browser")
    .option("--port <number>", "the port on 127.0.0.1 (default: a free one)", wholeNumber)
    .option("--no-open", "only print the address")
    .action(run);
}

async function run(flags: DashboardFlags): Promise<void> {
  const [{ KubeClient }, { loadLogin }, { serveDashboard }, { clusterSource }] = await Promise.all([
    import("../../runtime/kube/client.ts"),
    import("../../runtime/kube/login/login.ts"),
    import("../dashboard/serve.ts"),
    import("../dashboard/source.ts"),
  ]);
  const login = await loadLogin(flags);
  const cluster = flags.context ?? new URL(login.server).host;
  const source = clusterSource(new KubeClient(login), cluster, flags.namespace || undefined);
  const dashboard = await serveDashboard(source, { port: flags.port });
  say(dashboard.url);
  note("Whoever has this address on this machine acts with your kubeconfig. Ctrl-C stops it.");
  if (flags.open && isScreen()) dashboard.open();
}
