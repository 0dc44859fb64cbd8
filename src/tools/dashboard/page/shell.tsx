// What is around every view: the bar on top, and all that is shown when the data is missing or old.

import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Empty, sentence } from "./parts.tsx";
import type { Live } from "./server.ts";

interface Props<T> {
  live: Live<T>;
  title: string;
  children: (value: T, fresh: boolean) => ComponentChildren;
}

export function Shell<T>({ live, title, children }: Props<T>): VNode {
  const { link, cluster, value, trouble } = live;
  const alarm = alarmOf(live);
  const fresh = link === "live" && !trouble && value !== undefined;
  useEffect(() => void (document.title = `${title} · Sluice`), [title]);
  return (
    <>
      <header class="top">
        <a class="brand" href="#/">
          <img src="/icon.svg" alt="" />
          Sluice
        </a>
        <span class="cluster muted" title="The cluster">
          {cluster}
        </span>
        <span class={`badge ${fresh ? "good" : alarm ? "bad" : "quiet"}`}>
          {fresh ? "Live" : alarm ? "Disconnected" : live.problem ? "No data" : "Connecting"}
        </span>
      </header>
      {alarm && value !== undefined && (
        <p class="alarm bad" role="alert">
          <strong>{alarm.title}.</strong> What you see may be out of date. {alarm.advice}
        </p>
      )}
      <main class={alarm && value !== undefined ? "stale" : undefined}>
        {value === undefined ? <Nothing live={live} /> : children(value, fresh)}
      </main>
    </>
  );
}

function Nothing({ live }: { live: Live<unknown> }): VNode {
  const problem = live.problem && { title: "There is nothing to show", advice: sentence(live.problem) };
  const reason = alarmOf(live) ?? problem;
  if (!reason) return <p class="loading muted">Reading the cluster…</p>;
  return (
    <Empty title={reason.title}>
      <p role="alert">{reason.advice}</p>
      {reason === problem && location.hash.length > "#/".length && (
        <a class="back" href="#/">
          ← All releases
        </a>
      )}
    </Empty>
  );
}

function alarmOf({ link, trouble }: Live<unknown>): { title: string; advice: string } | undefined {
  if (link === "refused")
    return { title: "This page needs its token", advice: "Open the whole address that sluice printed." };
  if (link === "lost")
    return {
      title: "The dashboard has stopped",
      advice: "Run sluice dashboard, and open the address that it prints.",
    };
  return trouble ? { title: "The cluster cannot be read", advice: `Trying again: ${trouble}` } : undefined;
}
