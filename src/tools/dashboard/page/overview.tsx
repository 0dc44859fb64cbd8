import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ReleaseSummary, Summary } from "../../../apis/summary.ts";
import { needsPerson, splitText } from "../../client/wording.ts";
import type { Overview } from "../protocol.ts";
import { Ago, Badge, Empty, labelOf, sentence, toneOf } from "./parts.tsx";
import { useLive } from "./server.ts";
import { Shell } from "./shell.tsx";
import { pathOf } from "./subject.ts";

const GROUPS = ["Needs a person", "In progress", "At rest"] as const;
const ROWS_AT_ONCE = 50;

function groupOf(summary: Summary): (typeof GROUPS)[number] {
  if (needsPerson(summary)) return "Needs a person";
  const { phase, release } = summary;
  return phase === "Pending" || (release && !release.endedAt) ? "In progress" : "At rest";
}

export function OverviewPage(): VNode {
  const live = useLive<Overview>("releases");
  const waiting = live.value?.items.filter(needsPerson).length;
  return (
    <Shell live={live} title={waiting ? `(${waiting}) Releases` : "Releases"}>
      {(overview) => (overview.items.length > 0 ? <Releases {...overview} /> : <NoReleases {...overview} />)}
    </Shell>
  );
}

function NoReleases({ namespace }: Overview): VNode {
  return (
    <Empty title={namespace ? `Nothing is released in ${namespace} yet` : "Nothing is released yet"}>
      <p>Give a workload a policy or a Rollout, and it appears here.</p>
      <code>kubectl label deployment/NAME sluice.dev/policy=default</code>
    </Empty>
  );
}

function Releases({ namespace, items }: Overview): VNode {
  // The filter is kept while the user looks at a release.
  const [filter, setFilter] = useState(sessionStorage.getItem("filter") ?? "");
  const words = filter.toLowerCase().split(/\s+/);
  const matching = items.filter((item) => {
    const names = [item, ...item.workloads].map(({ kind, name }) => `${kind}/${name}`);
    const text = [`${item.namespace}/${item.name}`, ...names, item.policy, labelOf(item.phase)]
      .join(" ")
      .toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return (
    <>
      <div class="heading">
        <div>
          <h1>Releases</h1>
          <p class="muted">
            {matching.length < items.length && `${matching.length.toLocaleString()} of `}
            {items.length.toLocaleString()} in {namespace ? `namespace ${namespace}` : "all namespaces"}
          </p>
        </div>
        <label class="search">
          <input
            type="search"
            aria-label="Filter"
            placeholder="Filter by name, namespace or state"
            value={filter}
            onInput={({ currentTarget: { value } }) => {
              sessionStorage.setItem("filter", value);
              setFilter(value);
            }}
          />
          <kbd>/</kbd>
        </label>
      </div>
      {GROUPS.map((title) => (
        <Group key={title} title={title} items={matching.filter((item) => groupOf(item) === title)} />
      ))}
      {matching.length === 0 && (
        <Empty title="No release matches">
          <p>Try a part of a name, a namespace, or a state such as “aborted”.</p>
        </Empty>
      )}
    </>
  );
}

function Group({ title, items }: { title: string; items: Summary[] }): VNode | null {
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  if (items.length === 0) return null;
  return (
    <section class="group" aria-label={title}>
      <h2>
        {title} <span class="muted">{items.length.toLocaleString()}</span>
      </h2>
      <div class="card">
        {items.slice(0, limit).map((item) => (
          <Row key={pathOf(item)} item={item} />
        ))}
        {items.length > limit && (
          <button type="button" class="more" onClick={() => setLimit(limit * 4)}>
            Show more of the other {(items.length - limit).toLocaleString()}
          </button>
        )}
      </div>
    </section>
  );
}

function Row({ item }: { item: Summary }): VNode {
  const { namespace, kind, name, policy, phase, message, release } = item;
  return (
    <a class="row" href={`#/${pathOf(item)}`}>
      <span class="name">
        <strong title={name}>{name}</strong>
        <small>{[namespace, kind !== "Rollout" && kind, policy].filter(Boolean).join(" · ")}</small>
      </span>
      <Badge state={phase} />
      <span class="message">{sentence(message)}</span>
      {release && !release.endedAt && <Progress release={release} />}
      <small class="when">
        <Ago time={release?.endedAt ?? release?.startedAt} />
      </small>
    </a>
  );
}

function Progress({ release: { step, steps, split, phase } }: { release: ReleaseSummary }): VNode {
  return (
    <span class={`progress ${toneOf(phase)}`}>
      <span class="pips">
        {Array.from({ length: steps }, (_, index) => (
          <i class={index < step ? "reached" : undefined} />
        ))}
      </span>
      <small>
        Step {step} of {steps}
        {split && ` · ${splitText(split)}`}
      </small>
    </span>
  );
}
