import type { Pod } from "../../core/kinds.ts";
import { ROLLOUT_BATCH_ID, ROLLOUT_ID } from "../../core/kruise-keys.ts";
import { mark } from "../../core/objects.ts";
import { edit, type Write } from "../../core/writes.ts";
import { CONTROLLER_REVISION_HASH } from "../template.ts";

interface Batches {
  releaseId: string;
  revision: string;
  /** The total of new pods at each step so far. */
  totals: number[];
}

/**
 * Labels new pods with their release and batch. With totals 1, 3 and 6, the batches hold 1, 2 and 3 pods.
 * A pod keeps a valid label, and the others fill what is short, in the order given and highest batch first.
 */
export function labelBatches(pods: Pod[], { releaseId, revision, totals }: Batches): Write[] {
  const short = totals.map((total, index) => total - Math.max(0, ...totals.slice(0, index)));
  const unlabelled: Pod[] = [];
  for (const pod of pods) {
    const { [ROLLOUT_ID]: id, [ROLLOUT_BATCH_ID]: batch } = pod.metadata.labels ?? {};
    const index = Number(batch) - 1;
    if (id !== releaseId || !(index >= 0)) unlabelled.push(pod);
    else if (short[index] !== undefined) short[index] -= 1;
  }
  const vacancies: number[] = [];
  // A batch may be far larger than the pods that exist.
  for (const [index, count] of [...short.entries()].reverse()) {
    for (let left = count; left > 0 && vacancies.length < unlabelled.length; left--)
      vacancies.push(index + 1);
  }
  const writes = unlabelled.slice(0, vacancies.length).flatMap((pod, index) =>
    edit(pod, (draft) =>
      mark(draft, "labels", {
        [ROLLOUT_ID]: releaseId,
        [ROLLOUT_BATCH_ID]: String(vacancies[index]),
        [CONTROLLER_REVISION_HASH]: pod.metadata.labels?.[CONTROLLER_REVISION_HASH] ?? revision,
      }),
    ),
  );
  // Only clients read these labels.
  return writes.map((write) => ({ ...write, optional: true }));
}

/** What status adds while the labels among these moves are refused. */
export function missingLabels(moves: Write[], refusal: string | undefined): string {
  const isMissing = refusal !== undefined && moves.some(({ optional }) => optional);
  return isMissing ? `; the new pods' batch labels are missing (${refusal})` : "";
}
