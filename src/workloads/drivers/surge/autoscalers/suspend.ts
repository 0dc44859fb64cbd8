// An autoscaler would take the idle pods of a surge for a reason to shrink, so it is pointed at a name that does not exist.

import type { CrossVersionObjectReference } from "kubernetes-types/autoscaling/v2.d.ts";
import { z } from "zod";
import { canonical, readJson } from "../../../../core/json.ts";
import { DEPLOYMENT } from "../../../../core/kinds.ts";
import { controllerOf, type KubeObject, mark, sameKind } from "../../../../core/objects.ts";
import { create, disown, edit, remove, type Write } from "../../../../core/writes.ts";
import type { DriverContext } from "../../../driver.ts";
import {
  type Autoscaler,
  AUTOSCALER,
  decoyName,
  isShadowed,
  isStandIn,
  newDecoy,
  provideStandIn,
  standInSpec,
} from "./stand-in.ts";

const SUSPENDED = "-DisableByRollout";

/** Annotation on an autoscaler that points at the decoy: its own target. */
const SCALES = "sluice.dev/scales";
const reference = z.object({ apiVersion: z.string().optional(), kind: z.string(), name: z.string() });

/** One that a controller owns, such as KEDA's, is left running: its owner would undo every write at once. */
export function suspendAutoscalers(context: DriverContext): Write[] {
  const { users, standIn } = autoscalersOf(context);
  const suspended = users.filter((autoscaler) => !controllerOf(autoscaler));
  const suspending = suspended.flatMap((each) => pointAt(each, context.target.name + SUSPENDED, context));
  // Kubernetes runs none of several.
  const original = users.length === 1 ? suspended[0] : undefined;
  const spec = original && standInSpec(original, context);
  if (!spec) return [...suspending, ...dismiss(standIn, context)];

  const providing = provideStandIn(standIn, original, spec, context);
  const decoy = standIn && findDecoy(context);
  if (!isShadowed(standIn))
    return [...suspending, ...providing, ...(decoy && isStandIn(decoy) ? [remove(decoy)] : [])];
  if (!decoy) return [...suspending, ...providing, create(newDecoy(original, context))];
  return [...(isStandIn(decoy) ? pointAtDecoy(original, context) : suspending), ...providing];
}

export function resumeAutoscalers(context: DriverContext): Write[] {
  const { users, standIn } = autoscalersOf(context);
  return [
    ...users.flatMap((each) => pointAt(each, context.target.name, context)),
    ...dismiss(standIn, context),
  ];
}

function autoscalersOf(context: DriverContext): { users: Autoscaler[]; standIn?: Autoscaler } {
  const { snapshot, namespace, target } = context;
  const all = snapshot.list<Autoscaler>({ ...AUTOSCALER, namespace }).filter((autoscaler) => {
    const { apiVersion = target.apiVersion, kind, name } = targetOf(autoscaler, context);
    return sameKind({ apiVersion, kind }, target) && [target.name, target.name + SUSPENDED].includes(name);
  });
  return { users: all.filter((each) => !isStandIn(each)), standIn: all.find(isStandIn) };
}

function targetOf({ metadata, spec }: Autoscaler, context: DriverContext): CrossVersionObjectReference {
  const isDiverted = spec.scaleTargetRef.name === decoyName(context);
  return (isDiverted && readJson(metadata.annotations?.[SCALES], reference)) || spec.scaleTargetRef;
}

/** The stand-in goes last, since only while it exists is the decoy looked for. */
function dismiss(standIn: Autoscaler | undefined, context: DriverContext): Write[] {
  if (!standIn) return [];
  const decoy = findDecoy(context);
  return [remove(decoy && isStandIn(decoy) ? decoy : standIn)];
}

function findDecoy(context: DriverContext): KubeObject | undefined {
  return context.snapshot.get({ ...DEPLOYMENT, namespace: context.namespace, name: decoyName(context) });
}

function pointAt(autoscaler: Autoscaler, name: string, context: DriverContext): Write[] {
  return retarget(autoscaler, { ...targetOf(autoscaler, context), name }, undefined);
}

function pointAtDecoy(autoscaler: Autoscaler, context: DriverContext): Write[] {
  const own = canonical(targetOf(autoscaler, context));
  return retarget(autoscaler, { ...DEPLOYMENT, name: decoyName(context) }, own);
}

/** We give the field up at once, so that applying the user's manifest never conflicts. */
function retarget(autoscaler: Autoscaler, to: CrossVersionObjectReference, own: string | undefined): Write[] {
  const writes = edit(autoscaler, (draft) => {
    draft.spec.scaleTargetRef = to;
    mark(draft, "annotations", { [SCALES]: own });
  });
  return writes.length > 0 ? writes : disown(autoscaler);
}
