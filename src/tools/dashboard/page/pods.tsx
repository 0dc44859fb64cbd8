import type { VNode } from "preact";
import type { RevisionDetail } from "../../client/revisions.ts";
import { podStatusText, splitText } from "../../client/wording.ts";
import type { OwnerPage } from "../protocol.ts";
import { Panel, sentence } from "./parts.tsx";

const PODS_DRAWN = 120;
const UNREADY_NAMED = 4;
const ROLES = { new: "Canary", stable: "Stable", other: "Other" };

export function Traffic({ page: { release, revisions, pinned } }: { page: OwnerPage }): VNode | null {
  if (!release || release.endedAt) return null;
  const { split } = release;
  const ready = (role?: string): number =>
    revisions
      .filter((each) => !role || each.role === role)
      .flatMap(({ pods }) => pods.filter((pod) => pod.ready)).length;
  const share = split ? split.weight : pinned ? 0 : Math.round((100 * ready("new")) / (ready() || 1));
  return (
    <Panel title="Traffic" note={split || pinned ? "As it is routed" : "Estimated from ready pods"}>
      {share !== undefined && (
        <>
          <div class="shares">
            <span class="arm new">
              <b>{share}%</b> canary
            </span>
            <span class="arm stable">
              <b>{100 - share}%</b> stable
            </span>
          </div>
          <div class="split">
            {share > 0 && <i class="new" style={{ flexGrow: share }} />}
            {share < 100 && <i class="stable" style={{ flexGrow: 100 - share }} />}
          </div>
        </>
      )}
      {split && (share === undefined || Boolean(split.matches?.length)) && (
        <p>To the canary: {splitText({ matches: split.matches ?? [] })}</p>
      )}
    </Panel>
  );
}

export function Pods({ page: { revisions, workloads } }: { page: OwnerPage }): VNode {
  return (
    <Panel title="Pods">
      {revisions.map((each) => (
        <Revision key={`${each.workload}/${each.revision}`} detail={each} named={workloads.length > 1} />
      ))}
      {revisions.length === 0 && <p class="muted">There is no pod, or you may not list them.</p>}
    </Panel>
  );
}

function Revision({ detail, named }: { detail: RevisionDetail; named: boolean }): VNode {
  const { workload, revision, role, images, pods } = detail;
  const unready = pods.filter((pod) => !pod.ready);
  const drawn = pods.toSorted((a, b) => Number(b.ready) - Number(a.ready)).slice(-PODS_DRAWN);
  return (
    <div class={`revision ${role ?? "stable"}`}>
      <header>
        <span>
          <strong>{[role && ROLES[role], named && workload].filter(Boolean).join(" of ")}</strong>{" "}
          <code class="muted">{revision}</code>
        </span>
        <span class="muted">
          {pods.length - unready.length} of {pods.length} ready
        </span>
      </header>
      {images.map((image) => (
        <code>{image}</code>
      ))}
      <div class="pods">
        {drawn.map((pod) => (
          <i
            key={pod.name}
            class={pod.ready ? "ready" : undefined}
            title={`${pod.name}: ${podStatusText(pod)}`}
          />
        ))}
        {pods.length > drawn.length && <small>and {pods.length - drawn.length} more</small>}
      </div>
      {unready.slice(0, UNREADY_NAMED).map((pod) => (
        <small key={pod.name}>
          <code>{pod.name}</code> {sentence(podStatusText(pod))}
        </small>
      ))}
    </div>
  );
}
