// What `sluice doctor` says of the workloads that are under policies.

import { HOLDERS } from "../../apis/holders.ts";
import { problemOn } from "../../apis/sluice/policy/status.ts";
import { fullTitleOf } from "../../apis/subject.ts";
import { listUnderPolicy, readableHolder } from "../../apis/workload-owners.ts";
import type { CustomResourceDefinition } from "../../core/crd.ts";
import { POLICY } from "../../core/keys.ts";
import { CRD, type PodTemplate } from "../../core/kinds.ts";
import { controllerOf, type Kind, type KubeObject, nameOf, refOf, sameKind } from "../../core/objects.ts";
import { counted } from "../../core/plural.ts";
import { readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { labelled } from "../../runtime/admission/shards.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { isDetached } from "../../workloads/holding/claim.ts";
import { workloadKinds } from "../../workloads/profiles/known.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import type { DoctorResult } from "../install/diagnosis.ts";
import { listed } from "../install/listed.ts";
import { readOnce } from "./live.ts";
import { outlookOf } from "./outlook.ts";

/** Kubernetes' own kinds that run pods, and that no release can take through steps. */
const UNRELEASED: Kind[] = [
  { apiVersion: "batch/v1", kind: "CronJob" },
  { apiVersion: "batch/v1", kind: "Job" },
  { apiVersion: "v1", kind: "ReplicationController" },
];

/** Workloads are looked for in `scope`, or everywhere. */
export async function diagnosePolicies(
  client: KubeClient,
  scope: string | undefined,
): Promise<DoctorResult[]> {
  const all = await readOnce(client, (snapshot) => listUnderPolicy(snapshot, scope, workloadKinds(snapshot)));
  const found: DoctorResult[] = [];
  // Each read opens a watch, so a large cluster is looked at one namespace at a time.
  for (const namespace of new Set(all.map(({ metadata }) => metadata.namespace))) {
    const workloads = all.filter(({ metadata }) => metadata.namespace === namespace);
    found.push(...(await readOnce(client, (snapshot) => policyFindings(snapshot, workloads))));
  }
  return found.length > 0
    ? found
    : [
        {
          result: "ok",
          message: `nothing would hold an update, of ${counted(all.length, "workload")} under a policy`,
        },
      ];
}

/** For the workloads of one namespace. Those with the same finding share a line. Pure. */
export function policyFindings(snapshot: Snapshot, workloads: KubeObject[]): DoctorResult[] {
  const findings = new Map<string, DoctorResult & { titles: string[] }>();
  for (const workload of workloads.filter((each) => !isDetached(each))) {
    for (const finding of findingsOn(workload, snapshot)) {
      const { titles = [] } = findings.get(finding.message) ?? {};
      findings.set(finding.message, { ...finding, titles: [...titles, fullTitleOf(refOf(workload))] });
    }
  }
  const namespace = workloads[0]?.metadata.namespace;
  return [...findings.values()].map(({ result, message, titles }) => ({
    result,
    message: `${titles.join(", ")} -n ${namespace}: ${message}`,
  }));
}

function findingsOn(workload: KubeObject, snapshot: Snapshot): DoctorResult[] {
  const holder = readableHolder(snapshot, workload);
  if (holder && holder !== workload) {
    const message = `${nameOf(holder)} releases it, so its label ${POLICY} does nothing: remove one of the two`;
    return [{ result: "warning", message }];
  }
  const { namespace } = workload.metadata;
  const outranked = HOLDERS.flatMap(
    (holders) =>
      holders.among(workload, readable(() => snapshot.list({ ...holders.kind, namespace })) ?? []) ?? [],
  ).map(
    (rollout): DoctorResult => ({
      result: "warning",
      message: `a ClusterRolloutPolicy selects it, so ${nameOf(rollout)} releases nothing: delete that`,
    }),
  );
  const { policy, problem: seen, unread } = outlookOf(workload, snapshot);
  // The controller may read what the caller may not, and leaves its verdict on the workload.
  const problem = seen ?? (policy ? undefined : problemOn(workload));
  if (problem !== undefined)
    return [...outranked, { result: "failed", message: `updates are held. ${problem}` }];
  const unsure = !policy || unread.some((kind) => kind.endsWith("RolloutGuard"));
  const message = `not checked, since you may not read its ${policy ? "required guards" : "policy"}`;
  return unsure ? [...outranked, { result: "unknown", message }] : outranked;
}

/** No webhook is called for such a workload, so nothing else would ever say that its label does nothing. */
export async function diagnoseUnknownKinds(
  client: KubeClient,
  scope: string | undefined,
): Promise<DoctorResult[]> {
  const known = await readOnce(client, workloadKinds);
  const custom = (await listed<CustomResourceDefinition>(client, CRD)).flatMap(
    (crd) => mayRunPods(crd) ?? [],
  );
  const found: DoctorResult[] = [];
  for (const kind of [...UNRELEASED, ...custom].filter(
    (each) => !known.some((other) => sameKind(other, each)),
  )) {
    const objects = await listed(client, { ...kind, namespace: scope, selector: labelled(POLICY) });
    const isCustom = custom.includes(kind);
    for (const object of objects.filter((each) => (isCustom ? hasPods(each) : !controllerOf(each)))) {
      const fix = isCustom ? `give ${kind.kind} a WorkloadProfile` : `a ${kind.kind} cannot be released`;
      found.push({
        result: isCustom ? "failed" : "warning",
        message: `${fullTitleOf(refOf(object))} -n ${object.metadata.namespace} has the label ${POLICY}, and its updates get no steps: ${fix}`,
      });
    }
  }
  return found.length > 0
    ? found
    : [{ result: "ok", message: `every workload with the label ${POLICY} has a profile` }];
}

/** Its kind, unless its schema has no room for a pod template. That spares a request for most CRDs. */
function mayRunPods({ spec }: CustomResourceDefinition): Kind | undefined {
  const version = spec.versions.find(({ served }) => served);
  const mayHold = /"containers"|"x-kubernetes-preserve-unknown-fields":true/.test(JSON.stringify(version));
  if (!version || spec.scope !== "Namespaced" || !mayHold) return undefined;
  return { apiVersion: `${spec.group}/${version.name}`, kind: spec.names.kind };
}

/** A chart may put the label on all its objects, and that does no harm to those that run no pods. */
function hasPods(object: KubeObject): boolean {
  const parts = Object.values(readField<Record<string, PodTemplate | null>>(object, "spec") ?? {});
  return parts.some((part) => part?.spec?.containers !== undefined);
}
