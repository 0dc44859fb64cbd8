import { once } from "node:events";
import { constants } from "node:os";
import { type Dashboard, serveDashboard } from "../tools/dashboard/serve.ts";
import { clusterSource } from "../tools/dashboard/source.ts";
import { CLUSTER_PROGRAMS, startCluster } from "./cluster/cluster.ts";
import { startController } from "./cluster/controller.ts";
import { startPrometheus } from "./cluster/prometheus.ts";
import { installPrograms } from "./programs/install.ts";
import { type Child, Sandbox } from "./sandbox.ts";
import { Shop, SHOP, WITH_POLICY, WITH_ROLLOUT } from "./shop.ts";
import { Tour } from "./tour.ts";
import { Lines } from "./view/lines.ts";
import { Screen } from "./view/screen.ts";
import { commandsFor, countsOf, type AccessHints, STAND_INS } from "./view/view.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

interface PlaygroundOptions {
  auto: boolean;
  /** Adds Prometheus and a guard, and makes the first release a bad one. */
  bad: boolean;
  /** The shop has a Kruise Rollout, and no policy. */
  kruise?: boolean;
  kusionstack?: boolean;
  /** The file that runs `sluice`, for the controller's process. */
  bundle: string;
}

interface Playground {
  shop: Shop;
  dashboard: Dashboard;
  hints: AccessHints;
  children: Child[];
}

const print = (line: string): void => void process.stdout.write(`${line}\n`);

/** Runs the playground until it is done or told to stop. Returns the exit code. */
export async function runPlayground(options: PlaygroundOptions): Promise<number> {
  const { auto, bad } = options;
  // The abort's reason is the exit code.
  const quit = new AbortController();
  for (const signal of SIGNALS) process.on(signal, () => quit.abort(exitCodeOf(signal)));
  // The terminal, or the reader of our output, has gone.
  for (const stream of [process.stdout, process.stdin])
    stream.on("error", () => quit.abort(exitCodeOf("SIGHUP")));
  const quitting = once(quit.signal, "abort").then(() => quit.signal.reason as number);

  const sandbox = new Sandbox();
  try {
    const playground = await Promise.race([quitting, startPlayground(sandbox, options, quit.signal)]);
    if (typeof playground === "number") return playground;
    const { shop, dashboard, hints, children } = playground;
    print(shop.setup.text);
    print(STAND_INS);
    for (const command of commandsFor(hints)) print(`  ${command}`);

    const onKey = (key: string): void => {
      if (key === "q") quit.abort(auto ? exitCodeOf("SIGINT") : 0);
      else if (!auto) void tour.press(key);
    };
    const inTerminal = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb";
    if (!inTerminal && !auto) print("With no terminal there are no keys: use kubectl, or run with --auto.");
    if (inTerminal && !auto) dashboard.open();
    const view = inTerminal ? new Screen({ hints, interactive: !auto, onKey }) : new Lines(print);
    const tour = new Tour(shop, view, bad);

    const endings = [
      quitting,
      ...children.map((child) => child.crashed()),
      ...(auto ? [tour.releaseAlone().then(() => 0)] : []),
    ];
    const ending = Promise.race(endings);
    await ending.catch(() => {}); // The terminal is given back first.
    const display = await tour.stop();
    view.close();
    print(countsOf(display));
    // With `--bad`, the bad version's own errors are expected. Only a request that no pod answered is a fault.
    const faults = bad ? display.dropped : display.failed;
    return (await ending) || (auto && faults > 0 ? 1 : 0);
  } finally {
    await sandbox.close();
  }
}

async function startPlayground(
  sandbox: Sandbox,
  { bundle, bad, kruise, kusionstack }: PlaygroundOptions,
  signal: AbortSignal,
): Promise<Playground> {
  const names = [...CLUSTER_PROGRAMS, "kubectl", ...(bad ? (["prometheus"] as const) : [])] as const;
  const programs = await installPrograms(names, { progress: print, signal });
  print("Starting etcd, kube-apiserver, kube-controller-manager and Traefik");
  const cluster = await startCluster(sandbox, programs);
  print("Starting Sluice");
  const args = kusionstack ? ["--apis=kruise,kusionstack"] : [];
  const controller = await startController(sandbox, { bundle, args, kubeconfig: cluster.kubeconfigs.sluice });
  const shop = new Shop(sandbox, cluster, kruise ? WITH_ROLLOUT : WITH_POLICY);
  const children = [...cluster.children, controller.child];
  if (bad) {
    print("Starting Prometheus");
    const prometheus = await startPrometheus(sandbox, programs.prometheus, cluster.metricsPorts);
    children.push(prometheus.child);
    await shop.guard(prometheus.address);
  }
  print("Deploying the shop");
  await Promise.race([shop.open(), ...children.map((child) => child.crashed())]);

  const dashboard = await serveDashboard(clusterSource(cluster.client, "playground", undefined));
  sandbox.defer(() => dashboard.close());

  const url = `http://${SHOP.host}:${cluster.gatewayPort}/`;
  return {
    shop,
    dashboard,
    children,
    hints: {
      kubeconfig: cluster.kubeconfigs.admin,
      kubectl: programs.kubectl,
      bundle,
      url,
      dashboard: dashboard.url,
    },
  };
}

function exitCodeOf(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}
