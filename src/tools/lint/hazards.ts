// What a valid Rollout would run into, given the objects beside it.

import { planOf, routedOf } from "../../apis/kruise/rollout/plan.ts";
import type { Rollout } from "../../apis/kruise/schema/rollout.ts";
import { strategyOf, styleOf } from "../../apis/kruise/schema/style.ts";
import { type Ingress, INGRESS, type PodTemplate, type Service, SERVICE } from "../../core/kinds.ts";
import { type KubeObject, nameOf, type ObjectRef, refOf, sameKind } from "../../core/objects.ts";
import { attempt } from "../../core/problem.ts";
import type { RouteRef } from "../../core/split.ts";
import type { Plan } from "../../engine/plan.ts";
import { outranking } from "../../release/enforcement.ts";
import type { Tools } from "../../release/environment.ts";
import { classTypeOf, UnknownController } from "../../traffic/ingress/class-type.ts";
import { kindOf } from "../../traffic/routers.ts";
import type { Routing } from "../../traffic/routing.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import type { Target } from "../../workloads/target.ts";
import type { Path } from "../manifests/manifest.ts";
import type { LintedCluster } from "./cluster.ts";
import type { Remark } from "./finding.ts";
import { firstStepTakesAll, overloads } from "./load.ts";
import { obstacleTo, selects } from "./network.ts";
import { otherServiceHazards, otherWorkloadsBehind } from "./other-services.ts";
import { unlistedRoutes } from "./unlisted.ts";

/** A finding about the object that is being checked, unless `about` names another object. */
export type Hazard = Remark & { about?: ObjectRef };

interface HazardContext {
  rollout: Rollout;
  workload?: KubeObject;
  plan: Plan;
  /** The path of the strategy in the Rollout. */
  at: Path;
  cluster: LintedCluster;
}

export function* hazardsOf(rollout: Rollout, cluster: LintedCluster, tools: Tools): Generator<Hazard> {
  const ref = { ...rollout.spec.workloadRef, namespace: rollout.metadata.namespace };
  const workload = cluster.objects.get(ref);
  const steered = routedOf(rollout);
  const plan = planOf(rollout, { id: ref.name } as Target, steered);
  const at = ["spec", "strategy", rollout.spec.strategy.blueGreen ? "blueGreen" : "canary"];
  const context = { rollout, workload, plan, at, cluster };
  yield* absence(cluster, ref, ["spec", "workloadRef"]);
  const outranked = workload && outranking(workload, cluster.objects);
  if (outranked) {
    const message = `${outranked.message}; remove this Rollout`;
    return yield { severity: "error", rule: "two-owners", path: ["spec", "workloadRef"], message };
  }
  if (workload) yield* [...workloadHazards(workload, cluster), ...loadHazards(context, workload)];
  if (workload) yield* otherServiceHazards(workload, plan, steered.routing, cluster);
  if (!steered.routing) return;
  yield* serviceHazards(context, steered.routing);
  for (const route of steered.routing.routes)
    yield* routeHazards(context, { ...steered.routing, routes: [route] }, route, tools);
  yield* unlistedHazards(context, steered.routing);
}

export function* absence({ manifestOf }: LintedCluster, ref: ObjectRef, path: Path): Generator<Hazard> {
  if (manifestOf(ref)) return;
  const message = `${ref.kind} ${ref.name} is not in these files, so it was not checked; add its file, or correct the name`;
  yield { severity: "warning", rule: "not-found", path, message };
}

export function* probeHazards(workload: KubeObject, { objects }: LintedCluster): Generator<Hazard> {
  const { template, podOwner } = layoutOf(workload, objects);
  const { containers = [] } = readField<PodTemplate>(workload, template)?.spec ?? {};
  if (podOwner || containers.some(({ readinessProbe }) => readinessProbe)) return;
  yield {
    severity: "warning",
    rule: "no-readiness-probe",
    about: refOf(workload),
    path: [...template.split("."), "spec", "containers"],
    message:
      "no container has a readinessProbe, so a new pod passes its step and gets requests before it can serve; add one",
  };
}

export function* workloadHazards(workload: KubeObject, cluster: LintedCluster): Generator<Hazard> {
  const about = refOf(workload);
  yield* probeHazards(workload, cluster);
  if (readField(workload, "spec.paused") === true) {
    const message = "each apply would pause the workload again while Sluice finishes a release; remove it";
    yield { severity: "warning", rule: "paused-workload", about, path: ["spec", "paused"], message };
  }
}

function* loadHazards(
  { rollout, plan, at, cluster }: HazardContext,
  workload: KubeObject,
): Generator<Hazard> {
  // A manifest with no replica count is probably autoscaled, so its load cannot be worked out.
  const replicas = readField<number>(workload, layoutOf(workload, cluster.objects).replicas);
  if (!replicas) return;
  const fleet = {
    replicas,
    replaces: styleOf(rollout) === "partition",
    isDeployment: workload.kind === "Deployment",
  };
  if (firstStepTakesAll(plan, fleet)) {
    const message = `replaces all of the ${replicas} pods at once, so the later steps protect nothing; add replicas, or use canary style`;
    yield {
      severity: "warning",
      rule: "first-step-takes-all",
      path: [...at, "steps", 0, "replicas"],
      message,
    };
  }
  for (const { index, message } of overloads(plan, fleet, "replicas"))
    yield { severity: "warning", rule: "overloaded-pods", path: [...at, "steps", index, "traffic"], message };
}

function* serviceHazards(
  { rollout, workload, plan, at, cluster }: HazardContext,
  routing: Routing,
): Generator<Hazard> {
  const { namespace = "" } = rollout.metadata;
  const about = { ...SERVICE, namespace, name: routing.service };
  const path = [...at, "trafficRoutings", 0, "service"];
  const service = cluster.objects.get<Service>(about);
  if (!service) return yield* absence(cluster, about, path);
  const obstacle = obstacleTo({ ...routing, routes: [] }, [], { snapshot: cluster.objects, namespace });
  if (obstacle) return yield { severity: "error", rule: "service", path, message: obstacle };
  if (!workload || routing.canaryService === routing.service) return;
  if (!selects(service, workload, layoutOf(workload, cluster.objects))) {
    const message = `does not select the pods of ${nameOf(workload)}; use labels from its pod template`;
    yield { severity: "error", rule: "service-misses-pods", about, path: ["spec", "selector"], message };
  }
  if (plan.steps.some(({ split }) => split)) yield* sharedServiceHazards(service, workload, cluster);
}

export function* sharedServiceHazards(
  service: Service,
  workload: KubeObject,
  cluster: LintedCluster,
): Generator<Hazard> {
  const about = refOf(service);
  for (const other of otherWorkloadsBehind(service, workload, cluster)) {
    const message = `also selects the pods of ${nameOf(other)}, which a pin would cut off, so no release can start; narrow the selector`;
    yield { severity: "error", rule: "shared-service", about, path: ["spec", "selector"], message };
  }
}

function* routeHazards(
  { rollout, plan, at, cluster }: HazardContext,
  routing: Routing,
  route: RouteRef,
  tools: Tools,
): Generator<Hazard> {
  const { namespace = "" } = rollout.metadata;
  const ref = { ...kindOf(route), namespace, name: route.name };
  const path = [...at, "trafficRoutings", 0, ...fieldOf(rollout, route)];
  const object = cluster.objects.get(ref);
  if (!object) return yield* absence(cluster, ref, path);
  const obstacle = routeObstacle(object, routing, { namespace, plan, cluster, tools });
  if (obstacle) yield { ...obstacle, path };
}

/** Why the one route of `routing` cannot take the plan's splits. */
function routeObstacle(
  route: KubeObject,
  routing: Routing,
  {
    namespace,
    plan,
    cluster,
    tools,
  }: { namespace: string; plan: Plan; cluster: LintedCluster; tools: Tools },
): Omit<Remark, "path"> | undefined {
  const scripts = { namespace: tools.settings.namespace, run: tools.runScript };
  const splits = plan.steps.flatMap(({ split }) => split ?? []);
  const message = obstacleTo(routing, splits, { snapshot: cluster.objects, namespace, scripts });
  if (!message) return undefined;
  // A script or an IngressClass that is not in these files may well be in the cluster.
  const classType = sameKind(route, INGRESS) && attempt(() => classTypeOf(route as Ingress, cluster.objects));
  if (classType instanceof UnknownController && classType.message === message)
    return { severity: "warning", rule: "ingress-class", message };
  return { severity: message.includes("of ConfigMap") ? "warning" : "error", rule: "route", message };
}

function* unlistedHazards({ rollout, cluster }: HazardContext, routing: Routing): Generator<Hazard> {
  if (routing.canaryService === routing.service) return;
  for (const route of unlistedRoutes(routing, cluster.objects, rollout.metadata.namespace ?? "")) {
    const message = `leads to Service ${routing.service}, and ${nameOf(rollout)} does not list it, so its requests may all stay on the stable pods until a release ends; add it to customNetworkRefs`;
    yield { severity: "warning", rule: "unlisted-route", about: refOf(route), path: ["spec"], message };
  }
}

function fieldOf(rollout: Rollout, route: RouteRef): Path {
  if (route.type === "ingress") return ["ingress"];
  if (route.builtIn) return ["gateway"];
  const refs = strategyOf(rollout).trafficRoutings?.[0]?.customNetworkRefs ?? [];
  return ["customNetworkRefs", refs.findIndex((ref) => sameKind(ref, route) && ref.name === route.name)];
}
