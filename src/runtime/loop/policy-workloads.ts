// Finds the labelled workloads of the kinds that are not always watched, such as those with a WorkloadProfile.

import type { WorkItem } from "../../apis/kind.ts";
import { workUnderPolicy } from "../../apis/sluice/policy/kinds.ts";
import type { Actions } from "../../core/actions.ts";
import { POLICY } from "../../core/keys.ts";
import { type Kind, refOf, sameKind } from "../../core/objects.ts";
import { readable } from "../../core/problem.ts";
import { isInShard } from "../../core/shard.ts";
import type { Environment } from "../../release/environment.ts";
import { searchedKinds } from "../../workloads/profiles/known.ts";
import { labelled } from "../admission/shards.ts";
import { Controller, type Runtime } from "./controller.ts";

/** Its one pass runs again whenever what it has listed changes. `start` gets the pass of each workload, once. */
export function workloadFinder(
  runtime: Runtime,
  watched: Kind[],
  start: (item: WorkItem) => void,
): Controller {
  let known = new Set<string | undefined>();
  const reconcile = (_key: object, { snapshot, settings: { shard = {} } }: Environment): Actions => {
    const found = searchedKinds(snapshot)
      .filter((kind) => !watched.some((each) => sameKind(each, kind)))
      .flatMap(({ apiVersion, kind }) =>
        (shard.namespaces ?? [undefined]).flatMap(
          (namespace) =>
            readable(() => snapshot.list({ apiVersion, kind, namespace, selector: labelled(POLICY) })) ?? [],
        ),
      )
      .filter((workload) => isInShard(workload, shard));
    for (const workload of found)
      if (!known.has(workload.metadata.uid)) start(workUnderPolicy(refOf(workload)));
    known = new Set(found.map(({ metadata }) => metadata.uid));
    return {};
  };
  const finder = new Controller({ name: "finder", reconcile, ignoresOtherClasses: true }, runtime);
  finder.add({});
  return finder;
}
