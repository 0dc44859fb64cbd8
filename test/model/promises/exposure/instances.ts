// Between instances, pods move only as Sluice sets replicas. So each such write is what is judged.

import { FIELD_MANAGER } from "../../../../src/core/writes.ts";
import { isServing } from "../../../../src/rehearsal/cluster/pods.ts";
import { isAborted, openReleases } from "../../releases.ts";
import { replicasOf } from "../../styles.ts";
import { Violation } from "../violation.ts";
import type { Watched } from "../watch.ts";

/** Returns the check to make at rest. */
export function watchInstances({ world, workloads, permission: { instances } }: Watched): () => void {
  const named = (name: string) => workloads.find((each) => each.name === name);

  world.listen(({ old, object, manager }) => {
    if (manager !== FIELD_MANAGER || !workloads.some((each) => each.is(object))) return;
    const [{ name }, size] = [object.metadata, replicasOf(object)];
    const most = instances.mostReplicas(name);
    if (size > replicasOf(old) && size > most)
      throw new Violation("Exposure", `${name} is scaled to ${size}, and may have ${most} pods`);
  });

  return () => {
    const [release] = openReleases(world);
    for (const transfer of release && isAborted(release) ? instances.transfers() : []) {
      const { givers, back } = transfer;
      if (givers.length === 0 || givers.some(({ name, uid }) => named(name).live?.metadata.uid !== uid))
        continue;
      const total = [transfer, ...givers].reduce((sum, { name }) => sum + replicasOf(named(name).live), 0);
      if (named(givers[0].name).ownPods.filter(isServing).length >= back && total > back)
        throw new Violation("Exposure", `${transfer.name} keeps pods after an abort`);
    }
  };
}
