// What people do to a release by writing other objects: the owner, its run, or a workload.

import { DETACH, RUN } from "../core/keys.ts";
import { KUSIONSTACK_ROLLOUT, ROLLOUT_RUN } from "../core/kusionstack-keys.ts";
import { labelValue } from "../core/names.ts";
import { type KubeObject, sameKind } from "../core/objects.ts";
import {
  LONGEST_REASON,
  readSignature,
  RETURN,
  returnSignedOn,
  type Signature,
  SIGNATURE,
  signatureOf,
  type Signed,
} from "../core/signature.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { sameJson } from "../core/values.ts";
import type { Command } from "../engine/commands.ts";
import type { TargetState } from "../engine/observation.ts";
import { isDetached } from "../workloads/holding/claim.ts";
import type { Instructions } from "./instructions.ts";
import type { LogEntry, Release } from "./schema.ts";

export type Act = Omit<LogEntry, "at">;

export interface Surroundings {
  snapshot: Snapshot;
  targets: { state: TargetState; workload?: KubeObject }[];
}

type Asked = Pick<Instructions, "plan"> & Partial<Pick<Instructions, "abandoned">>;
type Found = Omit<Act, "step">;

/** The acts whose effect this pass is the first to see. One that came while admission was down has no name. */
export function actsIn(release: Release, asked: Asked, surroundings: Surroundings): Act[] {
  const { log = [], progress } = release.status;
  const found = [
    ...onOwner(release, asked, surroundings),
    ...surroundings.targets.flatMap((target) => onWorkload(release, target)),
  ];
  const isSame = (a: Found, b: Found): boolean => a.command === b.command && a.id === b.id;
  return found
    .filter((act, index) => found.findIndex((other) => isSame(act, other)) === index)
    .filter((act) => act.id === undefined || !log.some((entry) => isSame(act, entry)))
    .map((act) => ({ ...act, step: progress.step }));
}

/** Who is behind a command that an adapter has read from its owner. */
export function signerOf(
  { type }: Command,
  release: Release,
  surroundings?: Surroundings,
): Signed | undefined {
  const act = type === "promote" ? "disable" : "command";
  return surroundings && namesIn(ownersSignature(release, surroundings, act));
}

/** Who detached the workload, and why. Any value of the annotation but "true" is a reason too. */
export function detacherOf(workload: KubeObject): Signed {
  const signature = signatureOf(workload);
  const { by, reason } = signature?.act === "detach" ? signature : ({} as Signed);
  const value = workload.metadata.annotations?.[DETACH]?.slice(0, LONGEST_REASON);
  return { by, reason: reason ?? (value === "true" ? undefined : value || undefined) };
}

function onOwner(release: Release, { plan, abandoned }: Asked, surroundings: Surroundings): Found[] {
  const { plan: before } = release.spec;
  const signed = (...acts: string[]): Signature | undefined =>
    ownersSignature(release, surroundings, ...acts);
  const found: Found[] = [];
  // Under a policy, it is a written command that pauses.
  if (plan.paused !== before.paused && !release.spec.policy) {
    const command = plan.paused ? "pause" : "resume";
    found.push({ command, ...namesIn(signed(command, "command", "disable")) });
  }
  // Raising batchPartition is how a BatchRelease or a Handover is approved.
  const advance = !sameJson(plan.steps, before.steps) && signed("advance");
  if (advance) found.push({ command: "approve", ...namesIn(advance), id: `@${advance.generation}` });
  const cancel = abandoned && signed("command");
  if (cancel) found.push({ command: "cancel", ...namesIn(cancel), id: "cancel" });
  return found;
}

function onWorkload({ status }: Release, { state, workload }: Surroundings["targets"][number]): Found[] {
  if (!workload) return [];
  if (isDetached(workload)) return [{ command: "detach", ...detacherOf(workload), id: "detach" }];
  // Others raise a workload's generation all the time. In a release, the API server checks every signature.
  const signature =
    state.template === "stable"
      ? readSignature(workload.metadata.annotations?.[SIGNATURE])
      : (returnSignedOn(workload) ?? signatureOf(workload));
  // It may end this release, or be what this release is of.
  if (signature?.act === "undo" || signature?.act === RETURN)
    return [{ command: "undo", ...namesIn(signature), id: `@${signature.generation}` }];
  // An abort may put the template back by itself.
  const isNews =
    state.template === "stable" &&
    !status.progress.outcome &&
    !status.log?.some(({ command }) => command === "undo");
  return isNews ? [{ command: "undo" }] : [];
}

function ownersSignature(
  release: Release,
  { snapshot }: Surroundings,
  ...acts: string[]
): Signature | undefined {
  const { namespace, labels } = release.metadata;
  const { apiVersion, kind, name, uid } = release.spec.owner;
  const owner = snapshot.get({ apiVersion, kind, namespace, name });
  // A command on a run is read before one on its Rollout.
  const runs = sameKind({ apiVersion, kind }, KUSIONSTACK_ROLLOUT)
    ? snapshot
        .list({ ...ROLLOUT_RUN, namespace })
        .filter((run) => labelValue(run.metadata.name) === labels?.[RUN])
    : [];
  return [...runs, owner?.metadata.uid === uid ? owner : undefined]
    .map(signatureOf)
    .find((signature) => signature && acts.includes(signature.act));
}

function namesIn(signature: Signature | undefined): Signed | undefined {
  return signature && { by: signature.by, reason: signature.reason };
}
