// What admission refuses. Each error starts with its field.

import { isDeepStrictEqual } from "node:util";
import type { IntOrString } from "../../../core/crd.ts";
import { type Errors, unless } from "../../../core/field-errors.ts";
import { HTTP_ROUTE, INGRESS, SERVICE } from "../../../core/kinds.ts";
import { type KubeObject, sameKind } from "../../../core/objects.ts";
import { HOOK_TYPES, type Match, type Webhook, type WorkloadName } from "./parts.ts";
import type { KusionStackRollout, RolloutStrategy, StepTargets } from "./rollout.ts";
import type { RolloutRun, RunSpec, ScaleRun } from "./run.ts";
import type { BackendRouting, Traffic, TrafficTopology } from "./traffic.ts";
import { sizeErrors } from "./validation-sizes.ts";

const OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist"];

function each<T>(list: T[] | undefined, field: string, check: (item: T, field: string) => Errors): Errors {
  return (list ?? []).flatMap((item, index) => check(item, `${field}[${index}]`));
}

function some<T>(list: T[] | undefined, field: string, check: (item: T, field: string) => Errors): Errors {
  return [...unless(list?.length, `${field}: give at least one`), ...each(list, field, check)];
}

function distinct(names: (string | undefined)[], field: string): Errors {
  const seen = new Set<string | undefined>();
  const twice = names.find((name) => seen.size === seen.add(name).size);
  return unless(twice === undefined, `${field}: ${twice} is listed twice`);
}

/** The errors of an object of the group, whose shape the schema has checked. */
export function errorsOf(object: KubeObject, old?: KubeObject): Errors {
  return [...sizeErrors(object, old), ...ruleErrors(object, old)];
}

function ruleErrors(object: KubeObject, old?: KubeObject): Errors {
  switch (object.kind) {
    case "Rollout":
      return rolloutErrors(object as KusionStackRollout);
    case "RolloutStrategy":
      return strategyErrors(object);
    case "RolloutRun":
      return [
        ...runErrors((object as RolloutRun).spec),
        ...(old ? editErrors(object as RolloutRun, old as RolloutRun) : []),
      ];
    case "ScaleRun":
      return [
        ...scaleErrors(object as ScaleRun),
        ...(old ? editErrors(object as ScaleRun, old as ScaleRun) : []),
      ];
    case "TrafficTopology": {
      const { spec } = object as TrafficTopology;
      return [...matchErrors(spec.workloadRef.match, "spec.workloadRef.match"), ...networkErrors(spec)];
    }
    default:
      return routingErrors(object as BackendRouting);
  }
}

function rolloutErrors({ spec }: KusionStackRollout): Errors {
  return [
    ...unless(["Auto", "Manual"].includes(spec.triggerPolicy), "spec.triggerPolicy: give Auto or Manual"),
    ...unless(spec.strategyRef, "spec.strategyRef: name a RolloutStrategy"),
    ...unless(spec.historyLimit >= 0, "spec.historyLimit: give 0 or more"),
    ...typeErrors(spec.workloadRef, "spec.workloadRef"),
    ...matchErrors(spec.workloadRef?.match, "spec.workloadRef.match"),
  ];
}

function typeErrors(type: RunSpec["targetType"], field: string): Errors {
  return unless(type?.apiVersion && type.kind, `${field}: give the workloads' apiVersion and kind`);
}

function matchErrors(match: Match | undefined, field: string): Errors {
  return [
    ...(match ? unless(match.selector ?? match.names?.length, `${field}: give a selector or names`) : []),
    ...each(
      match?.selector?.matchExpressions,
      `${field}.selector.matchExpressions`,
      ({ operator, values = [] }, at) => [
        ...unless(OPERATORS.includes(operator), `${at}.operator: give one of ${OPERATORS.join(", ")}`),
        ...unless(
          operator.endsWith("In") === values.length > 0,
          `${at}.values: In and NotIn need values, and the others take none`,
        ),
      ],
    ),
  ];
}

function amountErrors(amount: IntOrString | undefined, field: string, least = 0): Errors {
  if (amount === undefined) return [];
  const value = typeof amount === "number" ? amount : Number(/^(\d+)%$/.exec(amount)?.[1]);
  return unless(value >= least, `${field}: give a count or a percentage, of ${least} or more`);
}

function targetErrors(targets: StepTargets, field: string): Errors {
  return [
    ...amountErrors(targets.replicas, `${field}.replicas`),
    ...amountErrors(targets.replicaSlidingWindow, `${field}.replicaSlidingWindow`, 1),
    ...matchErrors(targets.matchTargets, `${field}.matchTargets`),
  ];
}

function trafficErrors(traffic: Traffic, step: string): Errors {
  const field = `${step}.traffic.http`;
  const { weight, matches, filters = [], stableTraffic } = traffic?.http ?? {};
  return [
    ...unless(weight === undefined || !matches?.length, `${field}: give weight or matches, not both`),
    ...unless(
      !stableTraffic,
      `${field}.stableTraffic: is not supported; what does not match goes to the stable pods`,
    ),
    ...unless(
      filters.length < 2 &&
        filters.every(
          ({ type, requestHeaderModifier }) => type === "RequestHeaderModifier" && requestHeaderModifier,
        ),
      `${field}.filters: only one filter, of type RequestHeaderModifier, is supported`,
    ),
  ];
}

function tolerationErrors(
  batch: Pick<NonNullable<RunSpec["batch"]>, "toleration"> | undefined,
  field: string,
): Errors {
  return Object.entries(batch?.toleration ?? {}).flatMap(([name, value]) =>
    amountErrors(value, `${field}.toleration.${name}`),
  );
}

function webhookErrors(webhooks: Webhook[] = [], field: string): Errors {
  const known = new Set<string>(HOOK_TYPES);
  return [
    ...distinct(
      webhooks.map(({ name }) => name),
      field,
    ),
    ...each(webhooks, field, ({ name, hookTypes, clientConfig, failurePolicy, provider }, at) => [
      ...unless(name, `${at}.name: give a name`),
      ...some(hookTypes, `${at}.hookTypes`, (type, where) =>
        unless(known.has(type), `${where}: give one of ${HOOK_TYPES.join(", ")}`),
      ),
      ...unless(
        isPlainUrl(clientConfig?.url),
        `${at}.clientConfig.url: give an HTTP or HTTPS URL with no user, query or fragment`,
      ),
      ...unless(
        !failurePolicy || ["Fail", "Ignore"].includes(failurePolicy),
        `${at}.failurePolicy: give Fail or Ignore`,
      ),
      ...unless(!provider, `${at}.provider: there are no providers; leave it out`),
    ]),
  ];
}

function isPlainUrl(text = ""): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password, search, hash } = new URL(text);
  return /^https?:$/.test(protocol) && !(username || password || search || hash);
}

function strategyErrors({ canary, canaryV2, batch, batchV2, webhooks }: RolloutStrategy): Errors {
  const simple = (step: StepTargets & { traffic?: Traffic }, field: string): Errors => [
    ...targetErrors(step, field),
    ...trafficErrors(step.traffic, field),
  ];
  const listed = (step: { targets: StepTargets[]; traffic?: Traffic }, field: string): Errors => [
    ...some(step.targets, `${field}.targets`, targetErrors),
    ...trafficErrors(step.traffic, field),
  ];
  return [
    ...unless(!(canary && canaryV2), "canaryV2: give canary or canaryV2, not both"),
    ...unless(!(batch && batchV2), "batchV2: give batch or batchV2, not both"),
    ...(canary ? simple(canary, "canary") : []),
    ...(canaryV2 ? listed(canaryV2, "canaryV2") : []),
    ...(batchV2
      ? some(batchV2.batches, "batchV2.batches", listed)
      : some(batch?.batches, "batch.batches", simple)),
    ...tolerationErrors(batch, "batch"),
    ...webhookErrors(webhooks, "webhooks"),
  ];
}

function stepErrors(
  step: { targets: (StepTargets & WorkloadName)[]; traffic?: Traffic },
  field: string,
): Errors {
  const names = step.targets.map(({ cluster, name }) => (cluster ? `${cluster}/${name}` : name));
  return [
    ...some(step.targets, `${field}.targets`, targetErrors),
    ...distinct(names, `${field}.targets`),
    ...trafficErrors(step.traffic, field),
  ];
}

export function runErrors({ targetType, canary, batch, webhooks }: RunSpec): Errors {
  return [
    ...typeErrors(targetType, "spec.targetType"),
    ...(canary ? stepErrors(canary, "spec.canary") : []),
    ...each(canary?.targets, "spec.canary.targets", ({ name }, at) =>
      unless(!name.endsWith("-canary"), `${at}.name: a workload named like a canary copy cannot have one`),
    ),
    ...some(batch?.batches, "spec.batch.batches", stepErrors),
    ...tolerationErrors(batch, "spec.batch"),
    ...webhookErrors(webhooks, "spec.webhooks"),
  ];
}

function scaleErrors({ spec }: ScaleRun): Errors {
  return [
    ...runErrors(spec),
    ...unless(!spec.rollback, "spec.rollback: is not supported; make another ScaleRun to go back"),
  ];
}

/** Steps that have begun cannot be edited, except for the replicas of the batch in progress. */
function editErrors({ spec }: RolloutRun, old: RolloutRun & Pick<ScaleRun, "status">): Errors {
  const same = (field: string, part: (of: RunSpec) => unknown, why = "cannot be changed"): Errors =>
    unless(isDeepStrictEqual(part(spec), part(old.spec)), `spec.${field}: ${why}`);
  const hasBegun = (state = ""): boolean => state !== "" && state !== "Pending";
  const { currentBatchIndex: index = 0, currentBatchState: state = "" } =
    old.status?.batchStatus ?? old.status?.batches ?? {};
  const current = (of: RunSpec) => of.batch?.batches?.[index];
  const unsized = (of: RunSpec): unknown => ({
    ...current(of),
    targets: current(of)?.targets.map((target) => ({ ...target, replicas: 0 })),
  });
  const field = `batch.batches[${index}]`;
  return [
    ...(["targetType", "webhooks", "trafficTopologyRefs"] as const).flatMap((name) =>
      same(name, (of) => of[name]),
    ),
    ...same("canary", ({ canary }) => canary !== undefined, "cannot be added or removed"),
    ...same("canary.podTemplateMetadataPatch", ({ canary }) => canary?.podTemplateMetadataPatch),
    ...(hasBegun(old.status?.canaryStatus?.state)
      ? same("canary", ({ canary }) => canary, "the canary has begun")
      : []),
    ...same(
      "batch.batches",
      ({ batch }) => batch?.batches?.slice(0, index),
      "finished batches cannot be changed",
    ),
    ...(state ? same(`${field}.breakpoint`, (of) => current(of) && current(of)?.breakpoint === true) : []),
    ...(hasBegun(state) ? same(field, unsized, "only replicas can change once a batch has begun") : []),
  ];
}

function networkErrors({ trafficType, backend, routes = [] }: BackendRouting["spec"]): Errors {
  const kindOf = ({ apiVersion = "", kind }: typeof backend) => ({ apiVersion, kind });
  return [
    ...unless(
      ["InCluster", "MultiCluster"].includes(trafficType),
      "spec.trafficType: give InCluster or MultiCluster",
    ),
    ...unless(sameKind(kindOf(backend), SERVICE), "spec.backend.kind: only Service is supported"),
    ...unless(backend.name, "spec.backend.name: name a Service"),
    ...each(routes, "spec.routes", (route, at) => [
      ...unless(
        [HTTP_ROUTE, INGRESS].some((kind) => sameKind(kindOf(route), kind)),
        `${at}: give the apiVersion and kind of HTTPRoute or Ingress`,
      ),
      ...unless(route.name, `${at}.name: name the route`),
    ]),
    ...distinct(
      routes.map(({ kind, name }) => `${kind} ${name}`),
      "spec.routes",
    ),
  ];
}

function routingErrors({ spec }: BackendRouting): Errors {
  return [
    ...networkErrors(spec),
    ...unless(
      !spec.forkedBackends && !spec.forwarding,
      "spec: forkedBackends and forwarding are not supported; only the canary stage of a RolloutRun steers traffic",
    ),
  ];
}
