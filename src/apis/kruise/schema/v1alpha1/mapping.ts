import type { z } from "zod";

export type Annotations = Record<string, string | undefined>;

/**
 * What conversion may change in an object. Any field of the spec may be missing, required or not, because
 * server-side apply has fragments of objects converted.
 */
export interface Convertible<Spec = unknown, Status = unknown> {
  annotations: Annotations;
  spec?: Partial<Spec>;
  status?: Status;
}

/** How the fields of a kind's two versions correspond. `up` loses nothing; `down` may. */
export interface Mapping<Alpha extends Convertible = Convertible, Beta extends Convertible = Convertible> {
  up(alpha: Alpha): Beta;
  down(beta: Beta): Alpha;
  /** Drops restored fields that contradict the client's edit. */
  settle?(restored: Beta): Beta;
  /** The schema of v1beta1. */
  schema: z.ZodType;
}
