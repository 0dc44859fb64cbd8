// Who made a write that steers a release, and why. It is part of that write, so the two cannot come apart.

import { z } from "zod";
import { type KubeObject, mark } from "./objects.ts";

/** Annotation. Admission writes it, and the API server refuses one that bears another's name. */
export const SIGNATURE = "sluice.dev/signature";

/** Annotation. A write that changes it gives its own reason. */
export const REASON = "sluice.dev/reason";

export const LONGEST_REASON = 1024;

export const signed = z.object({ by: z.string().optional(), reason: z.string().optional() });
export type Signed = z.infer<typeof signed>;

export interface Signature extends Signed {
  act: string;
  /** What the write brought the object to. Without it, the signature lasts as long as the annotation that it is for. */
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

/** The acts that are annotations, and need not raise the generation. */
const UNTIED = ["detach", "command"];

/** Signs the write that turns `old` into `draft`. One whose author is not known stays unsigned. */
export function sign(draft: KubeObject, old: KubeObject, act: string, { by, reason }: Signed): void {
  const generation = UNTIED.includes(act) ? undefined : (old.metadata.generation ?? 0) + 1;
  mark(draft, "annotations", { [SIGNATURE]: by && signatureText({ act, generation, by, reason }) });
}

/** Undefined once a later write has changed the spec, since that may have been another's act. */
export function signatureOf(object: KubeObject | undefined): Signature | undefined {
  const signature = readSignature(object?.metadata.annotations?.[SIGNATURE]);
  if (!signature) return undefined;
  return signature.generation === (UNTIED.includes(signature.act) ? undefined : object?.metadata.generation)
    ? signature
    : undefined;
}

/** For a hand-back. That of a detach stays, as its record. */
export function unsign(draft: KubeObject): void {
  if (signatureOf(draft)?.act !== "detach") mark(draft, "annotations", { [SIGNATURE]: undefined });
}

/** "by alice: lunch", or nothing. */
export function byWhom({ by, reason }: Signed = {}): string {
  return `${by ? ` by ${by}` : ""}${reason ? `: ${reason}` : ""}`;
}
