// All that a client needs to know of each API besides its Releases. Pure.

import { BATCH_RELEASE, HANDOVER, ROLLOUT } from "../core/kinds.ts";
import { KUSIONSTACK_ROLLOUT, ROLLOUT_RUN, SCALE_RUN } from "../core/kusionstack-keys.ts";
import { controllerOf, type Kind, type KubeObject, type ObjectRef, sameKind } from "../core/objects.ts";
import { type FieldPath, readField } from "../workloads/profiles/profile.ts";
import { isView } from "./kruise/rollout/batch-view.ts";
import type { BatchRelease } from "./kruise/schema/batch-release.ts";
import { kindOf } from "./kusionstack/fleet.ts";
import type { WorkloadName } from "./kusionstack/schema/parts.ts";
import type { KusionStackRollout } from "./kusionstack/schema/rollout.ts";
import { isFinished, namesIn, type Run, stagesOf } from "./kusionstack/stages.ts";

/** An owner's object, and the KusionStack run that is active for it. */
export interface Reported {
  object: KubeObject;
  run?: Run;
}

export interface Api extends Kind {
  /** The workloads of its next release. */
  workloads(object: KubeObject): ObjectRef[];
  /** What its status says that it waits for. */
  message(reported: Reported): string | undefined;
  /** Whether it has asked for more than its Releases show. */
  owesMore?(reported: Reported): boolean;
  /** The field that pauses it. A KusionStack run is paused by a command. */
  paused?: FieldPath;
  /** Tells the objects that only serve another's release. */
  mirrors?(object: KubeObject): boolean;
}

const namedAt =
  (path: FieldPath): Api["workloads"] =>
  (object) =>
    [readField<ObjectRef>(object, path) ?? []].flat();

const ownMessage: Api["message"] = ({ object }) => readField(object, "status.message");

const phaseIsNot =
  (...final: string[]): Api["owesMore"] =>
  ({ object }) =>
    readField(object, "status.observedGeneration") !== object.metadata.generation ||
    !final.includes(readField(object, "status.phase") ?? "");

const RUN: Omit<Api, keyof Kind> = {
  workloads: (run) => refsTo(kindOf((run as Run).spec.targetType), namesIn(stagesOf(run as Run))),
  message: ({ object }) => conditionOf(object, "Progressing"),
  owesMore: ({ object }) => !isFinished(object as Run),
  mirrors: isFleetRun,
};

export const APIS: Api[] = [
  { ...ROLLOUT, workloads: namedAt("spec.workloadRef"), message: ownMessage, paused: "spec.strategy.paused" },
  {
    ...BATCH_RELEASE,
    workloads: namedAt("spec.workloadRef"),
    message: ownMessage,
    owesMore: phaseIsNot("Completed"),
    mirrors: (object) => isView(object as BatchRelease),
  },
  {
    ...HANDOVER,
    workloads: namedAt("spec.targetRef"),
    message: ownMessage,
    owesMore: phaseIsNot("Succeeded", "Aborted", "Abandoned"),
    paused: "spec.paused",
  },
  {
    ...KUSIONSTACK_ROLLOUT,
    workloads(object) {
      const { spec, status } = object as KusionStackRollout;
      return refsTo(kindOf(spec.workloadRef), status?.workloadStatuses ?? []);
    },
    message: ({ object, run }) =>
      (run && conditionOf(run, "Progressing")) ??
      conditionOf(object, "Available") ??
      conditionOf(object, "Progressing") ??
      conditionOf(object, "Trigger"),
    owesMore: phaseIsNot("Initialized", "Disabled"),
  },
  { ...ROLLOUT_RUN, ...RUN },
  { ...SCALE_RUN, ...RUN },
];

export function apiOf(kind: Kind): Api | undefined {
  return APIS.find((api) => sameKind(api, kind));
}

export function isRun(kind: Kind): boolean {
  return [ROLLOUT_RUN, SCALE_RUN].some((each) => sameKind(each, kind));
}

/** Its releases go by the name of its Rollout. */
function isFleetRun(run: KubeObject): boolean {
  const controller = controllerOf(run);
  return controller !== undefined && sameKind(controller, KUSIONSTACK_ROLLOUT);
}

function refsTo(kind: Kind, names: Partial<WorkloadName>[]): ObjectRef[] {
  return names.map(({ name = "", cluster }) => ({ ...kind, name, cluster: cluster || undefined }));
}

function conditionOf(object: KubeObject, type: string): string | undefined {
  const { conditions = [] } = (object as KusionStackRollout).status ?? {};
  return conditions.find((condition) => condition.type === type)?.message || undefined;
}
