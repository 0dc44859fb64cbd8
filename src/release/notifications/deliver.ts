// Empties a Release's outbox. This is a reconciler of its own, so no release waits for a receiver.

import { type Actions, type Key, merge } from "../../core/actions.ts";
import { RELEASE } from "../../core/kinds.ts";
import { edit } from "../../core/writes.ts";
import { privilegesOf, type Reply, type Request } from "../../guards/calls/request.ts";
import { isWorthRepeating, pauseAfter } from "../../guards/calls/retries.ts";
import { isClusterGuard, opened } from "../../guards/coverage/privacy.ts";
import type { AppliedGuard, Notification } from "../../guards/state.ts";
import type { Environment } from "../environment.ts";
import { isReadable } from "../records.ts";
import type { Release } from "../schema.ts";
import { payloadOf } from "./payloads.ts";

/** Together these try for about 20 minutes. */
const MOST_FAILURES = 11;
const BACKOFF = { firstMs: 1000, longestMs: 5 * 60_000 };
/** This is tried again: the next pass of a running release copies the guard anew, with today's key. */
const SEALED: Reply = { ok: false, error: "its address is sealed with a key that has changed" };

export function deliverNotifications(key: Key, environment: Environment): Actions {
  const release = environment.snapshot.get<Release>({ ...RELEASE, ...key });
  const outbox = (release && isReadable(release) && release.status.guarding?.outbox) || [];
  if (!release || outbox.length === 0) return { done: true };
  // Each receiver gets its notifications in order.
  const isFirst = (notification: Notification): boolean =>
    outbox.find(
      ({ guard, receiver }) => guard === notification.guard && receiver === notification.receiver,
    ) === notification;
  const results = outbox.map((notification) =>
    isFirst(notification) ? deliver(notification, release, environment) : { kept: notification },
  );
  const left = results.flatMap(({ kept }) => kept ?? []);
  const record = edit(release, ({ status: { guarding } }) => {
    if (guarding) guarding.outbox = left.length > 0 ? left : undefined;
  });
  return merge({ record }, ...results);
}

function deliver(
  notification: Notification,
  release: Release,
  { ask, now, settings }: Environment,
): Actions & { kept?: Notification } {
  const { failures = 0, nextAt = now } = notification;
  if (now < nextAt) return { kept: notification, wakeAt: nextAt };
  const stored = release.status.guarding?.guards.find(({ id }) => id === notification.guard);
  const guard = stored && opened(stored, settings.sealingKey);
  const request = guard && requestOf(notification, guard, release);
  if (!request) return {};
  const reply = guard.sealed === undefined ? ask?.(request) : SEALED;
  if (!reply) return { kept: notification };
  if (reply.ok) return {};
  if (isWorthRepeating(reply) && failures < MOST_FAILURES) {
    return {
      kept: {
        ...notification,
        failures: failures + 1,
        nextAt: now + pauseAfter(reply, failures, BACKOFF),
      },
    };
  }
  const message = `${notification.guard}: receiver ${notification.receiver} did not get the ${notification.event} notification: ${reply.error}`;
  return { notices: [{ about: release, type: "Warning", reason: "NotDelivered", message }] };
}

/** Undefined once the receiver has been taken out of its guard. */
function requestOf(notification: Notification, guard: AppliedGuard, release: Release): Request | undefined {
  const receiver = guard.spec.notifications?.find(({ name }) => name === notification.receiver);
  if (!receiver) return undefined;
  const { namespace } = guard;
  const { type, url = "", urlFrom, signingKey } = receiver;
  return {
    ...(urlFrom && { confidential: true }),
    ...privilegesOf(isClusterGuard(guard)),
    occasion: [notification.guard, notification.receiver, notification.at, notification.failures].join(),
    method: "POST",
    url: urlFrom ? { namespace, ...urlFrom } : url,
    headers: { "content-type": "application/json" },
    body: JSON.stringify(payloadOf(type, notification, release)),
    signature: signingKey && { header: "x-sluice-signature-256", key: { namespace, ...signingKey } },
  };
}
