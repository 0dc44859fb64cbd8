// What a Handover asks of its open release.

import { attempt, Problem, readable } from "../../../core/problem.ts";
import type { Write } from "../../../core/writes.ts";
import type { Context, Directions } from "../../../release/lifecycle/adapter.ts";
import { begin } from "../../../release/lifecycle/begin.ts";
import { lendLabels } from "../../../release/lifecycle/lent.ts";
import type { Pass } from "../../../release/pass.ts";
import { isOpen } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { hasNewGiver, isAskedFor, isInPlace, nextAgain, nextRelease } from "./begin.ts";
import { hooksOf } from "./hooks.ts";
import { noteLast } from "./last.ts";
import { withinPartition } from "../../batch-partition.ts";
import { handoverPlan } from "./plan.ts";
import type { Handover } from "./schema.ts";
import { removeTraces } from "./traces.ts";

export function direct(handover: Handover | undefined, release: Release, context: Context): Directions {
  const { spec } = release;
  const common: Directions = {
    ownsPause: true,
    requires: (pass) =>
      (handover && adoptOrNote(handover, pass.release, context)) ?? lendLabels(pass, context),
  };
  const carrying = handover && carryOver(handover, release, context);
  if (!handover || !(carrying || isAskedFor(handover, spec.targets[0])))
    return { ...common, abandoned: true };

  const plan =
    carrying instanceof Problem ? carrying : attempt(() => handoverPlan(handover.spec, spec.targets[0]));
  const hooks = hooksOf(handover, release);
  if (!(plan instanceof Problem))
    return { ...common, hooks, ...withinPartition(plan, release, handover.spec.batchPartition) };
  // A spec that cannot be carried out pauses the release on the plan that it has, so that an abort still works.
  const amend = (pass: Pass): Pass =>
    pass.state === "running"
      ? { ...pass, wait: { ...pass.wait, reason: `${pass.wait.reason}; ${plan.message}` } }
      : pass;
  return { ...common, hooks, plan: { ...spec.plan, paused: true }, amend };
}

/**
 * When an edit names other instances, the next release takes over the pods as they are. These writes begin it. Any
 * other release that the spec no longer asks for has to end first, and so does one that is all but over.
 */
export function carryOver(
  handover: Handover,
  open: Release,
  context: Context,
): Write[] | Problem | undefined {
  const [target] = open.spec.targets;
  const canCarryOver =
    target.transfer?.givers.length && viewOf(open).handBack !== "clear" && !isInPlace(handover);
  if (!canCarryOver || isAskedFor(handover, target)) return undefined;
  return attempt(() => begin(nextRelease(handover, context, open), context));
}

function adoptOrNote(handover: Handover, release: Release, context: Context): Write[] | undefined {
  const { snapshot, releases, refusal } = context;
  // An instance that cannot be taken in, such as another release's, counts as deleted.
  const adoption =
    hasNewGiver(release, snapshot) && readable(() => begin(nextAgain(handover, release, context), context));
  if (adoption) return adoption;
  // A note that is refused must not keep an abort from being carried out.
  const note = refusal ? [] : noteLast(handover, release);
  if (note.length === 0) return undefined;
  // Once the Handover has noted this release, only records that may be lost name the instances of earlier ones.
  const traces = removeTraces(
    releases.filter((each) => !isOpen(each)),
    handover,
    snapshot,
  );
  return traces.length > 0 ? traces : note;
}
