import { binderOf } from "../../apis/kusionstack/schema/match.ts";
import type { KusionStackRollout } from "../../apis/kusionstack/schema/rollout.ts";
import { problemOn } from "../../apis/sluice/policy/status.ts";
import { fullTitleOf } from "../../apis/subject.ts";
import { DETACH, POLICY } from "../../core/keys.ts";
import { RELEASE, type Service } from "../../core/kinds.ts";
import { WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { KUSIONSTACK_ROLLOUT } from "../../core/kusionstack-keys.ts";
import { type KubeObject, refOf } from "../../core/objects.ts";
import { readable } from "../../core/problem.ts";
import { byWhom } from "../../core/signature.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { detacherOf } from "../../release/acts.ts";
import { isOpen } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import {
  holderOfPin,
  markedServices,
  pinHolder,
  pinOf,
  writtenSelector,
} from "../../traffic/services/pin.ts";
import { isDetached, isHeld } from "../../workloads/holding/claim.ts";
import { unapprovedOf } from "../../workloads/holding/note.ts";
import { workloadKinds } from "../../workloads/profiles/known.ts";
import type { DoctorResult } from "../install/diagnosis.ts";

/** Users' objects that are held or pinned though no release runs, and releases that nobody is running. Pure. */
export function leftovers(snapshot: Snapshot, namespace: string | undefined): DoctorResult[] {
  const marked = (key: string) => ({
    namespace,
    selector: { matchExpressions: [{ key, operator: "Exists" }] },
  });
  const open = snapshot.list<Release>({ ...RELEASE, namespace }).filter(isOpen);
  const workloads = workloadKinds(snapshot).flatMap(({ apiVersion, kind }) => [
    ...snapshot.list({ apiVersion, kind, ...marked(WORKLOAD_TYPE) }),
    ...snapshot
      .list({ apiVersion, kind, ...marked(POLICY) })
      .filter(({ metadata }) => metadata.labels?.[WORKLOAD_TYPE] === undefined),
  ]);
  const kusionStackRollouts =
    readable(() => snapshot.list<KusionStackRollout>({ ...KUSIONSTACK_ROLLOUT, namespace })) ?? [];
  // A KusionStack Rollout holds an update until its trigger comes, or until all its workloads have one.
  const isBound = (workload: KubeObject): boolean =>
    binderOf(
      { workload },
      kusionStackRollouts.filter(({ metadata }) => metadata.namespace === workload.metadata.namespace),
    ) !== undefined;
  const released = new Set(open.flatMap(({ spec }) => spec.targets.map(({ uid }) => uid)));
  const isSteered = (service: Service): boolean =>
    open.some(
      ({ metadata, spec }) =>
        metadata.namespace === service.metadata.namespace && holderOfPin(service) === pinHolder(spec),
    );

  const found: DoctorResult[] = [
    ...workloads
      .filter(
        (workload) => isHeld(workload) && !isBound(workload) && !released.has(workload.metadata.uid ?? ""),
      )
      .map(
        (workload): DoctorResult => ({
          result: "failed",
          message: whyHeld(workload),
        }),
      ),
    ...markedServices(snapshot, namespace)
      .filter((service) => !isSteered(service))
      .map(
        (service): DoctorResult => ({
          result: "failed",
          message: `${named(service)} is pinned to one revision, and no release runs: annotate it with ${DETACH}=true, and ${wayBack(service)}`,
        }),
      ),
    ...open
      .filter(({ spec }) => Object.keys(spec.commands ?? {}).length > 0)
      .map(
        (release): DoctorResult => ({
          result: "warning",
          message: `${named(release)} has a command that no controller has read`,
        }),
      ),
    ...workloads.filter(isDetached).map(
      (workload): DoctorResult => ({
        result: "warning",
        message: `a detached workload gets no steps (detached${byWhom(detacherOf(workload))}). To attach it: kubectl annotate ${named(workload)} ${DETACH}-`,
      }),
    ),
  ];
  return found.length > 0
    ? found
    : [{ result: "ok", message: `none is left held, of ${workloads.length} with ${open.length} in release` }];
}

function named(object: KubeObject): string {
  return `${fullTitleOf(refOf(object))} -n ${object.metadata.namespace}`;
}

function whyHeld(workload: KubeObject): string {
  if (problemOn(workload) !== undefined)
    return `an update is held, and no release can begin. For the cause: sluice get ${named(workload)}`;
  return unapprovedOf(workload)?.left
    ? `an update that was not approved stays held. Apply another template, or run: sluice detach ${named(workload)} --revert`
    : `an update is held, and no release runs. If the controller is gone: sluice detach ${named(workload)}`;
}

function wayBack(service: Service): string {
  const { revision, removedKeys } = pinOf(service);
  return revision && removedKeys.length === 0
    ? `remove ${revision.key} from its selector`
    : `set its selector to ${JSON.stringify(writtenSelector(service))}`;
}
