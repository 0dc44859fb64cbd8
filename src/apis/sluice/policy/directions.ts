// What a workload's policy asks of its open release.

import { POLICY } from "../../../core/keys.ts";
import { CLUSTER_ROLLOUT_POLICY } from "../../../core/kinds.ts";
import { isDeleting, type KubeObject, nameOf } from "../../../core/objects.ts";
import { attempt, Problem } from "../../../core/problem.ts";
import { opened } from "../../../guards/coverage/privacy.ts";
import { isUnderPolicy } from "../../../release/enforcement.ts";
import type { Context, Directions } from "../../../release/lifecycle/adapter.ts";
import { touchesNetwork } from "../../../release/lifecycle/network-found.ts";
import type { Pass } from "../../../release/pass.ts";
import { withPause } from "../../../release/pause.ts";
import type { PolicyRecord, Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { findNamesake } from "../../../workloads/lookup.ts";
import { requiredGuardsOf } from "./guards.ts";
import { guardInForce, policyOf, requirePolicy } from "./lookup.ts";
import { type Followed, followRoutes } from "./routes.ts";
import type { Policy } from "./schema.ts";
import { withMessage } from "./status.ts";
import { mechanismIn, recreates } from "./style.ts";
import { termsOf } from "./terms.ts";

type Asked = Pick<Directions, "plan" | "routed" | "guards"> & { policy?: PolicyRecord };

export function direct(_owner: KubeObject | undefined, release: Release, context: Context): Directions {
  const { owner, targets } = release.spec;
  // One that is deleted, or made again, has not left its policy. `release/letting-go.ts` deals with that.
  const workload = findNamesake(targets[0], context.key.namespace, context.snapshot);
  const hasLeft =
    workload !== undefined && !isDeleting(workload) && !isUnderPolicy(workload, context.snapshot);
  const given = hasLeft || viewOf(release).outcome ? over(release) : ask(workload, release, context);
  const isSettled = !given.routed || touchesNetwork(release);
  const followed = isSettled ? followRoutes(workload, release, context) : {};
  const { policy, ...asked } = withFollowed(given, followed);
  const { problem } = policy ?? {};
  const amend = (pass: Pass): Pass => {
    const next = { ...pass.release, spec: { ...pass.release.spec, policy } };
    return withMessage({ ...pass, release: next }, release, context);
  };
  const directions: Directions = {
    ...asked,
    abandoned: hasLeft,
    goesBack: hasLeft ? howItLeft(release) : undefined,
    claimant: { ...owner, controller: true },
    keepsMark: true,
    hidesBatches: true,
    blocker: (_, point) =>
      problem !== undefined ? { reason: problem } : point === "leave" ? followed.wait : undefined,
    obstacle: followed.problem,
    amend,
  };
  return withPause(directions, release, context);
}

function howItLeft({ spec: { policy } }: Release): string {
  return policy?.enforced
    ? `${policy.kind} ${policy.name} no longer selects it`
    : `its label ${POLICY} was removed`;
}

function withFollowed(asked: Asked, { routing, services, problem }: Followed): Asked {
  const { policy } = asked;
  return {
    ...asked,
    ...(routing && { routed: { routing } }),
    policy: policy && {
      ...policy,
      services: services ?? policy.services,
      problem: policy.problem ?? problem,
    },
  };
}

/** Nothing holds a release on its way out. */
function over({ spec: { policy } }: Release): Asked {
  return { policy: policy && { ...policy, problem: undefined } };
}

function ask(workload: KubeObject | undefined, release: Release, context: Context): Asked {
  const { step, hasBegun, granted } = viewOf(release);
  const isUnderWay = step > 1 || hasBegun || Object.keys(granted).length > 0;
  const asked = attempt(() =>
    isUnderWay || !workload ? asRecorded(release, context) : afresh(workload, release, context),
  );
  if (asked instanceof Problem) return heldBy(asked, over(release));
  const ref = { ...release.spec.owner, namespace: context.key.namespace };
  const required = attempt(() => (asked.policy ? requiredGuardsOf(asked.policy, ref, context.snapshot) : []));
  if (required instanceof Problem) return heldBy(required, asked);
  return { ...asked, guards: [...(asked.guards ?? []), ...required] };
}

/** Until its first step begins, a release follows every edit of its policy and its routes. */
function afresh(workload: KubeObject, release: Release, context: Context): Asked {
  const policy = policyOf(workload, context.snapshot);
  const { style, faults: _, ...terms } = termsOf(policy, workload, release, context);
  const guards = [guardInForce(policy, context.settings)];
  const misfit = attempt(() => {
    if (recreates(workload) !== (release.spec.targets[0].mechanism === "recreate"))
      throw new Problem(
        `The strategy of ${nameOf(workload)} changed to or from Recreate in mid-release: run sluice undo, and then apply the update again`,
      );
    mechanismIn(style, workload);
  });
  // The guards apply even then, since they say whether a return may go on regardless.
  return misfit instanceof Problem ? heldBy(misfit, { policy: terms.policy, guards }) : { ...terms, guards };
}

/** From then on an edit applies from the next release, but a policy that a label names still has to exist. */
function asRecorded(release: Release, { key, snapshot, settings }: Context): Asked {
  const { policy } = release.spec;
  if (policy && !policy.enforced) requirePolicy(policy.name, key.namespace, snapshot);
  // Once the sealing key has changed, the Release's copy of the policy's guard cannot be read, and is taken anew.
  const copy = release.status.guarding?.guards.find(({ id }) => id === `${policy?.kind}/${policy?.name}`);
  const isLost = policy && copy && opened(copy, settings.sealingKey).sealed !== undefined;
  const source = isLost && snapshot.get<Policy>({ ...CLUSTER_ROLLOUT_POLICY, name: policy.name });
  return { ...over(release), guards: source ? [guardInForce(source, settings)] : [] };
}

function heldBy({ message }: Problem, asked: Asked): Asked {
  return { ...asked, policy: asked.policy && { ...asked.policy, problem: message } };
}
