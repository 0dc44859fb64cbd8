// How all that a label selector picks has fared, such as the workloads of one Helm chart. Pure.

import { holdsUpdates, isWorkloadOwner } from "../../apis/holders.ts";
import { listOwners, namedWorkloads, openRelease, type Owner } from "../../apis/owners.ts";
import { traitsOf } from "../../apis/registry.ts";
import { fullTitleOf } from "../../apis/subject.ts";
import { kindsInUse } from "../../apis/workload-owners.ts";
import { isDeleting, type KubeObject, type ObjectRef, refOf, sameKind } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import { type LabelSelector, matchesSelector, type Snapshot } from "../../core/snapshot.ts";
import { copyKindOf } from "../../workloads/drivers/copy/kinds.ts";
import { type Result, resultOf } from "./result.ts";

export interface Selection {
  /** By the title of each owner. */
  results: Record<string, Result>;
  /** The API server's refusals to list kinds of workloads. No release in the namespace is of such a kind. */
  unread: string[];
}

/**
 * `earlier` are the results of the last look. What was on its way then is still asked about, and for the same templates,
 * even if it has lost its labels since.
 */
export function selectedResults(
  snapshot: Snapshot,
  { namespace, selector }: { namespace: string; selector: LabelSelector },
  earlier: Selection["results"] = {},
): Selection {
  const owners = listOwners(snapshot, namespace);
  const { workloads, unread } = matchingWorkloads(snapshot, namespace, selector, owners);
  const isSelected = (owner: Owner): boolean =>
    earlier[fullTitleOf(owner.ref)] !== undefined ||
    (!isWorkloadOwner(owner.ref) && hasLabels(owner.object, selector)) ||
    (isInCharge(owner) && workloads.some((workload) => names(owner, workload)));
  const selected = owners.filter(isSelected);
  // The rest roll out by themselves, and the chart is not done until they have.
  const others = workloads
    .filter((workload) => !selected.some((owner) => names(owner, workload)))
    .map((object): Owner => ({ ref: { ...refOf(object), namespace }, object, releases: [] }));
  const results: Selection["results"] = {};
  for (const [title, last] of Object.entries(earlier))
    results[title] = last.result === "Succeeded" ? last : gone(last);
  for (const owner of [...selected, ...others]) {
    const title = fullTitleOf(owner.ref);
    const last = earlier[title];
    // A template that has succeeded may be replaced. The next one is then waited for.
    const result = attempt(() =>
      resultOf(snapshot, owner, last?.result === "Succeeded" ? undefined : last?.templates),
    );
    if (!(result instanceof Problem)) results[title] = result;
    else if (!last || owner.object) throw result;
  }
  return { results, unread };
}

/** One failure fails all, and only all together succeed. */
export function overall(results: Result[]): Result["result"] {
  const has = (wanted: Result["result"]): boolean => results.some(({ result }) => result === wanted);
  return has("Failed") ? "Failed" : has("Pending") ? "Pending" : "Succeeded";
}

function matchingWorkloads(
  snapshot: Snapshot,
  namespace: string,
  selector: LabelSelector,
  owners: Owner[],
): { workloads: KubeObject[]; unread: string[] } {
  const releases = owners.flatMap((owner) => owner.releases);
  const unread: string[] = [];
  const workloads = kindsInUse(snapshot, releases).flatMap((kind) => {
    const found = attempt(() => snapshot.list({ ...kind, namespace, selector }));
    if (!(found instanceof Problem)) return found;
    // Leaving out a workload that may be in release would pass for a success.
    if (owners.some((owner) => namedWorkloads(owner).some((ref) => sameKind(ref, kind)))) throw found;
    unread.push(found.message);
    return [];
  });
  return { workloads: workloads.filter((each) => !isDeleting(each) && !isCanaryCopy(each)), unread };
}

/** A finished BatchRelease or Handover still names its workload, and has no say in the next update. */
function isInCharge(owner: Owner): boolean {
  const { ref, object, run } = owner;
  if (openRelease(owner)) return true;
  return object !== undefined && (holdsUpdates(ref) || traitsOf(ref)?.owesMore?.({ object, run }) === true);
}

function names(owner: Owner, workload: KubeObject): boolean {
  const isIt = (ref: ObjectRef): boolean => ref.name === workload.metadata.name && sameKind(ref, workload);
  return namedWorkloads(owner).some(isIt);
}

function hasLabels(object: KubeObject | undefined, selector: LabelSelector): boolean {
  return object !== undefined && matchesSelector(object.metadata.labels, selector);
}

function isCanaryCopy(workload: KubeObject): boolean {
  return workload.metadata.labels?.[copyKindOf(workload).label] !== undefined;
}

function gone({ templates }: Result): Result {
  return {
    result: "Failed",
    message: "It was deleted, or lost its labels, before it was rolled out",
    templates,
  };
}
