import { IN_PROGRESSING, ROLLOUT_ID } from "../../api/kruise/keys.ts";
import type { Rollout } from "../../api/kruise/rollout.ts";
import { strategyOf, styleOf } from "../../api/kruise/style.ts";
import { labelValue } from "../../api/names.ts";
import { type KubeObject, ownerReference } from "../../api/objects.ts";
import type { Release, ReleaseSpec, Target } from "../../api/sluice/release.ts";
import { type Assumption, create, type Write } from "../../api/writes.ts";
import type { Environment } from "../../release/environment.ts";
import { newRelease } from "../../release/records.ts";
import { progressOf, targetOf } from "../../release/start.ts";
import { mechanismFor } from "../../workloads/drivers.ts";
import { planOf, steeredBy } from "./plan.ts";

export interface Beginning {
  rollout: Rollout;
  workload: KubeObject;
  /** All of the Rollout's releases so far. */
  earlier: Release[];
  interrupted?: Release;
}

/** The release of a workload that is held. Undefined until the workload's controller has caught up. */
export function begin(beginning: Beginning, environment: Environment): Release | undefined {
  return draft(beginning, environment)?.release;
}

/** The write that creates that release, with what it assumes. */
export function recordBeginning(beginning: Beginning, environment: Environment): Write[] {
  const drafted = draft(beginning, environment);
  return drafted ? [{ ...create(drafted.release), assumes: drafted.assumes }] : [];
}

function draft(
  beginning: Beginning,
  environment: Environment,
): { release: Release; assumes?: Assumption } | undefined {
  const { rollout, workload, earlier, interrupted } = beginning;
  const mechanism = mechanismFor(workload, styleOf(rollout));
  const start = mechanism && targetOf({ workload, mechanism, interrupted }, environment.snapshot);
  if (!start) return undefined;
  const templatePatch = mechanism === "copy" ? strategyOf(rollout).patchPodTemplateMetadata : undefined;
  const target = { ...start.target, templatePatch };
  const progress = progressOf([target], interrupted, earlier.at(-1));
  const steered = interrupted && touchesNetwork(interrupted) ? interrupted.spec : steeredBy(rollout);
  const spec: Omit<ReleaseSpec, "sequence"> = {
    owner: ownerReference(rollout),
    id: releaseIdOf(workload, target),
    targets: [target],
    routing: steered.routing,
    sharedRouting: steered.sharedRouting,
    plan: planOf(rollout, target, steered, environment.settings),
  };
  const undone = start.settled && !isAskedFor(workload);
  const release = newRelease(
    { namespace: rollout.metadata.namespace ?? "", snapshot: environment.snapshot },
    spec,
    undone ? { ...progress, outcome: "Skipped" } : progress,
    earlier,
  );
  return { release, assumes: start.assumes };
}

export function releaseIdOf({ metadata }: KubeObject, { revision, formerName, rollback }: Target): string {
  // It goes into labels, and a StatefulSet's revision may fill one by itself.
  return (
    metadata.labels?.[ROLLOUT_ID] ?? formerName ?? labelValue(rollback ? `rollback-${revision}` : revision)
  );
}

/** From then on, the release must keep to the Service and routes that it has. */
export function touchesNetwork({ status }: Release): boolean {
  const { pin, routes, canaryService } = status.progress;
  return (
    canaryService !== undefined ||
    [pin, routes].some(({ value, since }) => value !== undefined || since !== 0)
  );
}

/** A new rollout id, or a mark set by hand, asks for the steps even where no pod has to change. */
function isAskedFor({ metadata: { annotations = {} } }: KubeObject): boolean {
  return ROLLOUT_ID in annotations || !annotations[IN_PROGRESSING]?.startsWith('{"rolloutName"');
}
