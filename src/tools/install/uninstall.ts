// Undoes what the controller has set up by itself, which neither Helm nor kubectl knows of.

import { setTimeout as delay } from "node:timers/promises";
import type { ValidatingWebhook } from "kubernetes-types/admissionregistration/v1.d.ts";
import { crds } from "../../apis/registry.ts";
import { HAND_BACK, POLICY, PROBLEM } from "../../core/keys.ts";
import { CRD, type Deployment, DEPLOYMENT, POD, RELEASE } from "../../core/kinds.ts";
import { WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { type KubeObject, type ObjectRef, refOf, sameKind } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { controllerTitle, isInShard, ownName, type Shard } from "../../core/shard.ts";
import { edit } from "../../core/writes.ts";
import { isOpen } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { type AdmissionObject, manifests } from "../../runtime/admission/manifests.ts";
import { labelled, type RegisteredShard, registeredShards } from "../../runtime/admission/shards.ts";
import { holdPolicyRefs, policyVersion } from "../../runtime/admission/workloads/hold-policy/policy.ts";
import { profileConfigurationOf } from "../../runtime/admission/workloads/profiles.ts";
import { enforcementPolicyRefs } from "../../runtime/admission/enforcement/policy.ts";
import { remadePolicyRefs } from "../../runtime/admission/workloads/remade-policy.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { isStale } from "../../runtime/kube/errors.ts";
import { NAME, POD_LABELS, WEBHOOK_SERVICE } from "../../runtime/names.ts";
import { isHeld } from "../../workloads/holding/claim.ts";
import { listed } from "./listed.ts";
import { listWorkloads } from "./workloads.ts";

const POLL_MS = 250;
/** The finalizers of the APIs that we serve. Any other is somebody else's to remove. */
const OUR_FINALIZER = /^([^/]+\.)?(sluice\.dev|rollouts\.kruise\.io|rollout\.kusionstack\.io)\//;

type Serves = (object: KubeObject) => boolean;
type OwnFinalizer = (object: KubeObject, finalizer: string) => boolean;

interface UninstallOptions {
  namespace: string;
  /** Absent for the main controller. */
  shard?: string;
  timeoutMs: number;
  report: (done: string) => void;
}

/** Changes nothing while a release is running. It can be run again at any point. */
export async function uninstall(client: KubeClient, options: UninstallOptions): Promise<void> {
  const { namespace, report } = options;
  const shard = { name: options.shard };
  const controllers = await registeredShards(client);
  const own = controllers.find((each) => each.name === shard.name);
  if (shard.name === undefined) requireNoShards(controllers);
  if (own) requireHome(own, namespace);
  // A shard with no webhooks has never run or is gone already, so it serves no object.
  const serves = (object: KubeObject): boolean =>
    shard.name === undefined || (own !== undefined && isInShard(object, own));
  const endpoint = { type: "service", namespace, name: WEBHOOK_SERVICE } as const;
  const installed = manifests({ namespace, user: NAME, endpoint, shard }).filter(
    (each) => !sameKind(each, CRD),
  );
  const version = await policyVersion(client);
  const registered = [
    ...(version ? holdPolicyRefs(shard, version) : []),
    ...remadePolicyRefs(shard),
    ...enforcementPolicyRefs(shard),
    profileConfigurationOf(shard),
    ...installed.map(refOf),
  ];
  const found = (await Promise.all(registered.map((ref) => client.get<AdmissionObject>(ref)))).flatMap(
    (object) => object ?? [],
  );
  await requireIdle(client, serves);

  const controller = await client.get<Deployment>({ ...DEPLOYMENT, namespace, name: NAME });
  if (controller) await stop(client, controller, options, serves);

  // Another controller may have put its own hooks in place of ours.
  const ours = found.filter(({ webhooks = [] }) => webhooks.every(isOurs));
  report(
    `objects freed of finalizers: ${await dropFinalizers(client, servedGroups(ours), finalizersOf(shard, serves))}`,
  );
  for (const object of ours) {
    // Kruise Rollouts restores its hooks from this annotation, should it return.
    if (object.metadata.annotations?.template)
      await client.patch(refOf(object), { webhooks: [] }, { type: "merge" });
    else await client.delete(refOf(object));
    report(`removed ${object.kind} ${object.metadata.name}`);
  }
  await dropProblems(client, serves);
}

/** With no controller to withdraw it, a missing policy would be reported on its workloads for ever. */
async function dropProblems(client: KubeClient, serves: Serves): Promise<void> {
  const patch = { metadata: { annotations: { [PROBLEM]: null } } };
  for (const workload of await listWorkloads(client, { selector: labelled(POLICY) }))
    if (serves(workload) && workload.metadata.annotations?.[PROBLEM] !== undefined)
      await client.patch(refOf(workload), patch, { type: "merge" });
}

function isOurs({ name }: { name: string }): boolean {
  return name.endsWith(".sluice.dev");
}

/** The API groups that our webhooks cover. The objects of an API that was switched off may be another controller's. */
function servedGroups(registered: AdmissionObject[]): Set<string> {
  const hooks = registered.flatMap(({ webhooks = [] }) => webhooks as ValidatingWebhook[]);
  return new Set(hooks.flatMap(({ rules = [] }) => rules).flatMap(({ apiGroups = [] }) => apiGroups));
}

function requireNoShards(controllers: RegisteredShard[]): void {
  const shards = controllers.filter(({ name }) => name !== undefined).map(controllerTitle);
  if (shards.length > 0)
    throw new Problem(
      `nothing was removed, since the main controller is needed by ${shards.join(" and ")}: run \`sluice uninstall --shard NAME\` for each first`,
    );
}

function requireHome({ clientConfig }: RegisteredShard, namespace: string): void {
  const home = clientConfig.service?.namespace;
  if (home && home !== namespace)
    throw new Problem(`Sluice runs in namespace ${home}, not in ${namespace}: give --namespace ${home}`);
}

async function requireIdle(client: KubeClient, serves: Serves): Promise<void> {
  const open = (await listed<Release>(client, RELEASE)).filter(serves).filter(isOpen);
  const workloads = await listWorkloads(client, { selector: labelled(WORKLOAD_TYPE) });
  const released = new Set(open.flatMap(({ spec }) => spec.targets.map(({ uid }) => uid)));
  const busy = [
    ...open.map(({ spec, metadata }) => ({ ...spec.owner, namespace: metadata.namespace })),
    ...workloads
      .filter(serves)
      .filter((workload) => isHeld(workload) && !released.has(workload.metadata.uid ?? ""))
      .map(refOf),
  ];
  if (busy.length === 0) return;
  const lines = busy.map(({ kind, name, namespace }) => `  ${kind.toLowerCase()}/${name} -n ${namespace}`);
  throw new Problem(
    [
      "nothing was removed, since these releases would be stranded:",
      ...lines,
      "Let each end, or run `sluice detach` on it with --finish or --revert. Then uninstall again",
    ].join("\n"),
  );
}

/**
 * Stops the controller, and checks again that nothing runs. Its webhooks now refuse new revisions, so no release can
 * start afterwards.
 */
async function stop(
  client: KubeClient,
  controller: Deployment,
  options: UninstallOptions,
  serves: Serves,
): Promise<void> {
  const { namespace, timeoutMs, report } = options;
  const scale = (replicas?: number): Promise<unknown> =>
    client.patch(refOf(controller), { spec: { replicas } }, { type: "merge" });
  const deadline = Date.now() + timeoutMs;
  await scale(0);
  try {
    while (await hasPods(client, namespace)) {
      if (Date.now() > deadline) throw new Problem(`the pods of Deployment ${NAME} did not stop in time`);
      await delay(POLL_MS);
    }
    await requireIdle(client, serves);
  } catch (error) {
    await scale(controller.spec.replicas);
    throw error;
  }
  report("stopped the controller");
}

async function hasPods(client: KubeClient, namespace: string): Promise<boolean> {
  // An evicted pod stays until it is collected.
  const fieldSelector = "status.phase!=Failed,status.phase!=Succeeded";
  const pods = await listed(client, {
    ...POD,
    namespace,
    selector: { matchLabels: POD_LABELS },
    fieldSelector,
  });
  return pods.length > 0;
}

/** A shard has a finalizer of its own on each WorkloadProfile. */
function finalizersOf(shard: Shard, serves: Serves): OwnFinalizer {
  return (object, name) =>
    object.metadata.namespace || shard.name === undefined
      ? serves(object) && OUR_FINALIZER.test(name)
      : name === ownName(HAND_BACK, shard);
}

/** With no controller to remove them, they would keep objects, and so their namespaces, from being deleted. */
async function dropFinalizers(client: KubeClient, groups: Set<string>, isOwn: OwnFinalizer): Promise<number> {
  let count = 0;
  for (const { spec } of crds([]).filter((crd) => groups.has(crd.spec.group))) {
    const version = spec.versions.find(({ storage }) => storage)?.name;
    for (const object of await listed(client, {
      apiVersion: `${spec.group}/${version}`,
      kind: spec.names.kind,
    })) {
      if (!object.metadata.finalizers?.some((name) => isOwn(object, name))) continue;
      await free(client, refOf(object), isOwn);
      count++;
    }
  }
  return count;
}

async function free(client: KubeClient, ref: ObjectRef, isOwn: OwnFinalizer): Promise<void> {
  for (let object = await client.get(ref); object; object = await client.get(ref)) {
    const [write] = edit(object, (draft) => {
      draft.metadata.finalizers = draft.metadata.finalizers?.filter((name) => !isOwn(draft, name));
    });
    if (!write) return;
    await client.write(write).catch((error: unknown) => {
      if (!isStale(error)) throw error;
    });
  }
}
