// Records who paused, approved or detached a release, and why. The signature is part of that same write, so it cannot
// get lost.

import { z } from "zod";
import { type KubeObject, mark } from "./objects.ts";

/** Annotation that admission writes. The API server refuses one that names another user than the writer. */
export const SIGNATURE = "sluice.dev/signature";

/** Annotation in which a user gives a reason. It counts for the write that changes it. */
export const REASON = "sluice.dev/reason";

/** The act of an undo that is to wait for no pause or approval. Only a user who may approve releases can sign it. */
export const RETURN = "return";

export const LONGEST_REASON = 1024;

export const signed = z.object({ by: z.string().optional(), reason: z.string().optional() });
export type Signed = z.infer<typeof signed>;

export interface Signature extends Signed {
  act: string;
  /** The object's generation after the signed write. It is absent for an act that only sets an annotation. */
  generation?: number;
}

/** Such as `pause@7 by alice: lunch`, which CEL can check and a person can type. */
export function signatureText({ act, generation, by, reason }: Signature): string {
  const tie = generation === undefined ? "" : `@${generation}`;
  return `${act}${tie} by ${by}${reason ? `: ${reason.slice(0, LONGEST_REASON)}` : ""}`;
}

export function readSignature(text: string | undefined): Signature | undefined {
  const [, act, generation, by, reason] =
    /^([a-z]+)(?:@(\d{1,18}))? by (.+?)(?:: (.*))?$/s.exec(text ?? "") ?? [];
  if (!act) return undefined;
  return {
    act,
    generation: generation === undefined ? undefined : Number(generation),
    by,
    reason: reason?.slice(0, LONGEST_REASON) || undefined,
  };
}

/** These acts only set an annotation, which need not raise the generation. */
const UNTIED = ["detach", "command"];

/** Signs the write that turns `old` into `draft`. One whose author is not known stays unsigned. */
export function sign(draft: KubeObject, old: KubeObject, act: string, { by, reason }: Signed): void {
  const generation = UNTIED.includes(act) ? undefined : (old.metadata.generation ?? 0) + 1;
  mark(draft, "annotations", { [SIGNATURE]: by && signatureText({ act, generation, by, reason }) });
}

/** Undefined once a later write has changed the spec, since another user may have made that one. */
export function signatureOf(object: KubeObject | undefined): Signature | undefined {
  const signature = readSignature(object?.metadata.annotations?.[SIGNATURE]);
  if (!signature) return undefined;
  return signature.generation === (UNTIED.includes(signature.act) ? undefined : object?.metadata.generation)
    ? signature
    : undefined;
}

/** It counts at any generation, since an autoscaler may raise that before the release begins. */
export function returnSignedOn(workload: KubeObject | undefined): Signature | undefined {
  const signature = readSignature(workload?.metadata.annotations?.[SIGNATURE]);
  return signature?.act === RETURN ? signature : undefined;
}

/** Removes the signature at hand-back. The signature of a detach stays, since it is the only record of who did that. */
export function unsign(draft: KubeObject): void {
  if (signatureOf(draft)?.act !== "detach") mark(draft, "annotations", { [SIGNATURE]: undefined });
}

/** "by alice: lunch", or nothing. */
export function byWhom({ by, reason }: Signed = {}): string {
  return `${by ? ` by ${by}` : ""}${reason ? `: ${reason}` : ""}`;
}
