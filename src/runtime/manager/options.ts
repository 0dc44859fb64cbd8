// The flags and variables of `sluice controller`. Those of Kruise Rollouts keep their names and Go spellings.

import { isIP } from "node:net";
import { networkInterfaces } from "node:os";
import { InvalidArgumentError, Option } from "commander";
import { API_GROUPS, type GroupsOff, OFF_BY_DEFAULT } from "../../apis/groups.ts";
import type { Endpoint } from "../admission/endpoint.ts";
import type { HubSettings } from "../clusters/hub.ts";
import { messageOf } from "../kube/errors.ts";
import { isLoopback, bareHost, isLoopbackUrl } from "../kube/loopback.ts";
import type { ControllerSettings } from "../loop/run.ts";
import { certificateSecret, DEFAULT_NAMESPACE } from "../names.ts";
import { checkAllowedHost, refusalOf, type Destinations } from "../outbound/destinations.ts";
import { readShard, SHARD_FLAGS, type ShardFlags } from "./shard-flags.ts";

/** Without a host, every interface. Port 0 is any free port. */
export interface Address {
  host?: string;
  port: number;
}

interface Webhooks {
  listen: Address;
  endpoint: Endpoint;
}

export interface Options {
  local: boolean;
  kubeconfig: string | undefined;
  qps: number;
  leaderElect: boolean;
  logLevel: "info" | "debug" | "trace";
  metrics: Address | "off";
  probes: Address | "off";
  webhook: Webhooks & { secretName: string };
  validation: { filterWorkloadType: boolean; partitionPercentLimit: number };
  controllers: ControllerSettings;
  hub: HubSettings;
  /** Flags and variables that were given, and have no meaning here. */
  ignored: string[];
}

const GATES = [
  "AdvancedDeployment",
  "AppendPodSelector",
  "KeepWorkloadPausedOnRolloutDeletion",
  "RolloutHistory",
  "AllAlpha",
  "AllBeta",
] as const;
type Gates = Partial<Record<(typeof GATES)[number], boolean>>;

export interface Flags extends ShardFlags {
  local?: boolean;
  kubeconfig?: string;
  kubeApiQps: number;
  leaderElect?: boolean;
  v: number;
  metricsBindAddress?: Address | "off";
  healthProbeBindAddress?: Address | "off";
  webhookBindHost?: string;
  featureGates?: Gates;
  filterWorkloadType: boolean;
  partitionPercentLimit: number;
  rolloutWorkers: number;
  historyLimit: number;
  guardExtraHosts?: string[];
  guardAllowedHosts?: string[];
  prometheusAddress?: string;
  memberWebhookUrl?: string;
  trustMemberKubeconfigs?: boolean;
  /** The groups that --apis leaves out. */
  apis?: GroupsOff;
}

const IGNORED_VARIABLES = ["WEBHOOK_CERT_DIR", "WEBHOOK_CERT_WRITER"];
const WORKER_FLAGS = [
  "batchrelease",
  "deployment",
  "trafficrouting",
  "rollouthistory",
  "nativedaemonset",
].map((controller) => `${controller}-workers`);
const TUNING_FLAGS = ["grace-timeout", "expectation-timeout", "disable-no-deepcopy"];
const KLOG_FLAGS =
  `add_dir_header alsologtostderr log_backtrace_at log_dir log_file log_file_max_size logtostderr
  one_output skip_headers skip_log_headers stderrthreshold vmodule`.split(/\s+/);
const IGNORED_FLAGS = [...WORKER_FLAGS, ...TUNING_FLAGS, ...KLOG_FLAGS].map((name) =>
  new Option(`--${name} [value]`).hideHelp(),
);

export const FLAGS = [
  new Option("--local", "run beside an API server on this machine, and serve webhooks on loopback"),
  new Option("--kubeconfig <path>", "default: $KUBECONFIG, the pod's service account, or ~/.kube/config"),
  flag("--kube-api-qps <n>", "requests a second to the API server", integer(1)).default(200),
  flag(
    "--leader-elect [bool]",
    "take a lease, so that one replica acts at a time (default: true, and with --local false)",
    boolean,
  ),
  flag("--metrics-bind-address <address>", "serves /metrics; 0 turns it off (default: :8080)", address),
  flag("--health-probe-bind-address <address>", "serves /healthz and /readyz (default: :8081)", address),
  flag(
    "--apis <name,...>",
    "APIs served beside our own: kruise, kusionstack, or none (default: kruise, and with --local both)",
    groupsLeftOut,
  ),
  ...SHARD_FLAGS,
  new Option("--webhook-bind-host <host>", "the interface that serves webhooks (default: all)"),
  flag(
    "--feature-gates <Name=bool,...>",
    `${GATES.join(", ")} (default: only KeepWorkloadPausedOnRolloutDeletion is on)`,
    gates,
  ),
  flag("--filter-workload-type [bool]", "refuse Rollouts of unknown workload kinds", boolean).default(true),
  flag("--partition-percent-limit <n>", "largest batch with traffic, in percent", integer(0, 100)).default(
    50,
  ),
  flag("--rollout-workers <n>", "objects reconciled at once", integer(1)).default(5),
  flag("--history-limit <n>", "finished releases kept for each Rollout", integer(0)).default(10),
  flag(
    "--guard-extra-hosts <host,...>",
    "names, *.suffixes and CIDR ranges that every namespace's guards and hooks may call, beside its own pods, public addresses and Prometheus's queries",
    hosts,
  ),
  flag(
    "--guard-allowed-hosts <host,...>",
    "the same, but then nothing else is called, not even by cluster guards",
    hosts,
  ),
  flag(
    "--prometheus-address <url>",
    "gives the default policy its checks, and serves any policy's check that names no provider",
    baseUrl("http", "https"),
  ),
  flag(
    "--member-webhook-url <url>",
    "where the API servers of member clusters reach the webhooks",
    baseUrl("https"),
  ),
  flag(
    "--trust-member-kubeconfigs [bool]",
    "let members' kubeconfigs run plugins and read files, so that whoever writes their Secrets runs programs as the controller",
    boolean,
  ),
  // Go reads `-v=4` as `-v 4`.
  flag("-v, --v <level>", "5 adds debug lines, 6 trace lines", (text) =>
    integer(0)(text.replace(/^=/, "")),
  ).default(0),
  ...IGNORED_FLAGS,
];

export const VARIABLES_HELP = `
Variables:
  POD_NAMESPACE  the controller's namespace (default: kruise-rollout)
  SERVICE_NAME   the webhook Service (default: kruise-rollout-webhook-service)
  SECRET_NAME    the certificate's Secret (default: kruise-rollout-webhook-certs)
  ROLLOUT_CLASS  the rollout-class label of the KusionStack objects to serve (default: none)
  WEBHOOK_HOST   have the API server call this host in place of the Service
  WEBHOOK_PORT   the webhook port (default: 9876)

With --local, every port that is not named is a free one on 127.0.0.1.`;

export function readOptions(flags: Flags, env: NodeJS.ProcessEnv): Options {
  const { local = false, featureGates = {} } = flags;
  const namespace = env.POD_NAMESPACE || DEFAULT_NAMESPACE;
  const shard = readShard(flags);
  if (shard.name !== undefined && flags.memberWebhookUrl !== undefined)
    throw new Error("only the main controller serves member clusters: leave out --member-webhook-url");
  const secretName = env.SECRET_NAME || certificateSecret(shard);
  const destinations = readDestinations(flags, env);
  const enabled = (gate: keyof Gates): boolean => featureGates[gate] ?? featureGates.AllAlpha ?? false;
  const listenOn = (name: string, given: Address | "off" | undefined, port: number): Address | "off" => {
    if (given === "off") return given;
    return local ? onLoopback(name, given ?? { port: 0 }) : (given ?? { port });
  };
  return {
    local,
    kubeconfig: flags.kubeconfig,
    qps: flags.kubeApiQps,
    leaderElect: flags.leaderElect ?? !local,
    logLevel: flags.v >= 6 ? "trace" : flags.v === 5 ? "debug" : "info",
    metrics: listenOn("--metrics-bind-address", flags.metricsBindAddress, 8080),
    probes: listenOn("--health-probe-bind-address", flags.healthProbeBindAddress, 8081),
    webhook: { ...boundTo(flags.webhookBindHost, readWebhook(env, namespace, local), local), secretName },
    validation: {
      filterWorkloadType: flags.filterWorkloadType,
      partitionPercentLimit: flags.partitionPercentLimit,
    },
    controllers: {
      namespace,
      shard,
      workers: flags.rolloutWorkers,
      appendPodSelector: enabled("AppendPodSelector"),
      keepPausedOnDeletion: featureGates.KeepWorkloadPausedOnRolloutDeletion ?? true,
      rolloutHistory: enabled("RolloutHistory"),
      historyLimit: flags.historyLimit,
      groupsOff: flags.apis ?? (flags.local ? [] : OFF_BY_DEFAULT),
      rolloutClass: env.ROLLOUT_CLASS || undefined,
      destinations,
      prometheusAddress: callable(flags.prometheusAddress, destinations),
    },
    hub: readHub(flags, local),
    ignored: [
      ...IGNORED_FLAGS.filter((option) => option.attributeName() in flags).map(
        (option) => `--${option.name()}`,
      ),
      ...(featureGates.AdvancedDeployment === false ? ["AdvancedDeployment=false"] : []),
      ...IGNORED_VARIABLES.filter((name) => env[name]),
    ],
  };
}

function readDestinations(flags: Flags, env: NodeJS.ProcessEnv): Destinations {
  const own = Object.values(networkInterfaces()).flatMap((each = []) =>
    each.filter(({ internal }) => !internal),
  );
  return {
    extraHosts: flags.guardExtraHosts ?? [],
    allowedHosts: flags.guardAllowedHosts ?? [],
    loopback: flags.local ?? false,
    inside: [...own.map(({ address }) => address), env.KUBERNETES_SERVICE_HOST ?? ""].filter(isIP),
  };
}

/** An address that the rules for calls refuse would hold every release of the default policy, so it is said at once. */
function callable(address: string | undefined, destinations: Destinations): string | undefined {
  if (address === undefined) return undefined;
  const url = new URL(address);
  const host = bareHost(url);
  const refusal = refusalOf(destinations, { url, operator: true }, isIP(host) ? [host] : undefined);
  if (refusal) throw new Error(`--prometheus-address cannot be used: ${refusal.reason}`);
  return address;
}

function readHub({ memberWebhookUrl: url, trustMemberKubeconfigs }: Flags, local: boolean): HubSettings {
  if (local && url !== undefined && !isLoopbackUrl(url))
    throw new Error(`--member-webhook-url is ${url}, but --local listens on loopback only: leave it out`);
  return { url, trusted: trustMemberKubeconfigs ?? false, loopbackOnly: local };
}

function readWebhook(env: NodeJS.ProcessEnv, namespace: string, local: boolean): Webhooks {
  const port = Number(env.WEBHOOK_PORT || (local ? 0 : 9876));
  if (!Number.isInteger(port) || port < (local ? 0 : 1) || port > 65_535) {
    throw new Error(`WEBHOOK_PORT is "${env.WEBHOOK_PORT}": give a port from 1 to 65535`);
  }
  const host = env.WEBHOOK_HOST || (local ? "127.0.0.1" : undefined);
  if (host === undefined) {
    const name = env.SERVICE_NAME || "kruise-rollout-webhook-service";
    return { listen: { port }, endpoint: { type: "service", namespace, name } };
  }
  // Any other host may name a tunnel or a balancer, and so not be an address of this machine.
  const listen = local || isLoopback(host) ? onLoopback("WEBHOOK_HOST", { host, port }) : { port };
  return { listen, endpoint: { type: "url", host, port } };
}

function boundTo(host: string | undefined, webhook: Webhooks, local: boolean): Webhooks {
  if (!host) return webhook;
  const listen = { ...webhook.listen, host };
  return { ...webhook, listen: local ? onLoopback("--webhook-bind-host", listen) : listen };
}

function onLoopback(setting: string, { host = "127.0.0.1", port }: Address): Address {
  if (isLoopback(host)) return { host, port };
  throw new Error(`${setting} names ${host}, but --local listens on loopback only: use 127.0.0.1`);
}

function flag<T>(spelling: string, description: string, parse: (text: string, previous: T) => T): Option {
  return new Option(spelling, description).argParser(parse);
}

function integer(least: number, most = Number.POSITIVE_INFINITY): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = Number.isFinite(most) ? `from ${least} to ${most}` : `of ${least} or more`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

function boolean(text: string): boolean {
  if (/^(1|t|true)$/i.test(text)) return true;
  if (/^(0|f|false)$/i.test(text)) return false;
  throw new InvalidArgumentError("Give true or false.");
}

function address(text: string): Address | "off" {
  if (text === "0") return "off";
  const [, ipv6, host, port] = /^(?:\[(.+)\]|([^:]*)):(\d+)$/.exec(text) ?? [];
  if (port !== undefined && Number(port) <= 65_535)
    return { host: ipv6 ?? (host || undefined), port: Number(port) };
  throw new InvalidArgumentError("Give host:port, :port, or 0 to turn it off.");
}

function groupsLeftOut(text: string): GroupsOff {
  const names = text === "none" ? [] : text.split(",").map((name) => name.trim());
  const known = Object.keys(API_GROUPS);
  if (!names.every((name) => known.includes(name)))
    throw new InvalidArgumentError(`Give any of ${known.join(", ")}, or none.`);
  return Object.entries(API_GROUPS).flatMap(([name, group]) => (names.includes(name) ? [] : [group]));
}

function baseUrl(...schemes: string[]): (text: string) => string {
  return (text) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (url && schemes.includes(url.protocol.slice(0, -1)) && url.href === url.origin + url.pathname)
      return url.href.replace(/\/$/, "");
    const starts = schemes.map((scheme) => `${scheme}://`).join(" or ");
    throw new InvalidArgumentError(`Give an ${starts} URL without a user, a query or a fragment.`);
  };
}

function hosts(text: string, previous: string[] = []): string[] {
  const entries = text.split(",").map((entry) => entry.trim());
  try {
    entries.forEach(checkAllowedHost);
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}.`);
  }
  return [...previous, ...entries];
}

function gates(text: string, previous: Gates | undefined): Gates {
  const result = { ...previous };
  for (const entry of text.split(",").filter((part) => part.trim() !== "")) {
    const [name, value = ""] = entry.split("=").map((part) => part.trim());
    const gate = GATES.find((known) => known === name);
    if (!gate) throw new InvalidArgumentError(`There is no gate ${name}. The gates are ${GATES.join(", ")}.`);
    result[gate] = boolean(value);
  }
  return result;
}
