// Empties a Release's outbox. This is a reconciler of its own, so no release waits for a receiver.

import { type Actions, type Key, merge } from "../../core/actions.ts";
import { RELEASE } from "../../core/kinds.ts";
import { edit } from "../../core/writes.ts";
import { isClusterGuard, opened } from "../../guards/coverage/privacy.ts";
import { type Reply, type Request, privilegesOf } from "../../guards/calls/request.ts";
import { isWorthRepeating, pauseAfter } from "../../guards/calls/retries.ts";
import type { AppliedGuard, Notification } from "../../guards/state.ts";
import type { Environment } from "../environment.ts";
import { isReadable } from "../records.ts";
import type { Release } from "../schema.ts";
import { payloadOf } from "./payloads.ts";

/** Together these try for about 20 minutes. */
const MOST_FAILURES = 11;
const LONGEST_PAUSE_MS = 5 * 60_000;
/** The next pass of a running release seals the guard anew. */
const SEALED: Reply = { ok: false, error: "its address is sealed with a key that has changed" };

export function deliverNotifications(key: Key, environment: Environment): Actions {
  const release = environment.snapshot.get<Release>({ ...RELEASE, ...key });
  const outbox = (release && isReadable(release) && release.status.guarding?.outbox) || [];
  if (!release || outbox.length === 0) return { done: true };
  // Each receiver gets its letters in order.
  const isFirst = (letter: Notification): boolean =>
    outbox.find(({ guard, receiver }) => guard === letter.guard && receiver === letter.receiver) === letter;
  const results = outbox.map((letter) =>
    isFirst(letter) ? deliver(letter, release, environment) : { kept: letter },
  );
  const left = results.flatMap(({ kept }) => kept ?? []);
  const record = edit(release, ({ status: { guarding } }) => {
    if (guarding) guarding.outbox = left.length > 0 ? left : undefined;
  });
  return merge({ record }, ...results);
}

function deliver(
  letter: Notification,
  release: Release,
  { ask, now, settings }: Environment,
): Actions & { kept?: Notification } {
  const { failures = 0, nextAt = now } = letter;
  if (now < nextAt) return { kept: letter, wakeAt: nextAt };
  const stored = release.status.guarding?.guards.find(({ id }) => id === letter.guard);
  const guard = stored && opened(stored, settings.sealingKey);
  const request = guard && requestOf(letter, guard, release);
  if (!request) return {};
  const reply = guard.sealed === undefined ? ask?.(request) : SEALED;
  if (!reply) return { kept: letter };
  if (reply.ok) return {};
  if (isWorthRepeating(reply) && failures < MOST_FAILURES) {
    return {
      kept: {
        ...letter,
        failures: failures + 1,
        nextAt: now + pauseAfter(reply, failures, LONGEST_PAUSE_MS),
      },
    };
  }
  const message = `${letter.guard}: receiver ${letter.receiver} did not get the ${letter.event} notification: ${reply.error}`;
  return { notices: [{ about: release, type: "Warning", reason: "NotDelivered", message }] };
}

/** Undefined once the receiver has been taken out of its guard. */
function requestOf(letter: Notification, guard: AppliedGuard, release: Release): Request | undefined {
  const receiver = guard.spec.notifications?.find(({ name }) => name === letter.receiver);
  if (!receiver) return undefined;
  const { namespace } = guard;
  const { type, url = "", urlFrom, signingKey } = receiver;
  return {
    ...(urlFrom && { confidential: true }),
    ...privilegesOf(isClusterGuard(guard)),
    occasion: [letter.guard, letter.receiver, letter.at, letter.failures].join(),
    method: "POST",
    url: urlFrom ? { namespace, ...urlFrom } : url,
    headers: { "content-type": "application/json" },
    body: JSON.stringify(payloadOf(type, letter, release)),
    signature: signingKey && { header: "x-sluice-signature-256", key: { namespace, ...signingKey } },
  };
}
