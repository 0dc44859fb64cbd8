import type { CustomResourceDefinition } from "../core/crd.ts";
import { guardCrds } from "../guards/schema/guard.ts";
import { releaseCrd } from "../release/schema.ts";
import { workloadProfileCrd } from "../workloads/profiles/schema.ts";
import { type GroupsOff, OFF_BY_DEFAULT } from "./groups.ts";
import { kruiseCrds } from "./kruise/schema/crds.ts";
import { kusionStackCrds } from "./kusionstack/schema/crds.ts";
import { handoverCrd } from "./sluice/handover/schema.ts";

/** Every CRD that we serve. The installer adds the conversion webhook to those with several versions. */
export function crds(off: GroupsOff = OFF_BY_DEFAULT): CustomResourceDefinition[] {
  return [
    ...kruiseCrds(),
    ...kusionStackCrds(),
    releaseCrd(),
    ...guardCrds(),
    workloadProfileCrd(),
    handoverCrd(),
  ].filter(({ spec }) => !off.includes(spec.group));
}
