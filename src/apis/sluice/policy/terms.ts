// The terms of a release: what a policy comes to for one workload, with its Services and routes as they are now.

import { type KubeObject, nameOf } from "../../../core/objects.ts";
import type { Plan } from "../../../engine/plan.ts";
import { isSelected } from "../../../release/enforcement.ts";
import type { Environment } from "../../../release/environment.ts";
import { routedBy } from "../../../release/lifecycle/network-found.ts";
import type { Routed } from "../../../release/network.ts";
import { notedRouted } from "../../../release/remember.ts";
import type { PolicyRecord, Release } from "../../../release/schema.ts";
import type { Fault } from "../../../traffic/discovery/search.ts";
import { layoutOf } from "../../../workloads/profiles/known.ts";
import { readField } from "../../../workloads/profiles/profile.ts";
import { planOf, steersTraffic } from "./plan.ts";
import { findRoutes } from "./routes.ts";
import type { Policy, PolicyStyle } from "./schema.ts";
import { recreates, styleFor, styleInUse, styleOfMechanism } from "./style.ts";

export interface Terms {
  style: PolicyStyle;
  routed: Routed;
  plan: Plan;
  policy: PolicyRecord;
  /** What `policy.problem` sums up, as far as it is about Services and routes. */
  faults: Fault[];
}

/**
 * `running` is the release that has the workload now. Its style stays, and so do the routes that it has touched.
 * One that `clearsUp` after a lost release looks for routes even under `Recreate`, which steers none.
 */
export function termsOf(
  policy: Policy,
  workload: KubeObject,
  running: Release | undefined,
  environment: Environment & { clearsUp?: boolean },
): Terms {
  const { snapshot, clearsUp } = environment;
  const { spec } = policy;
  const layout = layoutOf(workload, snapshot);
  const inUse = running
    ? styleOfMechanism(running.spec.targets[0].mechanism)
    : styleInUse(workload, snapshot);
  const shape = {
    id: workload.metadata.name,
    replicas: readField<number>(workload, layout.replicas),
    recreates: recreates(workload),
  };
  const needsNoRoute = shape.recreates && !clearsUp;
  const ifRouted = planOf(spec, {
    ...shape,
    recreates: needsNoRoute,
    style: inUse ?? styleFor(policy, workload, true).style,
    hasRoute: true,
  });
  const found =
    steersTraffic(spec) && !needsNoRoute ? findRoutes(workload, ifRouted, running, environment) : undefined;
  const routed = routedBy(running, (!running && notedRouted([workload])) || { routing: found?.routing });
  const hasRoute = routed.routing !== undefined;
  const style = inUse ?? styleFor(policy, workload, hasRoute || found?.problem !== undefined).style;
  return {
    style,
    routed,
    faults: found?.faults ?? [],
    plan: planOf(spec, { ...shape, style, hasRoute }),
    policy: {
      kind: policy.kind,
      name: policy.metadata.name,
      enforced: isSelected(workload, snapshot) || undefined,
      requiredGuards: spec.requiredGuards,
      services: found?.services,
      problem: otherStyle(policy, workload, style) ?? found?.problem,
    },
  };
}

function otherStyle(policy: Policy, workload: KubeObject, style: PolicyStyle): string | undefined {
  const { spec } = policy;
  if (!spec.style || spec.style === style) return undefined;
  return `${nameOf(policy)} now asks for style ${spec.style}, and ${nameOf(workload)} is still set up for ${style}: run sluice undo, and then apply the update again`;
}
