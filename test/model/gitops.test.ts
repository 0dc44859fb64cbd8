// The health checks in docs/gitops.md, on the statuses that Sluice writes.
import { readFileSync } from "node:fs";
import { celEnv, parse, plan } from "@bufbuild/cel";
import { afterAll, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { HTTP_ROUTE, ROLLOUT, SERVICE } from "../../src/core/kinds.ts";
import { groupOf, refOf, sameKind } from "../../src/core/objects.ts";
import { Rehearsal } from "../../src/rehearsal/rehearsal.ts";
import { ScriptHost } from "../../src/runtime/lua/host.ts";
import { rehearsalOf } from "../support/manifests/other-apis.ts";
import { stageWith, type Swap, TOOLS } from "../support/manifests/shop.ts";

const page = readFileSync(new URL("../../docs/gitops.md", import.meta.url), "utf8");
const examples = [...page.matchAll(/```yaml\n([^]*?)```/g)].map(([, text]) => parseYaml(text));
const example = (kind: string) => examples.find((each) => each.kind === kind);

const host = new ScriptHost();
afterAll(() => host.close());

function argo(owner) {
  const key = `resource.customizations.health.${groupOf(owner)}_${owner.kind}`;
  return host.resolve<any>(async (run) => run({ key, source: example("ConfigMap").data[key] }, owner));
}

function flux(owner) {
  const { failed, current } = example("Kustomization").spec.healthCheckExprs.find((each) =>
    sameKind(each, owner),
  );
  const variables = JSON.parse(JSON.stringify(owner));
  return [failed, current].map((expression) => plan(celEnv(), parse(expression))(variables));
}

/** The healths that Argo CD shows from an action until all is at rest. Flux has to agree with each. */
const healthsOf = (rehearsal: Rehearsal, owner) => async (action: () => unknown) => {
  const { cluster } = rehearsal;
  const states: any[] = [];
  rehearsal.onWrite = ({ ref }) => {
    if (sameKind(ref, owner) && cluster.get(ref)?.status) states.push(structuredClone(cluster.get(ref)));
  };
  action();
  rehearsal.rest();
  const healths: string[] = [];
  for (const state of [...states, cluster.get(refOf(owner))]) {
    const { status, message } = await argo(state);
    expect(message).toBeTruthy();
    expect(flux(state)).toEqual([status === "Degraded", status === "Healthy"]);
    if (healths.at(-1) !== status) healths.push(status);
  }
  return healths.join(" ");
};

const STYLES: [string, ...Swap[]][] = [
  ["partition"],
  ["canary", ["canary:", "canary:\n      enableExtraWorkloadForCanary: true"]],
  ["blue-green", ["canary:", "blueGreen:"]],
  ["a StatefulSet's", ["Deployment", "StatefulSet"]],
];

test.each(STYLES)("in %s style, both tools show what a release does", async (_, ...swaps) => {
  const { objects } = stageWith(...swaps);
  const [rollout] = objects.list<any>(ROLLOUT);
  const [workload] = objects.list(rollout.spec.workloadRef);
  const others = [SERVICE, HTTP_ROUTE].flatMap((kind) => objects.list(kind));
  const rehearsal = new Rehearsal({ owner: rollout, workloads: [workload], others }, TOOLS);
  const { cluster } = rehearsal;

  const through = healthsOf(rehearsal, rollout);
  const order = (commands: object) => () =>
    cluster.update<any>(refOf(rehearsal.release!), ({ spec }) => (spec.commands = commands));
  const edit = (change: (spec) => unknown) => () =>
    cluster.update<any>(refOf(rollout), ({ spec }) => change(spec));

  expect((await argo({ ...ROLLOUT, metadata: { generation: 1 } })).status).toBe("Progressing");
  expect(await through(() => {})).toBe("Healthy");
  expect(await through(() => rehearsal.deploy("next"))).toBe("Progressing Suspended");
  expect(await through(order({ abort: { reason: "slow" } }))).toBe("Degraded");
  expect((await argo(cluster.get(refOf(rollout)))).message).toContain("slow");
  expect(await through(() => rehearsal.deploy("stable"))).toMatch(/^(Progressing )?Healthy$/);

  expect(await through(() => rehearsal.deploy("next"))).toBe("Degraded");
  expect(await through(order({ retry: {} }))).toBe("Progressing Suspended");
  await through(edit((spec) => (spec.strategy.paused = true)));
  expect(await through(order({ approve: { step: 1 } }))).toBe("Suspended");
  let rest = await through(edit((spec) => (spec.strategy.paused = false)));
  // Blue-green waits once more, at its last step.
  if (rest.endsWith("Suspended")) rest += ` ${await through(() => rehearsal.approve())}`;
  expect(rest).toMatch(/^(Progressing Suspended )+Progressing Healthy$/);
  expect(await through(edit((spec) => (spec.disabled = true)))).toBe("Healthy");
});

test.each(["a KusionStack Rollout", "a Handover"])("both tools show what %s does", async (api) => {
  const { rehearsal, owner } = rehearsalOf(api);
  const through = healthsOf(rehearsal, owner);
  expect((await argo({ ...owner, metadata: { generation: 1 } })).status).toBe("Progressing");
  expect(await through(() => rehearsal.start())).toMatch(/^(Healthy )?Progressing Suspended$/);
  expect(await through(() => rehearsal.command({ abort: { reason: "slow" } }))).toMatch(
    /^(Progressing )?Degraded$/,
  );
  expect((await argo(rehearsal.cluster.get(refOf(owner)))).message).toContain("slow");
  // A KusionStack Rollout is confirmed, by a write that changes nothing, before its new release begins.
  expect(await through(() => rehearsal.command({ retry: {} }))).toMatch(
    /^(Degraded )?Progressing Suspended$/,
  );
  expect(await through(() => rehearsal.reach(Number.POSITIVE_INFINITY))).toMatch(/Progressing Healthy$/);
});
