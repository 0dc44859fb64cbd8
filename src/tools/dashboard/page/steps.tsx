import type { ComponentChildren, VNode } from "preact";
import type { StepDetail } from "../../client/detail.ts";
import { podsText, trafficText, waitsNowText } from "../../client/wording.ts";
import type { OwnerPage } from "../protocol.ts";
import { Panel, sentence, toneOf, useNow } from "./parts.tsx";

const MARKS: Partial<Record<StepDetail["state"], string>> = { done: "✓", skipped: "↷", stopped: "✕" };

export function Steps({ page }: { page: OwnerPage }): VNode | null {
  const { steps, release, phase, terms, name } = page;
  if (release) {
    const note = (
      <>
        Release {release.sequence} · <code>{release.stableRevision}</code> → <code>{release.revision}</code>
      </>
    );
    return <StepList steps={steps} targets={release.targets} tone={toneOf(phase)} note={note} />;
  }
  const next = terms?.steps?.map((step): StepDetail => ({ ...step, state: "pending" }));
  return next ? <StepList steps={next} targets={[name]} tone="quiet" note="Of the next release" /> : null;
}

interface Listed {
  steps: StepDetail[];
  targets: string[];
  tone: string;
  note: ComponentChildren;
}

function StepList({ steps, targets, tone, note }: Listed): VNode {
  const now = useNow(1000);
  return (
    <Panel title="Steps" note={note}>
      <ol class={`steps ${tone}`}>
        {steps.map((step, index) => {
          const traffic = trafficText(step);
          const pods = podsText(step, targets);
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
