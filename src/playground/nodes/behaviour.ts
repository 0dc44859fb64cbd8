import type { Pod } from "../../core/kinds.ts";

/** Prefix of the pod annotations that say how a stand-in pod behaves. */
export const BEHAVIOUR = "playground.sluice.dev/";

export interface Behaviour {
  startDelayMs: number;
  /** How long the pod keeps answering once it has been deleted and has reported not ready. */
  drainMs: number;
  crashes: boolean;
  /** Runs, but never passes its readiness probe. */
  unready: boolean;
  /** Ready for this long, then not ready for as long, and so on. 0 for a steady pod. */
  flapMs: number;
  /** The share of requests that are answered with 500, from 0 to 1. */
  errorShare: number;
}

/** An annotation wins over a word in an image's tag, such as `crash` in `shop:v2-crash`. */
export function behaviourOf(pod: Pod, defaultDrainSeconds: number): Behaviour {
  const words = new Set((pod.spec?.containers ?? []).flatMap(({ image }) => tagWords(image)));
  const annotation = (name: string): string | undefined => pod.metadata.annotations?.[BEHAVIOUR + name];
  const flag = (name: string): boolean => (annotation(name) ?? String(words.has(name))) === "true";
  const amount = (name: string, fallback: number): number => {
    const value = Number.parseFloat(annotation(name) ?? "");
    return value >= 0 ? value : fallback;
  };
  return {
    startDelayMs: 1000 * amount("start-seconds", words.has("slow") ? 5 : 0),
    drainMs: 1000 * Math.min(graceSecondsOf(pod), amount("drain-seconds", defaultDrainSeconds)),
    crashes: flag("crash"),
    unready: flag("unready"),
    flapMs: 1000 * amount("flap-seconds", words.has("flap") ? 3 : 0),
    errorShare: Math.min(1, amount("error-share", words.has("errors") ? 0.5 : 0)),
  };
}

/** When a deleted pod stops. Each request restarts its drain time, up to the end of its grace period. */
export function drainEnd(pod: Pod, { drainMs }: Behaviour, since: number, lastRequestAt = 0): number {
  return Math.min(Math.max(since, lastRequestAt) + drainMs, since + 1000 * graceSecondsOf(pod));
}

function graceSecondsOf({ metadata }: Pod): number {
  return metadata.deletionGracePeriodSeconds ?? Number.POSITIVE_INFINITY;
}

export function cannotBePulled(image = ""): boolean {
  return /(^|[-._])(missing|failed|not-exists)($|[-._])/.test(tagOf(image));
}

export function tagOf(image = ""): string {
  return /:([^:/]+)$/.exec(image.replace(/@.*/, ""))?.[1] ?? "latest";
}

function tagWords(image: string | undefined): string[] {
  return tagOf(image).split(/[-._]/);
}
