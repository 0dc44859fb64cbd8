import { Command } from "commander";
import { expect, test } from "vitest";
import { FLAGS, readOptions } from "../../../../src/runtime/manager/options.ts";

function parse(line, env = {}) {
  const command = new Command().exitOverride().configureOutput({ writeErr() {} });
  for (const flag of FLAGS) command.addOption(flag);
  return readOptions(command.parse(line.split(" ").filter(Boolean), { from: "user" }).opts(), env);
}

test("the defaults are safe, and fit a Kruise Rollouts installation", () => {
  expect(parse("")).toMatchObject({
    leaderElect: true,
    controllers: { keepPausedOnDeletion: true, destinations: { extraHosts: [], loopback: false } },
    metrics: { port: 8080 },
    probes: { port: 8081 },
    webhook: {
      listen: { port: 9876 },
      endpoint: { type: "service", namespace: "kruise-rollout", name: "kruise-rollout-webhook-service" },
      secretName: "kruise-rollout-webhook-certs",
    },
    validation: { filterWorkloadType: true, partitionPercentLimit: 50 },
    ignored: [],
  });
});

test.each([
  ["--local", { leaderElect: false, controllers: { destinations: { extraHosts: [] } } }],
  ["--local --leader-elect", { leaderElect: true }],
  [
    "--guard-extra-hosts=a.test",
    { controllers: { destinations: { extraHosts: ["a.test"], allowedHosts: [] } } },
  ],
  ["--feature-gates=AllAlpha=false", { controllers: { keepPausedOnDeletion: true } }],
  [
    "--feature-gates=KeepWorkloadPausedOnRolloutDeletion=false",
    { controllers: { keepPausedOnDeletion: false } },
  ],
  ["--leader-elect=false", { leaderElect: false }],
  ["--leader-elect --v=4", { leaderElect: true, logLevel: "info" }],
  ["-v 5", { logLevel: "debug" }],
  ["-v=6", { logLevel: "trace" }],
  ["--filter-workload-type=F", { validation: { filterWorkloadType: false } }],
  [
    "--guard-allowed-hosts=*.monitoring,10.0.0.0/8",
    { controllers: { destinations: { allowedHosts: ["*.monitoring", "10.0.0.0/8"], loopback: false } } },
  ],
  ["--apis=kruise,kusionstack", { controllers: { groupsOff: [] } }],
  ["--apis=kusionstack", { controllers: { groupsOff: ["rollouts.kruise.io"] } }],
  ["--local", { controllers: { groupsOff: [] } }],
  ["--local --apis=kruise --apis=kusionstack", { controllers: { groupsOff: ["rollouts.kruise.io"] } }],
  ["--apis=none", { controllers: { groupsOff: ["rollouts.kruise.io", "rollout.kusionstack.io"] } }],
  ["--member-webhook-url=https://hub.test:9876/", { hub: { url: "https://hub.test:9876", trusted: false } }],
  ["--local --trust-member-kubeconfigs", { hub: { trusted: true, loopbackOnly: true } }],
  [
    "--class=gold",
    {
      controllers: { shard: { name: "gold", class: "gold" } },
      webhook: { secretName: "sluice-certs.gold" },
    },
  ],
  [
    "--shard=east --namespaces=a,b --namespaces=a",
    { controllers: { shard: { name: "east", namespaces: ["a", "b"] } } },
  ],
  ["--exclude-namespaces=a", { controllers: { shard: { name: undefined, excluded: ["a"] } } }],
  ["--metrics-bind-address=0", { metrics: "off" }],
  ["--metrics-bind-address [::1]:90", { metrics: { host: "::1", port: 90 } }],
  ["--rollout-workers=3 --history-limit=0", { controllers: { workers: 3, historyLimit: 0 } }],
  [
    "--feature-gates=AllAlpha=true,RolloutHistory=false --feature-gates=AdvancedDeployment=true",
    { controllers: { appendPodSelector: true, rolloutHistory: false } },
  ],
  [
    "--grace-timeout 5m --disable-no-deepcopy --log_dir=/logs",
    { ignored: ["--grace-timeout", "--disable-no-deepcopy", "--log_dir"] },
  ],
])("%s", (line, options) => {
  expect(parse(line)).toMatchObject(options);
});

test("--local keeps everything on loopback, on free ports unless they are named", () => {
  const anyPort = { host: "127.0.0.1", port: 0 };
  expect(parse("--local")).toMatchObject({ metrics: anyPort, probes: anyPort, webhook: { listen: anyPort } });
  expect(parse("--local --metrics-bind-address=:8080", { WEBHOOK_PORT: "9000" })).toMatchObject({
    metrics: { host: "127.0.0.1", port: 8080 },
    webhook: { endpoint: { type: "url", host: "127.0.0.1", port: 9000 } },
  });
});

test.each([
  ["--feature-gates=Typo=true", {}, "There is no gate Typo. The gates are AdvancedDeployment"],
  ["--feature-gates=RolloutHistory", {}, "Give true or false"],
  ["--member-webhook-url=http://hub.test", {}, "Give an https:// URL"],
  ["--local --member-webhook-url=https://hub.test", {}, "loopback only"],
  ["--class=Gold", {}, "up to 40 lower-case letters"],
  ["--namespaces=a,,b", {}, "up to 63 lower-case letters"],
  ["--namespaces=a --exclude-namespaces=b", {}, "cannot be used with"],
  ["--class=gold --member-webhook-url=https://hub.test", {}, "only the main controller"],
  ["--rollout-workers=0", {}, "of 1 or more"],
  ["--partition-percent-limit=101", {}, "from 0 to 100"],
  ["--metrics-bind-address=8080", {}, "Give host:port"],
  ["--local --metrics-bind-address=0.0.0.0:80", {}, "loopback only"],
  ["--local", { WEBHOOK_HOST: "hooks.example" }, "loopback only"],
  ["", { WEBHOOK_PORT: "https" }, 'WEBHOOK_PORT is "https"'],
])("refuses %s %o", (line, env, message) => {
  expect(() => parse(line, env)).toThrow(message);
});

test("--prometheus-address has to be one that an operator's guard may call", () => {
  const { controllers } = parse("--prometheus-address=http://prometheus.monitoring:9090/");
  expect(controllers.prometheusAddress).toBe("http://prometheus.monitoring:9090");
  for (const [line, cause] of [
    ["http://ada:secret@prometheus", /without a user/],
    ["http://prometheus?token=secret", /a query/],
    ["http://127.0.0.1:9090", /needs --local/],
    ["http://prometheus --guard-allowed-hosts=other", /not among the hosts that the operator allows/],
  ] as const)
    expect(() => parse(`--prometheus-address=${line}`)).toThrow(cause);
});
