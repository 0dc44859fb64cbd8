// Which pods, and which of their ports, a Service leads to.

import type { ContainerPort, ServicePort } from "kubernetes-types/core/v1.d.ts";
import { COPY_OF } from "../../core/keys.ts";
import { DEPLOYMENT, type Pod, POD, type PodTemplate, REPLICA_SET, type Service } from "../../core/kinds.ts";
import { CANARY_DEPLOYMENT } from "../../core/kruise-keys.ts";
import { controllerOf, nameOf, sameKind } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import { matchesSelector } from "../../core/snapshot.ts";
import { oncePerObject } from "../../core/values.ts";
import { LANES } from "../../workloads/drivers/copy/stage.ts";
import type { RevisionLabel } from "../../workloads/driver.ts";
import { isLive } from "../../workloads/pods/readiness.ts";
import { isBuiltIn } from "../../workloads/profiles/built-in.ts";
import type { OwnerContext } from "../ownership.ts";
import type { RoutedService } from "../routing.ts";
import { type Labels, pinOf, widenedSelector, writtenSelector } from "./pin.ts";

/** A workload of the release, as far as Services care. */
export interface ServedWorkload {
  /** The object that controls its pods. Without a name, any object of the kind counts. */
  kind: string;
  name?: string;
  /** The labels that its pods have in every revision. */
  podLabels?: Labels;
  stable?: PodTemplate;
  /** Its template now. Undefined once it is gone. */
  latest?: PodTemplate;
  updatedPods: Pod[];
}

/** How Services tell the revisions apart. */
export interface Selection {
  /** Undefined once the workload is gone. */
  label?: RevisionLabel;
  /** Labels that only the new pods have. They replace the same keys of the selector. */
  canaryLabels: Labels;
  /** Also add those of `canaryLabels` that the selector lacks. */
  appendLabels: boolean;
  /** See `pinHolder`. */
  holder: string;
  workloads: ServedWorkload[];
}

/** For questions about the Services that do not involve any pod. */
export const NO_SELECTION: Selection = { canaryLabels: {}, appendLabels: false, holder: "", workloads: [] };

export interface ServiceNames {
  /** A release with no routes names no Service, and steers by selectors alone. */
  context: OwnerContext & { stableService?: string; canaryService?: string };
  /** All the Services that routes lead to, beginning with the context's. Default: that one alone. */
  routed?: RoutedService[];
}

/** The Services that routes lead to, or have led to in this release. */
export function routedIn({
  context: { stableService, canaryService },
  routed,
}: ServiceNames): RoutedService[] {
  if (routed || stableService === undefined) return routed ?? [];
  return [{ service: stableService, canaryService: canaryService ?? stableService, routes: [] }];
}

export function stillRoutedIn(view: ServiceNames): RoutedService[] {
  return routedIn(view).filter(({ left }) => !left);
}

export interface ServicesView extends ServiceNames {
  selection: Selection;
}

export function selects(selector: Labels, pod: PodTemplate | undefined): boolean {
  return (
    pod !== undefined &&
    Object.keys(selector).length > 0 &&
    matchesSelector(pod.metadata?.labels, { matchLabels: selector })
  );
}

/** The workloads that a selector finds in either revision. */
export function selectedBy(selector: Labels, workloads: ServedWorkload[]): ServedWorkload[] {
  return workloads.filter(({ stable, latest }) => selects(selector, stable) || selects(selector, latest));
}

/** Whether the Service selects one of the workloads, as its user wrote it or as a release has widened it. */
export function leadsToAny(service: Service, workloads: ServedWorkload[]): boolean {
  const { written, widened } = selectorsOf(service);
  return (
    selectedBy(written, workloads).length > 0 ||
    (widened !== written && selectedBy(widened, workloads).length > 0)
  );
}

/** Every release of a namespace asks for those of every Service. */
export const selectorsOf = oncePerObject((service: Service): { written: Labels; widened: Labels } => {
  const written = writtenSelector(service);
  return { written, widened: widenedSelector(written, pinOf(service)) };
});

/**
 * The workloads of which the selector finds only the new revision, as when the update changed `version: v1` to `v2`
 * in both.
 */
export function selectedOnlyWhenUpdated(selector: Labels, workloads: ServedWorkload[]): ServedWorkload[] {
  return workloads.filter(
    ({ stable, latest }) => stable && !selects(selector, stable) && selects(selector, latest),
  );
}

export function sharesPort(a: Service, b: Service, workloads: ServedWorkload[]): boolean {
  const declared = workloads.flatMap(({ stable, latest }) => [...portsOf(stable), ...portsOf(latest)]);
  const ends = ({ spec }: Service): string[] =>
    (spec.ports ?? []).flatMap((port) => {
      const numbers = declared.filter((each) => leadsTo(port, each)).map((each) => each.containerPort);
      return [targetOf(port), ...numbers].map((end) => `${protocolOf(port)} ${end}`);
    });
  return ends(a).some((end) => ends(b).includes(end));
}

/**
 * A target port of the Service that the new revision has and the stable pods lack, as when 8080 became 9090.
 * Declaring ports is optional, so this counts only if the update also dropped a port. The stable pods may serve one
 * that was merely added.
 */
export function movedPort(
  { spec }: Service,
  { stable, latest }: ServedWorkload,
): string | number | undefined {
  const [before, after] = [portsOf(stable), portsOf(latest)];
  const moved = spec.ports?.find((port) => {
    const field = typeof targetOf(port) === "string" ? "name" : "containerPort";
    const isDropped = (old: ContainerPort): boolean => after.every((each) => each[field] !== old[field]);
    const isIn = (ports: ContainerPort[]): boolean => ports.some((each) => leadsTo(port, each));
    return isIn(after) && !isIn(before) && before.some(isDropped);
  });
  return moved && targetOf(moved);
}

/** Whether only the new revision can serve the Service, since the stable pods lack the name of each of its ports. */
export function isForNewPorts(service: Service, workload: ServedWorkload): boolean {
  const isIn = (port: ServicePort, template?: PodTemplate): boolean =>
    portsOf(template).some((each) => leadsTo(port, each));
  const isNew = (port: ServicePort): boolean =>
    typeof targetOf(port) === "string" && isIn(port, workload.latest) && !isIn(port, workload.stable);
  const { ports = [] } = service.spec;
  if (!workload.stable || ports.length === 0) return false;
  return ports.every(isNew) && movedPort(service, workload) === undefined;
}

/** Another workload whose pods this selector finds, and a pin would leave out. */
export function cutOffBy(
  selector: Labels,
  view: ServicesView,
  stable: Service | undefined,
): string | undefined {
  if (Object.keys(selector).length === 0) return undefined;
  const { snapshot, namespace } = view.context;
  // With lane labels, every pod that the stable Service selects gets the stable lane's label, so a pin does not leave
  // it out.
  const inLane = view.selection.label === LANES && stable ? writtenSelector(stable) : {};
  return snapshot
    .list<Pod>({ ...POD, namespace, selector: { matchLabels: selector } })
    .filter((pod) => isLive(pod) && !selects(inLane, pod) && pod.metadata.labels?.[COPY_OF] === undefined)
    .flatMap((pod) => foreignWorkloadOf(pod, selector, view) ?? [])
    .toSorted()[0];
}

/**
 * The workload that a pod belongs to, unless that is one of the release's. Caches lag and restored backups drop
 * owners, so a pod with our workload's labels counts as another's only if its owner proves it.
 */
function foreignWorkloadOf(
  pod: Pod,
  matchLabels: Labels,
  { context, selection }: ServicesView,
): string | undefined {
  const { snapshot, namespace } = context;
  const { workloads, canaryLabels } = selection;
  const parent = controllerOf(pod);
  const set =
    parent && sameKind(parent, REPLICA_SET)
      ? snapshot
          .list({ ...REPLICA_SET, namespace, selector: { matchLabels } })
          .find(({ metadata }) => metadata.uid === parent.uid)
      : undefined;
  const owner = (set && controllerOf(set)) ?? parent;
  const title = owner ? `${owner.kind} ${owner.name}` : nameOf(pod);
  // A hook's pod often has the labels of its chart, and serves nothing.
  if (owner?.kind === "Job") return undefined;
  if (workloads.some(({ kind, name }) => owner?.kind === kind && (name ?? owner.name) === owner.name))
    return undefined;
  const looksOurs = workloads.some(({ podLabels = {} }) =>
    Object.entries(podLabels).every(
      ([key, value]) => key in canaryLabels || pod.metadata.labels?.[key] === value,
    ),
  );
  if (!looksOurs) return title;
  if (!owner || !isBuiltIn(owner)) return undefined;
  if (!sameKind(owner, DEPLOYMENT)) return title;
  const deployment = attempt(() => snapshot.get({ ...DEPLOYMENT, namespace, name: owner.name }));
  if (deployment instanceof Problem) return title;
  return deployment && deployment.metadata.labels?.[CANARY_DEPLOYMENT] === undefined ? title : undefined;
}

function portsOf(template: PodTemplate | undefined): ContainerPort[] {
  const { containers = [], initContainers = [] } = template?.spec ?? {};
  return [...containers, ...initContainers].flatMap(({ ports = [] }) => ports);
}

function leadsTo(port: ServicePort, declared: ContainerPort): boolean {
  const { name, containerPort } = declared;
  return protocolOf(port) === protocolOf(declared) && [name, containerPort].includes(targetOf(port));
}

function targetOf({ port, targetPort }: ServicePort): string | number {
  return targetPort || port;
}

function protocolOf({ protocol = "TCP" }: { protocol?: string }): string {
  return protocol;
}
