import type { Logger } from "pino";
import type { Notice } from "../../core/actions.ts";
import { derivedName } from "../../core/names.ts";
import { refOf } from "../../core/objects.ts";
import { timestampOf } from "../../core/time.ts";
import { FIELD_MANAGER } from "../../core/writes.ts";
import type { KubeClient } from "../kube/client.ts";
import { messageOf } from "../kube/errors.ts";

/** Events are a courtesy, so a failure is only logged. */
export async function sendEvent(
  client: KubeClient,
  { about, type, reason, message }: Notice,
  log: Logger,
): Promise<void> {
  const { namespace, name, uid, resourceVersion } = about.metadata;
  const time = timestampOf(Date.now());
  const event = {
    apiVersion: "v1",
    kind: "Event",
    metadata: { namespace, name: derivedName(name, `${reason.toLowerCase()}-${resourceVersion}`) },
    involvedObject: { ...refOf(about), uid },
    source: { component: FIELD_MANAGER },
    firstTimestamp: time,
    lastTimestamp: time,
    count: 1,
    type,
    reason,
    message,
  };
  await client
    .create(event)
    .catch((error: unknown) => log.debug({ namespace, name }, `an event was lost: ${messageOf(error)}`));
}
