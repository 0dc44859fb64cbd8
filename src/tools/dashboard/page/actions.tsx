import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Action, ACTIONS, USER_COMMANDS } from "../../client/commands.ts";
import type { OwnerPage, ActionRequest } from "../protocol.ts";
import { sentence } from "./parts.tsx";
import { send } from "./server.ts";
import { subjectOf } from "./subject.ts";

const NOTICE_MS = 8000;

/**
 * The page's data at the time of the click. The action applies only to that state, whatever changes behind the
 * dialog.
 */
interface Question {
  action: Action;
  seen: OwnerPage;
}

const buttonOf = (action: Action) => USER_COMMANDS[action].button;
const isGrave = (action: Action): boolean => buttonOf(action)?.isGrave === true;

/** What the release waits for comes first. */
function offered(page: OwnerPage): Action[] {
  const possible = new Set([
    ...page.actions,
    ...ACTIONS.filter((action) => buttonOf(action)?.isOffered?.(page)),
  ]);
  return [...possible].toSorted((a, b) => Number(isGrave(a)) - Number(isGrave(b)));
}

function requestOf({ action, seen }: Question, reason?: string): ActionRequest {
  const running = seen.release?.endedAt ? undefined : seen.release;
  // Only an approval or an override is tied to the step. An abort or a pause must not fail because the release moved
  // on.
  const step = buttonOf(action)?.namesStep ? running?.step : undefined;
  return { subject: subjectOf(seen), action, state: running?.state, step, reason };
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
          class={isGrave(action) ? "grave" : index === 0 && page.actions.length > 0 ? "primary" : undefined}
          // Not `disabled`, which would take the keyboard's focus away.
          aria-disabled={busy || !fresh}
          onClick={() => choose(action)}
        >
          {action === "approve" ? `Approve step ${page.release?.step}` : buttonOf(action)?.label}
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
          {buttonOf(action)?.label} {seen.name}?
        </h2>
        <p class="muted">
          {seen.release && (
            <>
              Revision <code>{seen.release.revision}</code>{" "}
            </>
          )}
          in {seen.namespace}
        </p>
        <p>{buttonOf(action)?.consequence(seen)}</p>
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
          <button type="submit" class={isGrave(action) ? "primary grave" : "primary"}>
            {buttonOf(action)?.label}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
