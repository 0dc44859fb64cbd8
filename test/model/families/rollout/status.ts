// What a Rollout's status says of its workload is so.

import { ROLLOUT } from "../../../../src/core/kinds.ts";
import { isDeleting } from "../../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../../src/core/writes.ts";
import { isServing, livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import { emptyBackends } from "../../cluster/proxy.ts";
import { openRelease, stableVersion } from "../../releases.ts";
import { isHeld } from "../../styles.ts";
import { PERSON, versionOf } from "../../world.ts";
import { type Evidence, neededOverride, type Story } from "../../promises/evidence.ts";
import { isPromoted } from "../../promises/truth.ts";
import { Violation } from "../../promises/violation.ts";
import type { Parties } from "../../promises/workload.ts";

const holds = (rollout, type: string): boolean =>
  rollout?.status?.conditions?.some((each) => each.type === type && each.status === "True") ?? false;

/** A release of no pods has no step to pass. */
const isSuccess = (story: Story): boolean =>
  isPromoted(story) || story.release.status.progress.outcome === "Skipped";

function fail(detail: string): never {
  throw new Violation("Truth", detail);
}

/** Returns the check to make whenever all is at rest. */
export function watchStatus({ world, user, proxy }: Parties, { stories }: Evidence): () => void {
  const ended = () => [...stories.values()].filter(({ release }) => release.status.progress.endedAt);

  world.listen(({ old, object, manager }) => {
    if (object.kind !== ROLLOUT.kind || manager !== FIELD_MANAGER) return;
    const last = ended().at(-1);
    if (holds(object, "Succeeded") && !holds(old, "Succeeded") && !(last && isSuccess(last)))
      fail(`status says Succeeded, and the last release was ${last?.release.status.progress.outcome}`);
  });

  function checkEnd(rollout): void {
    const { phase, message } = rollout.status;
    if (phase === "Healthy" && isHeld(world.get(user.manifests.workload)))
      fail("status says Healthy, and the workload is held");
    if (holds(rollout, "Succeeded") && neededOverride(ended().at(-1)) && phase === "Healthy") {
      if (!message.includes(PERSON) && !message.includes("unrecorded"))
        fail("status does not say who overrode the guard");
    }
  }

  function checkRunning(rollout, { status: { progress } }): void {
    const { phase, message } = rollout.status;
    if (phase === "Healthy" || holds(rollout, "Succeeded"))
      fail("status says that all is well, in mid-release");
    if (progress.outcome === "Aborted" && !holds(rollout, "Stalled"))
      fail("status does not show an aborted release as stalled");
    const serving = livePods(world).filter(isServing);
    const [service] = serving.length > 0 ? emptyBackends(proxy, serving) : [];
    if (service && !/endpoint|ready|fail/.test(message))
      fail(`Service ${service} has no ready pod, and status does not say so`);
  }

  /** A retry would end the wait, and so hide it. */
  function checkAborted({ status: { message } }, release): void {
    const isRestored = livePods(world).every(
      (pod) => isServing(pod) && versionOf(pod) === stableVersion(release),
    );
    if (isRestored && message.split("): ").at(-1).includes("pods of other revisions"))
      throw new Violation("Every release ends", `only stable pods are left, and it says "${message}"`);
  }

  return () => {
    const [rollout, release] = [world.get(ROLLOUT), openRelease(world)];
    if (rollout?.status && release?.status.progress.outcome === "Aborted") checkAborted(rollout, release);
    if (!rollout?.status || isDeleting(rollout)) return;
    if (!release) checkEnd(rollout);
    else if (release.spec.owner.uid === rollout.metadata.uid) checkRunning(rollout, release);
  };
}
