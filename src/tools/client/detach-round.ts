// Hands a workload back, with or without the controller.
//
// The detach annotation, or the stable template, tells a running controller to let go. Its Release then stays as the
// record. If no controller writes to the Release, the client lets go in its place, and deletes the Release.

import { deleteView, findView } from "../../apis/kruise/rollout/batch-view.ts";
import { sharedRouter } from "../../apis/kruise/traffic-routing/member.ts";
import { reconcileTrafficRouting } from "../../apis/kruise/traffic-routing/reconcile.ts";
import {
  findOwner,
  namedWorkloads,
  openRelease,
  type Owner,
  ownersMeant,
  requireInHub,
  requireReadable,
  workloadRefs,
} from "../../apis/owners.ts";
import { type Subject, titleOf } from "../../apis/subject.ts";
import { onlyResizes } from "../../apis/summary.ts";
import { keyOf, merge } from "../../core/actions.ts";
import { ROLLOUT } from "../../core/kinds.ts";
import {
  controllerReference,
  isDeleting,
  type KubeObject,
  type ObjectRef,
  refOf,
  sameKind,
} from "../../core/objects.ts";
import { Problem, readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { disown, remove, type Write } from "../../core/writes.ts";
import { withEndings } from "../../engine/plan.ts";
import { detachSoFar, dropFinalizer, letGoAlone, type Round, type Way } from "../../release/detaching.ts";
import type { Environment } from "../../release/environment.ts";
import type { Release } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import { isHeld } from "../../workloads/holding/claim.ts";
import { findWorkload } from "../../workloads/lookup.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { type Detaching, isLeftHeld, liftHold, markDetached, putBack } from "./detach-hold.ts";
import { workloadNamed } from "./workloads.ts";

/** A held workload that has no owner takes the owner's place. Pure. */
export function toDetach(snapshot: Snapshot, subject: Subject): { owner: Owner; workloads: ObjectRef[] } {
  const isOwned = ownersMeant(snapshot, subject).length > 0;
  const orphan = isOwned ? undefined : readable(() => workloadNamed(snapshot, subject));
  if (orphan && isLeftHeld(orphan)) {
    const ref = { ...refOf(orphan), namespace: subject.namespace };
    return { owner: { ref, releases: [] }, workloads: [ref] };
  }
  const owner = findOwner(snapshot, subject);
  const refs = [...workloadRefs(owner), ...namedWorkloads(owner)];
  return { owner, workloads: [...new Map(refs.map((ref) => [ref.name, ref])).values()] };
}

/** The next writes towards a workload that runs by itself, and whose updates are no longer held. Pure. */
export function detachRound(
  owner: Owner,
  refs: ObjectRef[],
  asked: Detaching,
  environment: Environment,
): Round {
  const { snapshot } = environment;
  requireReadable(owner);
  const open = openRelease(owner);
  const workloads = refs.flatMap((ref) => findWorkload(snapshot, ref) ?? []);
  if (!open) return withoutRelease(owner, workloads, asked, snapshot);
  requireInHub(owner, open);

  const soFar = detachSoFar(open);
  const way = requireWay(owner, open, asked.way, soFar?.way);
  const reverting = way === "revert" && !soFar?.isHandingBack ? reversal(open, asked, snapshot) : [];
  const { handBack, outcome } = viewOf(open);
  if (reverting.length > 0 && handBack && outcome !== "RolledBack" && outcome !== "Aborted")
    throw new Problem(
      `${titleOf(owner.ref)} is too far to revert, since its workload runs by itself again: use --finish`,
    );
  if (reverting.length > 0) return { writes: reverting, waiting: "putting the stable template back" };
  const marks = markDetached(workloads, asked);
  const signal = signalFor(open, way, marks);
  // Under a guard the annotation may be refused. No note is written before it, or the next try could not go another way.
  if (signal.length > 0) return { writes: signal, waiting: "telling the controller to let go" };
  return takeOver(open, way, marks, environment);
}

function withoutRelease(owner: Owner, workloads: KubeObject[], asked: Detaching, snapshot: Snapshot): Round {
  const lifting = workloads.flatMap((each) => liftHold(each, owner.releases.at(-1), asked, snapshot));
  const writes = lifting.length > 0 ? lifting : workloads.flatMap((each) => disown(each));
  return { writes, waiting: writes.length > 0 ? "marking the workload as detached" : undefined };
}

/** What makes a running controller let go. In a revert the annotations come last, since traffic has to return first. */
function signalFor(open: Release, way: Way, marks: Write[]): Write[] {
  const { plan, policy } = open.spec;
  if (way === "finish" || plan.endings.rollback === "inSteps") return marks;
  // An owner's pause holds up a rollback too.
  return plan.paused && !policy && !viewOf(open).outcome && !isDeleting(open) ? [remove(open)] : [];
}

function takeOver(open: Release, way: Way, marks: Write[], given: Environment): Round {
  const environment = { ...given, sharedRouter };
  const { owner, plan, policy, sharedRouting } = open.spec;
  const isRollout = sameKind(owner, ROLLOUT);
  const view = isRollout ? findView({ ...keyOf(open), name: owner.name }, given.snapshot) : undefined;
  const instructions = {
    plan: withEndings(plan, onlyResizes(open) ? { letGo: "holds" } : { letGo: "resumes", promotion: {} }),
    claimant: view ? controllerReference(view) : { ...owner, controller: true },
    hidesBatches: policy !== undefined,
    // The client's own annotation must not end the release before its traffic and pods are taken back.
    isHeld: isRollout && way === "finish" ? isHeld : () => true,
  };
  const round = letGoAlone(open, way, instructions, environment);
  if (round.isOwnPass && sharedRouting) {
    const { record, writes } = reconcileTrafficRouting({ ...keyOf(open), name: sharedRouting }, environment);
    return { ...merge(round, { record, writes }), waiting: round.waiting };
  }
  if (round.waiting) return round;

  // With neither the annotations nor its Release, an owner might begin again.
  if (marks.length > 0) return { writes: marks, waiting: "marking the workload as detached" };
  const removal = !isDeleting(open) ? [remove(open)] : view ? deleteView(view) : dropFinalizer(open);
  return { writes: removal, waiting: "removing the Release" };
}

function requireWay(owner: Owner, release: Release, asked: Way | undefined, begun: Way | undefined): Way {
  const { rejection, outcome } = viewOf(release);
  const title = titleOf(owner.ref);
  if (onlyResizes(release)) {
    if (!asked) return "finish";
    throw new Problem(`${title} only changes sizes, which detach leaves as they are: give no --${asked}`);
  }
  const way = asked ?? begun;
  if (!way) throw new Problem(`${title} is in mid-release: choose --finish or --revert`);
  if (begun && begun !== way)
    throw new Problem(`${title} is being detached with --${begun}: let that end first`);
  if (begun) return way;
  if (way === "finish" && rejection !== undefined && outcome !== "RolledBack")
    throw new Problem(`${title} is aborted, and a rejected revision is never shipped: use --revert`);
  return way;
}

/** Puts the stable templates back. A release that is itself a rollback has them already. */
function reversal({ metadata, spec }: Release, asked: Detaching, snapshot: Snapshot): Write[] {
  return spec.targets.flatMap((target) => {
    const old = findWorkload(snapshot, { ...target, namespace: metadata.namespace });
    if (!old || old.metadata.uid !== target.uid || target.rollback) return [];
    return putBack(old, target.stableTemplate, profileFor(target), asked);
  });
}
