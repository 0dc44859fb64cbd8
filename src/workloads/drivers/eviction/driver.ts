import type { Pod, PodTemplate } from "../../../core/kinds.ts";
import { DAEMONSET_ORIGINAL_STRATEGY } from "../../../core/kruise-keys.ts";
import { type KubeObject, mark } from "../../../core/objects.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { Driver, HoldingGoal } from "../../driver.ts";
import { keptPods, lackingOnNodes, releasable } from "../../owned-pods/choosing.ts";
import { abortByTemplate, type Adjustment, observeOwnedPods } from "../../owned-pods/driver.ts";
import { evictWithinLimit } from "../../owned-pods/evictions.ts";
import { historyOf, type PastRevision, revisionsOf } from "../../owned-pods/history.ts";
import {
  isCaughtUp,
  isServing,
  podsByRevision,
  type WorkloadPods,
  workloadPodsOf,
} from "../../owned-pods/pods.ts";
import type { WorkloadView } from "../../owned-pods/view.ts";
import { newestFirst } from "../../pods/order.ts";
import { isLive } from "../../pods/readiness.ts";
import { DAEMON_SET } from "../../profiles/built-in.ts";
import { readField } from "../../profiles/profile.ts";
import { sameTemplate, templateHash } from "../../template.ts";
import { DAEMONSET_CONTROL, DAEMONSET_REVISION, restoreRolling, stopRolling } from "./hold.ts";

const DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";

/**
 * A DaemonSet has no partition. It is held on `OnDelete`, and a pod is released by evicting it.
 * Its status names no revision, so the latest goes by our hash of the template, as a Deployment's does.
 */
export const evictionDriver: Driver = {
  revisions(workload, snapshot, stable) {
    const { owned, history, hashOf } = survey(workload, snapshot);
    const revisions = revisionsOf(owned, history, stable && hashOf(stable));
    return revisions && { ...revisions, latest: templateHash(templateOf(workload)) };
  },

  isAt: (workload, revision) => templateHash(templateOf(workload)) === revision,

  observe(workload, context) {
    const { owned, hashOf } = survey(workload, context.snapshot);
    const { revision, stableRevision, rollback } = context.target;
    const groups = podsByRevision(owned, {
      revision: hashOf(revision),
      stableRevision: hashOf(stableRevision),
      rollback,
    });
    const untouched =
      workload.metadata.annotations?.[DAEMONSET_CONTROL]?.includes(`"${groups.label.updated}"`) !== true;
    const saved = workload.metadata.annotations?.[DAEMONSET_ORIGINAL_STRATEGY] !== undefined;
    const observed = observeOwnedPods(owned, groups, context, {
      untouched,
      adjust,
      saved,
      restore: restoreRolling,
      park,
    });
    // The batch would pass for one of the newer template, whose pods then would not be taken back.
    return evictionDriver.isAt(workload, revision) ? observed : { ...observed, dropOldMarks: forgetBatch };
  },
};

function park(draft: KubeObject): void {
  stopRolling(draft);
  forgetBatch(draft);
}

function forgetBatch(draft: KubeObject): void {
  mark(draft, "annotations", { [DAEMONSET_REVISION]: undefined, [DAEMONSET_CONTROL]: undefined });
}

function templateOf(workload: KubeObject): PodTemplate {
  return readField<PodTemplate>(workload, DAEMON_SET.template) ?? {};
}

interface Survey {
  owned: WorkloadPods;
  history: PastRevision[];
  /** The hash that pods have for a revision of either name. */
  hashOf: (revision: string) => string;
}

function survey(workload: KubeObject, snapshot: Snapshot): Survey {
  const owned = workloadPodsOf(DAEMON_SET, workload, snapshot);
  const history = historyOf(owned, snapshot);
  const latest = history.find(({ template }) => sameTemplate(template, templateOf(workload)));
  return {
    owned: { ...owned, latest: isCaughtUp(DAEMON_SET, workload) ? latest?.hash : undefined },
    history,
    hashOf: (revision) =>
      history.find(({ template }) => templateHash(template) === revision)?.hash ?? revision,
  };
}

function adjust(view: WorkloadView, goal: HoldingGoal): Adjustment {
  if (goal.action === "revert" && view.template === "released") return abortByTemplate(view, stopRolling);
  const { owned, label, replicas } = view;
  const wanted = goal.action === "release" ? releasable(view, goal) : 0;
  const kept = keptPods(view, goal.keep, newestFirst);
  const outdated = [...view.strays, ...(goal.action === "release" ? view.stable : view.updated)].filter(
    isLive,
  );
  const leaving = outdated
    .filter((pod) => !kept.includes(pod))
    .toSorted(evictionOrder(view))
    .slice(0, goal.action === "release" ? lackingOnNodes(view, wanted) : undefined);
  return {
    steer(draft) {
      stopRolling(draft);
      mark(draft, "annotations", {
        [DAEMONSET_REVISION]: JSON.stringify({
          "canary-revision": label.updated,
          "stable-revision": label.stable,
        }),
        [DAEMONSET_CONTROL]: JSON.stringify({
          partition: String(replicas - wanted),
          "batch-revision": label.updated,
        }),
      });
    },
    writes: evictWithinLimit(owned, leaving),
    pending: leaving.length > 0 ? `evicting pods, ${leaving.length} to go` : undefined,
  };
}

/** Pending, then not ready, then strays, then the lower deletion cost, then the newer. */
function evictionOrder({ owned, strays }: WorkloadView): (a: Pod, b: Pod) => number {
  const stray = new Set(strays);
  const ranks: ((pod: Pod) => unknown)[] = [
    (pod) => pod.status?.phase !== "Pending",
    (pod) => isServing(owned, pod),
    (pod) => !stray.has(pod),
    (pod) => Number(pod.metadata.annotations?.[DELETION_COST]) || 0,
  ];
  return (a, b) => ranks.map((rank) => Number(rank(a)) - Number(rank(b))).find(Boolean) ?? newestFirst(a, b);
}
