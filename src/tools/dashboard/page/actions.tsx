import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { podsText } from "../../client/wording.ts";
import type { OwnerPage, ActionRequest } from "../protocol.ts";
import { sentence } from "./parts.tsx";
import { send } from "./server.ts";
import { trafficText } from "./steps.tsx";
import { subjectOf } from "./subject.ts";

type Action = ActionRequest["action"];

/** In the order of the buttons. */
const LABELS: Record<Action, string> = {
  approve: "Approve",
  resume: "Resume",
  undo: "Undo",
  retry: "Retry",
  override: "Override",
  pause: "Pause",
  abort: "Abort",
};
const GRAVE: Action[] = ["abort", "override"];
const NOTICE_MS = 8000;

/**
 * The page's data at the time of the click. The action applies only to that state, whatever changes behind the
 * dialog.
 */
interface Question {
  action: Action;
  seen: OwnerPage;
}

function offered({ actions, phase, paused, steps, approvable }: OwnerPage): Action[] {
  const stepping = steps.some(({ state }) => state === "current");
  const possible = new Set<Action>(actions);
  if (approvable) possible.add("approve");
  if (paused) possible.add("resume");
  if (stepping && paused === false) possible.add("pause");
  if (stepping && phase !== "Aborted") possible.add("abort");
  return (Object.keys(LABELS) as Action[]).filter((action) => possible.has(action));
}

function requestOf({ action, seen }: Question, reason?: string): ActionRequest {
  const running = seen.release?.endedAt ? undefined : seen.release;
  // Stopping is right at any step, and must not fail because the release moved on.
  const step = action === "approve" || action === "override" ? running?.step : undefined;
  return { subject: subjectOf(seen), action, state: running?.state, step, reason };
}

function consequence({ action, seen: { release, steps, phase, atBreakpoint } }: Question): string {
  const step = release?.step ?? 0;
  const coming = atBreakpoint ? step : step + 1;
  const next = steps[coming - 1];
  const onward = next
    ? `Step ${coming} follows: ${[trafficText(next), podsText(next, release?.targets ?? [])].filter(Boolean).join(", ")}.`
    : "It is the last.";
  if (action === "approve" && atBreakpoint) return onward;
  const ending = steps[step - 1]?.pauseEndsAt ? `cuts the pause of step ${step} short` : `ends step ${step}`;
  if (action === "approve") return `This ${ending}. ${onward}`;
  if (action === "override") return `Step ${step} passes, whatever its guards have found. ${onward}`;
  if (action === "abort") return "The revision is rejected. Its traffic and pods go back to the stable one.";
  if (action === "pause") return "The release stays where it is until it is resumed.";
  if (action === "resume") return "The release goes on. This approves nothing.";
  if (action === "undo") return "The workload gets back the pod template that it had before this release.";
  return phase === "Aborted"
    ? "The revision starts again at step 1."
    : `The guards judge step ${step} afresh.`;
}

export function Actions({ page, fresh }: { page: OwnerPage; fresh: boolean }): VNode {
  const [question, setQuestion] = useState<Question>();
  const [busy, setBusy] = useState(false);
  const [notice, setNotice] = useState<{ ok: boolean; text: string }>();
  useEffect(() => {
    const timer = notice?.ok ? setTimeout(() => setNotice(undefined), NOTICE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);

  async function act(request: ActionRequest): Promise<void> {
    setBusy(true);
    setNotice(undefined);
    setNotice(await send(request));
    setBusy(false);
  }
  function choose(action: Action): void {
    if (!busy && fresh) setQuestion({ action, seen: page });
  }

  return (
    <div class="actions">
      {offered(page).map((action, index) => (
        <button
          key={action}
          type="button"
          class={
            GRAVE.includes(action) ? "grave" : index === 0 && page.actions.length > 0 ? "primary" : undefined
          }
          // Not `disabled`, which would take the keyboard's focus away.
          aria-disabled={busy || !fresh}
          onClick={() => choose(action)}
        >
          {action === "approve" ? `Approve step ${page.release?.step}` : LABELS[action]}
        </button>
      ))}
      {question && (
        <Confirm
          question={question}
          onConfirm={(request) => void act(request)}
          onClose={() => setQuestion(undefined)}
        />
      )}
      <div role="status">
        {notice && (
          <p class={`notice card ${notice.ok ? "good" : "bad"}`}>
            {sentence(notice.text)}
            <button type="button" aria-label="Dismiss" onClick={() => setNotice(undefined)}>
              ✕
            </button>
          </p>
        )}
      </div>
    </div>
  );
}

interface ConfirmProps {
  question: Question;
  onConfirm: (request: ActionRequest) => void;
  onClose: () => void;
}

function Confirm({ question, onConfirm, onClose }: ConfirmProps): VNode {
  const { action, seen } = question;
  const dialog = useRef<HTMLDialogElement>(null);
  const reason = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="card" aria-labelledby="question" onClose={onClose}>
      <form
        method="dialog"
        onSubmit={() => onConfirm(requestOf(question, reason.current?.value.trim() || undefined))}
      >
        <h2 id="question">
          {LABELS[action]} {seen.name}?
        </h2>
        <p class="muted">
          {seen.release && (
            <>
              Revision <code>{seen.release.revision}</code>{" "}
            </>
          )}
          in {seen.namespace}
        </p>
        <p>{consequence(question)}</p>
        <input
          ref={reason}
          maxLength={1024}
          aria-label="Reason"
          placeholder="Reason, for the record (optional)"
        />
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class={GRAVE.includes(action) ? "primary grave" : "primary"}>
            {LABELS[action]}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
