// A small model of the controllers of workloads that own their pods. It shares no code with the drivers.
import { createHash } from "node:crypto";
import { type Pod, POD, type PodTemplate, type WithSpec } from "../../core/kinds.ts";
import { controllerReference, isDeleting, type KubeObject } from "../../core/objects.ts";
import { millisecondsOf } from "../../core/time.ts";
import { countOf } from "./deployments.ts";

interface Rolling {
  partition?: number;
  paused?: boolean;
  maxUnavailable?: number | string;
  podUpdatePolicy?: string;
  rollingUpdateType?: string;
}

export type Workload = WithSpec<
  {
    replicas?: number;
    minReadySeconds?: number;
    template: PodTemplate;
    updateStrategy?: {
      type?: string;
      rollingUpdate?: Rolling;
      partition?: number | string;
      paused?: boolean;
      maxSurge?: number | string;
      maxUnavailable?: number | string;
    };
    scaleStrategy?: { podsToDelete?: string[] };
  },
  { currentRevision?: string }
>;

export const CONTROLLER_REVISION = { apiVersion: "apps/v1", kind: "ControllerRevision" };

export type Revision = KubeObject & { data: { spec: { template: PodTemplate & { $patch?: string } } } };

export function templateIn({ data }: Revision): PodTemplate {
  const { $patch: _directive, ...template } = data.spec.template;
  return template;
}

interface Moves {
  create?: KubeObject[];
  remove?: Pod[];
  /** Pods that are to get the latest revision. */
  update?: Pod[];
}

/** One round of a workload's controller. */
export interface Round {
  create: KubeObject[];
  remove: Pod[];
  /** What some of the pods to remove would become, for a caller that can change them in place. */
  inPlace: KubeObject[];
  status: object;
}

interface View extends Record<"pods" | "live" | "updated" | "old" | "available", Pod[]> {
  workload: Workload;
  nodes: string[];
  replicas: number;
  latest: string;
  current: string;
  newPod: (revision: string, name?: string, more?: object) => KubeObject;
}

const isReady = (pod: Pod): boolean =>
  !isDeleting(pod) &&
  (pod.status?.conditions ?? []).some(({ type, status }) => type === "Ready" && status === "True");
const revisionOf = (pod: Pod): string | undefined => pod.metadata.labels?.["controller-revision-hash"];
const unreadyFirst = (pods: Pod[]): Pod[] => pods.toSorted((a, b) => Number(isReady(a)) - Number(isReady(b)));

const digestOf = (template: PodTemplate): string =>
  createHash("sha256").update(JSON.stringify(template)).digest("hex").slice(0, 8);

export class WorkloadModel {
  /** By revision. */
  readonly #templates = new Map<string, PodTemplate>();
  readonly #nodes: string[];
  readonly #hashOf: typeof digestOf;
  #made: number;

  /** `nodes` is read anew in each round. Pods are numbered from `firstPod`. */
  constructor(nodes: string[], hashOf = digestOf, firstPod = 1) {
    this.#made = firstPod - 1;
    this.#nodes = nodes;
    this.#hashOf = hashOf;
  }

  /** `pods` are the workload's own, terminating ones included. Without its `revisions`, it goes by those it made. */
  reconcile(workload: Workload, pods: Pod[], now: number, revisions?: Revision[]): Round {
    const { kind, metadata, spec } = workload;
    if (revisions) this.#recall(workload, revisions);
    const hash = this.#hashOf(spec.template);
    const latest = kind === "DaemonSet" ? hash : `${metadata.name}-${hash}`;
    const history = this.#templates.has(latest)
      ? []
      : [controllerRevision(workload, hash, this.#templates.size)];
    this.#templates.set(latest, spec.template);

    const live = pods.filter((pod) => !isDeleting(pod));
    const updated = live.filter((pod) => revisionOf(pod) === latest);
    const old = live.filter((pod) => revisionOf(pod) !== latest);
    const replicas = kind === "DaemonSet" ? this.#nodes.length : (spec.replicas ?? 1);
    const done = old.length === 0 && live.length === replicas && (kind === "CloneSet" || live.every(isReady));
    const { currentRevision = latest } = workload.status ?? {};
    const current = done || !this.#templates.has(currentRevision) ? latest : currentRevision;
    const available = live.filter((pod) => {
      const since = pod.status?.conditions?.find(({ type }) => type === "Ready")?.lastTransitionTime;
      return (
        isReady(pod) &&
        (!spec.minReadySeconds || millisecondsOf(since ?? "") + 1000 * spec.minReadySeconds <= now)
      );
    });

    const newPod: View["newPod"] = (revision, name = `${metadata.name}-x${++this.#made}`, more = {}) => {
      const template = this.#templates.get(revision) ?? {};
      const labels: Record<string, string> = {
        ...template.metadata?.labels,
        "controller-revision-hash": revision,
      };
      if (kind === "CloneSet") labels["pod-template-hash"] = revision.slice(revision.lastIndexOf("-") + 1);
      const ownerReferences = [controllerReference(workload)];
      return {
        ...POD,
        metadata: { ...template.metadata, namespace: metadata.namespace, name, labels, ownerReferences },
        spec: { ...template.spec, ...more },
      };
    };
    const view = {
      workload,
      nodes: this.#nodes,
      pods,
      live,
      updated,
      old,
      available,
      replicas,
      latest,
      current,
      newPod,
    };
    const moves = { CloneSet: byCount, DaemonSet: byNode }[kind] ?? byOrdinal;
    const { create = [], remove = [], update = [] } = moves(view);
    const status = { observedGeneration: metadata.generation, ...statusOf(view) };
    const inPlace = updatesInPlace(workload) ? update.map((pod) => newPod(latest, pod.metadata.name)) : [];
    return { create: [...history, ...create], remove: [...remove, ...update], inPlace, status };
  }

  #recall({ kind, metadata }: Workload, revisions: Revision[]): void {
    const start = kind === "DaemonSet" ? metadata.name.length + 1 : 0;
    this.#templates.clear();
    for (const each of revisions) this.#templates.set(each.metadata.name.slice(start), templateIn(each));
  }
}

function updatesInPlace({ spec: { updateStrategy: { type, rollingUpdate } = {} } }: Workload): boolean {
  const policy = rollingUpdate?.podUpdatePolicy ?? rollingUpdate?.rollingUpdateType ?? type;
  return policy?.startsWith("InPlace") === true;
}

function controllerRevision(
  workload: Workload,
  hash: string,
  revision: number,
): KubeObject & { revision: number; data: object } {
  const { metadata, spec } = workload;
  return {
    ...CONTROLLER_REVISION,
    metadata: {
      namespace: metadata.namespace,
      name: `${metadata.name}-${hash}`,
      labels: spec.template.metadata?.labels,
      ownerReferences: [controllerReference(workload)],
    },
    revision,
    data: { spec: { template: { ...spec.template, $patch: "replace" } } },
  };
}

function statusOf({ workload, live, updated, available, replicas, latest, current }: View): object {
  const ready = live.filter(isReady).length;
  if (workload.kind === "DaemonSet") {
    return {
      daemonSetHash: latest,
      desiredNumberScheduled: replicas,
      currentNumberScheduled: live.length,
      updatedNumberScheduled: updated.length,
      numberReady: ready,
      numberAvailable: available.length,
    };
  }
  return {
    updateRevision: latest,
    currentRevision: current,
    replicas: live.length,
    readyReplicas: ready,
    availableReplicas: available.length,
    updatedReplicas: updated.length,
    updatedReadyReplicas: updated.filter(isReady).length,
  };
}

/** The first of `pods` that may go while `spare` more pods may be down. One that is down already costs nothing. */
function within(spare: number, pods: Pod[], up: Pod[]): Pod[] {
  const isUp = new Set(up);
  const blocked = pods.filter((pod) => isUp.has(pod))[Math.max(0, spare)];
  return blocked ? pods.slice(0, pods.indexOf(blocked)) : pods;
}

/** Like an Advanced StatefulSet: all ordinals are filled at once, and updated from the highest down. */
function byOrdinal({ workload, pods, live, old, available, replicas, latest, current, newPod }: View): Moves {
  const { partition = 0, paused, maxUnavailable = 1 } = workload.spec.updateStrategy?.rollingUpdate ?? {};
  const names = Array.from({ length: replicas }, (_, ordinal) => `${workload.metadata.name}-${ordinal}`);
  const [wanted, taken] = [new Set(names), new Set(pods.map(({ metadata }) => metadata.name))];
  const create = names.flatMap((name, ordinal) =>
    taken.has(name) ? [] : newPod(ordinal < partition ? current : latest, name),
  );
  const remove = live.filter((pod) => !wanted.has(pod.metadata.name));
  if (paused || remove.length > 0) return { create, remove };
  const oldByName = new Map(old.map((pod) => [pod.metadata.name, pod]));
  const outdated = names.slice(partition).flatMap((name) => oldByName.get(name) ?? []);
  const spare = available.length - replicas + Math.max(1, countOf(maxUnavailable, replicas, Math.floor));
  return { create, update: within(spare, outdated.toReversed(), available) };
}

/** Like a DaemonSet: a node without a pod gets the latest revision, whatever the partition. */
function byNode({ workload, nodes, pods, live, old, available, replicas, latest, newPod }: View): Moves {
  const { type, rollingUpdate: { partition = 0, paused = false, maxUnavailable = 1 } = {} } =
    workload.spec.updateStrategy ?? {};
  const nodeOf = (pod: Pod): string => pod.spec?.nodeName ?? "";
  const [wanted, taken] = [new Set(nodes), new Set(pods.map(nodeOf))];
  const create = nodes
    .filter((nodeName) => !taken.has(nodeName))
    .map((nodeName) => newPod(latest, undefined, { nodeName }));
  const firstOn = new Map(live.toReversed().map((pod) => [nodeOf(pod), pod]));
  const remove = live.filter((pod) => !wanted.has(nodeOf(pod)) || firstOn.get(nodeOf(pod)) !== pod);
  if (type === "OnDelete" || paused || remove.length > 0) return { create, remove };
  const outdated = unreadyFirst(old).slice(0, Math.max(0, old.length - partition));
  const spare = available.length - replicas + countOf(maxUnavailable, replicas);
  return { create, update: within(spare, outdated, available) };
}

interface Needs extends Record<"down" | "outdated" | "mayBeDown" | "wanted" | "wantedOld", number> {
  named: Pod[];
}

/** What a CloneSet's strategy comes to. It surges for outdated pods, and for those that are named for deletion. */
function cloneSetNeeds({ workload, live, updated, old, available, replicas }: View): Needs {
  const { updateStrategy = {}, scaleStrategy = {} } = workload.spec;
  const { partition = 0, paused, maxSurge = 0, maxUnavailable = "20%" } = updateStrategy;
  const letsOneGo = typeof partition === "string" && partition !== "100%" && replicas > 1;
  const kept = Math.min(countOf(partition, replicas), replicas - Number(letsOneGo));
  const surge = paused ? 0 : countOf(maxSurge, replicas);
  const limit = countOf(maxUnavailable, replicas, surge ? Math.floor : Math.ceil);
  const named = live.filter(
    ({ metadata: { name, labels = {} } }) =>
      scaleStrategy.podsToDelete?.includes(name) || "apps.kruise.io/specified-delete" in labels,
  );
  // Kruise does not ask whether a named pod is available.
  const down = live.length - new Set([...available, ...named]).size;
  const outdated = paused ? 0 : Math.max(0, Math.min(old.length - kept, replicas - kept - updated.length));
  const standIns = Math.max(0, Math.min(named.length, named.length + down - limit));
  const oldStandIns =
    standIns < outdated ? 0 : standIns - named.filter((pod) => updated.includes(pod)).length;
  return {
    named,
    down,
    outdated,
    mayBeDown: limit + live.length - replicas,
    wanted: replicas + Math.min(surge, Math.max(standIns, outdated)),
    wantedOld: kept + Math.min(surge, Math.max(0, oldStandIns)),
  };
}

/** Like a CloneSet: it scales first, and updates only in a round with nothing to scale. */
function byCount(view: View): Moves {
  const { live, updated, old, available, latest, current, newPod } = view;
  const { named, down, outdated, mayBeDown, wanted, wantedOld } = cloneSetNeeds(view);
  if (live.length < wanted) {
    const create = Array.from({ length: wanted - live.length }, (_, index) =>
      newPod(old.length + index < wantedOld ? current : latest),
    );
    return { create };
  }
  const surplus = live.length - wanted;
  const oldSurplus = Math.min(surplus, Math.max(0, old.length - wantedOld));
  const extra = [
    ...unreadyFirst(old).slice(0, oldSurplus),
    ...unreadyFirst(updated).slice(0, surplus - oldSurplus),
  ];
  const leaving = unreadyFirst(named.length > 0 ? named : extra);
  const remove = within(mayBeDown - down, leaving, live.filter(isReady));
  if (remove.length > 0) return { remove };

  const starting = updated.filter((pod) => !available.includes(pod)).length;
  const due = unreadyFirst(old).slice(0, Math.max(0, Math.min(outdated, mayBeDown - starting)));
  return { update: within(mayBeDown - (live.length - available.length), due, available) };
}
