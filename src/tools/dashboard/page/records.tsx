// What changed, what happened, and what came before.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { durationText } from "../../../core/duration.ts";
import type { OwnerPage } from "../protocol.ts";
import { Ago, Badge, Panel, sentence } from "./parts.tsx";

const EVENTS_AT_FIRST = 6;
const LINE_CLASSES: Record<string, string> = { "+": "good", "-": "bad" };

export function Changes({ page: { changes, workloads } }: { page: OwnerPage }): VNode | null {
  if (changes.length === 0) return null;
  return (
    <Panel title="What changes" note="In the pod template">
      {changes.map(({ workload, hunks }) => (
        <>
          {workloads.length > 1 && <strong>{workload}</strong>}
          <div class="diff">
            {hunks.map((lines) => (
              <pre>
                {lines.map((line) => (
                  <span class={LINE_CLASSES[line.charAt(0)]}>{`${line.charAt(0)} ${line.slice(1)}`}</span>
                ))}
              </pre>
            ))}
          </div>
        </>
      ))}
    </Panel>
  );
}

export function Events({ page: { events } }: { page: OwnerPage }): VNode {
  const [all, setAll] = useState(false);
  return (
    <Panel title="Events">
      {events.length === 0 ? (
        <p class="muted">Nothing has happened lately.</p>
      ) : (
        <ol class="entries">
          {events.slice(0, all ? undefined : EVENTS_AT_FIRST).map(({ at, title, text, warning }) => (
            <li>
              <span>
                <strong class={warning ? "warning" : undefined}>{title}</strong>{" "}
                <span class="muted">{text}</span>
              </span>
              <small>
                <Ago time={at} />
              </small>
            </li>
          ))}
        </ol>
      )}
      {events.length > EVENTS_AT_FIRST && (
        <button type="button" class="link" onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${events.length}`}
        </button>
      )}
    </Panel>
  );
}

export function History({ page: { history } }: { page: OwnerPage }): VNode | null {
  if (history.length === 0) return null;
  return (
    <Panel title="History">
      <ol class="entries">
        {history.map(
          ({ name, sequence, revision, images, phase, startedAt = "", endedAt, rejection, shortcuts }) => (
            <li key={name}>
              <span>
                <strong>Release {sequence}</strong> <code class="muted">{images.join(", ") || revision}</code>
                <small class="below">
                  <Ago time={startedAt} />
                  {endedAt && ` · took ${durationText(Date.parse(endedAt) - Date.parse(startedAt))}`}
                </small>
                {shortcuts.map((text) => (
                  <small class="below">{sentence(text)}</small>
                ))}
                {endedAt && rejection && <small class="below">{sentence(rejection)}</small>}
              </span>
              <Badge state={phase} />
            </li>
          ),
        )}
      </ol>
    </Panel>
  );
}
