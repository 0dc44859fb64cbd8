// What several views draw in the same way.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Phase } from "../../../apis/summary.ts";
import { durationText } from "../../../core/duration.ts";
import type { CheckDetail } from "../../client/detail.ts";

type State = Phase | CheckDetail["verdict"];
type Tone = "busy" | "wait" | "bad" | "good";

const TONES: Partial<Record<State, Tone>> = {
  Pending: "busy",
  Progressing: "busy",
  Watching: "busy",
  Finishing: "busy",
  Running: "busy",
  AwaitingApproval: "wait",
  Paused: "wait",
  RollingBack: "wait",
  Detached: "wait",
  Abandoned: "wait",
  Inconclusive: "wait",
  Held: "bad",
  Degraded: "bad",
  Aborted: "bad",
  Failed: "bad",
  Promoted: "good",
  Passed: "good",
};

export function toneOf(state: State): string {
  return TONES[state] ?? "quiet";
}

export function labelOf(state: State): string {
  return state.replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

export function sentence(text: string): string {
  // A name, such as rollout/shop, keeps its case.
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}

export function Badge({ state }: { state: State }): VNode {
  return <span class={`badge ${toneOf(state)}`}>{labelOf(state)}</span>;
}

interface Titled {
  title: string;
  children: ComponentChildren;
}

export function Panel({ title, note, children }: Titled & { note?: ComponentChildren }): VNode {
  return (
    <section class="card panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span class="muted">{note}</span>
      </header>
      {children}
    </section>
  );
}

export function Empty({ title, children }: Titled): VNode {
  return (
    <div class="card empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function useNow(everyMs: number): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

export function Ago({ time }: { time: string | undefined }): VNode | null {
  const now = useNow(15_000);
  if (!time) return null;
  const [largest] = /^\d+[dhm]/.exec(durationText(now - Date.parse(time))) ?? [];
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {largest ? `${largest} ago` : "just now"}
    </time>
  );
}
