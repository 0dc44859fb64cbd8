import type { Kind } from "../../src/core/objects.ts";
import { Simulation } from "../../src/rehearsal/cluster/simulation.ts";

export const NAMESPACE = "shop";

/** The version whose pods never become ready. */
export const BROKEN = "broken";

/** The grace period of every route. */
export const GRACE_SECONDS = 2;

/** Who gives every command. */
export const PERSON = "ada";

/** The most that a change takes to reach a cache whose watch is neither slow nor silent. */
export const MAX_STALENESS_MS = 500;

/** How long a decision may go on having effects, those that Kubernetes adds included. */
const AFTERMATH_MS = 400;

/** What `kubectl rollout restart` adds to a template, and what that adds to its version: `v1` becomes `v1r`. */
export const RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";
export const RESTARTED = "r";

/** The version of a pod, or of anything with a pod template, is its image. */
export function versionOf(object): string {
  const { metadata, spec } = object.spec.template ?? object;
  return spec.containers[0].image + (metadata?.annotations?.[RESTARTED_AT] ? RESTARTED : "");
}

export function imageOf(version: string): string {
  return version.endsWith(RESTARTED) ? version.slice(0, -RESTARTED.length) : version;
}

/** A simulation in which revisions are named after their versions. */
export class World extends Simulation {
  /** Pods or Services are missing or unsteered by the user's own doing. It lasts until all is at rest. */
  disrupted = false;
  /** When the controller will have heard of the last thing that happened, a check's looks aside. */
  stirredAt = 0;
  /** Times whose changes reach the controller late, and when the last of them does. */
  #hidden: { from: number; to: number }[] = [];

  constructor(seed: number) {
    super(seed, versionOf);
  }

  get(kind: Kind, name = "web"): any {
    return this.cluster.get({ apiVersion: kind.apiVersion, kind: kind.kind, namespace: NAMESPACE, name });
  }

  stir(): void {
    this.stirredAt = Math.max(this.stirredAt, this.now, ...this.#hidden.map(({ to }) => to));
  }

  /** What changes from now until `time` may not reach the controller before then. */
  hideUntil(time: number): void {
    if (time <= this.now + MAX_STALENESS_MS) return;
    this.#hidden = this.#hidden.filter(({ to }) => to + AFTERMATH_MS > this.now);
    this.#hidden.push({ from: this.now, to: time });
  }

  /** Whether a decision that did not know of what happened at `time` may still be having effects. */
  isNews(time: number): boolean {
    const { now } = this;
    return (
      now < time + MAX_STALENESS_MS + AFTERMATH_MS ||
      this.#hidden.some(({ from, to }) => from <= time && time <= to && now < to + AFTERMATH_MS)
    );
  }
}
