// The Services and routes of a workload that has a policy: found before its release, and followed during it.

import type { PodTemplate } from "../../../core/kinds.ts";
import { type KubeObject, ownerReference } from "../../../core/objects.ts";
import { attempt, Problem } from "../../../core/problem.ts";
import type { Split } from "../../../core/split.ts";
import type { Plan } from "../../../engine/plan.ts";
import type { Blocker } from "../../../engine/step-guard.ts";
import type { Environment } from "../../../release/environment.ts";
import { routeScopeOf } from "../../../release/network.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { discover, type Discovery } from "../../../traffic/discovery/discover.ts";
import { joiningWait, withJoined, withoutNewcomers } from "../../../traffic/discovery/joining.ts";
import type { ServedWorkload } from "../../../traffic/services/reach.ts";
import { notedStable } from "../../../workloads/holding/note.ts";
import { templateOf } from "../../../workloads/lookup.ts";
import { layoutOf } from "../../../workloads/profiles/known.ts";

/** `plan` is the one that the workload would have with a route. */
export function findRoutes(
  workload: KubeObject,
  plan: Plan,
  running: Release | undefined,
  { snapshot, settings, runScript }: Environment,
): Discovery {
  const stable = running?.spec.targets[0].stableTemplate ?? notedStable(workload);
  const latest = templateOf(workload, layoutOf(workload, snapshot));
  const { namespace = "", name } = workload.metadata;
  const scope = {
    snapshot,
    namespace,
    owners: [running?.spec.owner ?? ownerReference(workload)],
    isDiscovered: true,
    podLabels: [(stable ?? latest)?.metadata?.labels ?? {}],
    scripts: { namespace: settings.namespace, run: runScript },
  };
  return discover({
    workload: served({ kind: workload.kind, name }, stable, latest),
    splits: splitsOf(plan),
    scope,
  });
}

export interface Followed extends Partial<Pick<Discovery, "services" | "routing" | "problem">> {
  /** Why the step must not end yet. */
  wait?: Blocker;
}

/**
 * What has become of the Services and routes that a release steers. Helm, for one, applies routes after Deployments,
 * and deletes the old ones last. A release that began with no route shares requests by its pods, and so needs none.
 */
export function followRoutes(
  workload: KubeObject | undefined,
  release: Release,
  environment: Environment,
): Followed {
  const { routing: known, plan, targets } = release.spec;
  const { outcome, isPromoting, waiver, isPinned, split, hasCanaryService } = viewOf(release);
  const [target] = targets;
  const latest = workload && templateOf(workload, layoutOf(workload, environment.snapshot));
  const isHandedBack = outcome && !isPinned && !split;
  if (!known || !(latest ?? target.stableTemplate) || isHandedBack) return {};

  const scope = routeScopeOf(release, environment);
  const search = { workload: served(target, target.stableTemplate, latest), splits: splitsOf(plan), scope };
  const found = attempt(() => discover(search, known));
  // Nothing holds a release on its way out, or a return to the stable revision.
  const isOver = outcome !== undefined || isPromoting || waiver?.of === "return";
  if (found instanceof Problem) return isOver ? {} : { problem: found.message };
  const { services, routing = known, problem } = found;
  if (isOver) return { routing: withoutNewcomers(routing, known) };
  const graceMs = (plan.traffic?.graceSeconds ?? 0) * 1000;
  const joined = withJoined(routing, scope, {
    hasCanaries: hasCanaryService,
    graceMs,
    now: environment.now,
  });
  return { services, routing: joined, problem, wait: joiningWait(joined, graceMs) };
}

function served(
  { kind, name }: { kind: string; name: string },
  stable?: PodTemplate,
  latest?: PodTemplate,
): ServedWorkload {
  return { kind, name, stable, latest, updatedPods: [] };
}

function splitsOf({ steps }: Plan): Split[] {
  return steps.flatMap(({ split }) => split ?? []);
}
