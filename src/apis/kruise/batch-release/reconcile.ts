// A BatchRelease that a user made. One that belongs to a Rollout is only a view of its release.

import type { Actions, Key } from "../../../core/actions.ts";
import { BATCH_RELEASE } from "../../../core/kinds.ts";
import { BATCH_RELEASE_FINALIZER } from "../../../core/kruise-keys.ts";
import { isDeleting, setFinalizer } from "../../../core/objects.ts";
import { edit, editStatus } from "../../../core/writes.ts";
import type { Environment } from "../../../release/environment.ts";
import { pass } from "../../../release/pass.ts";
import { gaveWay, isOpen, prune, record, releasesOf, supersede } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { lendLabels } from "../../lent.ts";
import { proceed } from "../../proceed.ts";
import { endedBefore, markServed, servedOf } from "../../served.ts";
import { showingSetbacks, type StatusLine } from "../../setbacks.ts";
import { endedMessage } from "../../words.ts";
import { isView } from "../rollout/batch-view.ts";
import type { BatchRelease, BatchReleaseStatus } from "../schema/batch-release.ts";
import { begin, recover } from "./begin.ts";
import { ledgerFor, mandateOf } from "./mandate.ts";
import { batchStatus, observedSpec } from "./status.ts";

export function reconcileBatchRelease(key: Key, environment: Environment): Actions {
  const found = environment.snapshot.get<BatchRelease>({ ...BATCH_RELEASE, ...key });
  const batchRelease = found && !isView(found) ? found : undefined;
  const status: StatusLine | undefined = batchRelease && {
    message: batchRelease.status?.message,
    show: (message) => restate(batchRelease, message),
  };
  return showingSetbacks(() => reconcile(key, batchRelease, environment), status, environment);
}

function reconcile(key: Key, batchRelease: BatchRelease | undefined, environment: Environment): Actions {
  const releases = releasesOf(environment.snapshot, { ...BATCH_RELEASE, ...key });
  const [open, successor] = releases.filter(isOpen);
  if (open && successor) return { record: supersede(open, environment.now) };
  if (open)
    return run(
      open,
      batchRelease?.metadata.uid === open.spec.owner.uid ? batchRelease : undefined,
      environment,
    );

  const deleting = !batchRelease || isDeleting(batchRelease);
  const recovery = batchRelease && deleting ? recover(batchRelease, environment.snapshot) : [];
  if (recovery.length > 0) return { record: recovery };
  const pruned = prune(releases, deleting ? 0 : 1);
  if (pruned.length > 0) return { writes: pruned };
  if (!batchRelease) return { done: true };
  const finalizer = edit(batchRelease, (draft) => setFinalizer(draft, BATCH_RELEASE_FINALIZER, !deleting));
  if (deleting || finalizer.length > 0) return { writes: finalizer };
  return beginOrFinish(batchRelease, releases, environment);
}

function beginOrFinish(batchRelease: BatchRelease, releases: Release[], environment: Environment): Actions {
  const ended = releases.find(
    (release) => release.spec.owner.uid === batchRelease.metadata.uid && !gaveWay(release),
  );
  if (!ended && batchRelease.status?.phase !== "Completed" && servedOf(batchRelease) !== "ended")
    return { record: begin(batchRelease, environment.snapshot) };
  const served = edit(batchRelease, (draft) => markServed(draft, "ended"));
  if (served.length > 0) return { record: served };
  if (!ended && batchRelease.status?.phase === "Completed") return {};
  const message = ended ? endedMessage(ended) : endedBefore(batchRelease);
  return report(batchRelease, { ...batchRelease.status, phase: "Completed", message });
}

function run(release: Release, batchRelease: BatchRelease | undefined, environment: Environment): Actions {
  const served = batchRelease ? edit(batchRelease, (draft) => markServed(draft, "begun")) : [];
  if (served.length > 0) return { record: served };
  const result = pass(
    release,
    { ...mandateOf(release, batchRelease, environment), ownsPause: true },
    environment,
  );
  if (result.state === "superseded")
    return batchRelease ? { record: begin(batchRelease, environment.snapshot, result.release) } : {};
  const labels = lendLabels(result);
  if (labels.length > 0 && !environment.refusal) return { record: labels };
  const recorded = record(release, {
    ...result.release,
    status: { ...result.release.status, ledger: ledgerFor(batchRelease) },
  });
  if (result.state === "ended") return { record: recorded };
  const status = batchRelease && batchStatus(batchRelease, result, environment);
  const writes = batchRelease ? editStatus(batchRelease, status) : [];
  const essence = (of?: BatchReleaseStatus): string =>
    [
      of?.observedGeneration,
      of?.phase,
      of?.canaryStatus?.currentBatch,
      of?.canaryStatus?.batchState === "Ready",
    ].join();
  const urgent = essence(status) !== essence(batchRelease?.status);
  return { ...proceed(result, environment, urgent ? { writes } : { lazy: writes }), record: recorded };
}

function report(batchRelease: BatchRelease, status: BatchReleaseStatus): Actions {
  return { writes: editStatus(batchRelease, { ...status, ...observedSpec(batchRelease) }) };
}

/** The present status, with another message. */
function restate(batchRelease: BatchRelease, message: string): Actions {
  return report(batchRelease, {
    phase: "Preparing",
    observedWorkloadReplicas: -1,
    ...batchRelease.status,
    message,
  });
}
