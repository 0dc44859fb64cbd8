import type { VNode } from "preact";
import type { StepDetail } from "../../client/detail.ts";
import { podsText, trafficText, waitsNowText } from "../../client/wording.ts";
import type { OwnerPage } from "../protocol.ts";
import { Panel, sentence, toneOf, useNow } from "./parts.tsx";

const MARKS: Partial<Record<StepDetail["state"], string>> = { done: "✓", skipped: "↷", stopped: "✕" };

export function Steps({ page: { steps, release, phase } }: { page: OwnerPage }): VNode | null {
  const now = useNow(1000);
  if (!release) return null;
  const note = (
    <>
      Release {release.sequence} · <code>{release.stableRevision}</code> → <code>{release.revision}</code>
    </>
  );
  return (
    <Panel title="Steps" note={note}>
      <ol class={`steps ${toneOf(phase)}`}>
        {steps.map((step, index) => {
          const traffic = trafficText(step);
          const pods = podsText(step, release.targets);
          return (
            <li class={step.state} aria-current={step.state === "current" ? "step" : undefined}>
              <span class="mark" role="img" aria-label={`Step ${index + 1}, ${step.state}`}>
                {MARKS[step.state] ?? index + 1}
              </span>
              <strong>{traffic ? sentence(traffic) : pods}</strong>
              <small>
                {[traffic && pods, step.shortcut ?? waitsNowText(step, now)].filter(Boolean).join(" · ")}
              </small>
            </li>
          );
        })}
      </ol>
    </Panel>
  );
}
