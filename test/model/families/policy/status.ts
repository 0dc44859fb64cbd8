// What a Release and the workload's annotation say is so, and a release that is held says why.

import { PROBLEM } from "../../../../src/core/keys.ts";
import { isDeleting } from "../../../../src/core/objects.ts";
import { isServing } from "../../../../src/rehearsal/cluster/pods.ts";
import { emptyBackends } from "../../cluster/proxy.ts";
import { Violation } from "../../promises/violation.ts";
import type { Watched } from "../../promises/watch.ts";
import { isPastSteps, isRunning } from "../../releases.ts";
import { isHeld } from "../../styles.ts";
import { isSteered } from "../rollout/user.ts";
import { POLICIES } from "./manifests.ts";
import type { Policies } from "./terms.ts";
import type { User } from "./user.ts";

export const problemOn = (workload): string | undefined => workload?.metadata.annotations?.[PROBLEM];

function fail(detail: string): never {
  throw new Violation("Truth", detail);
}

/** Call it whenever all is at rest. */
export function checkStatus(watched: Watched, user: User, policies: Policies): void {
  const [{ live, release }] = watched.workloads;
  if (release?.spec.policy) checkRunning(watched, policies);
  if (!live || isDeleting(live)) return;
  const name = user.policyOf(live);
  const [lacksPolicy, waits] = [
    name && name !== "default" && !user.live(POLICIES[name]),
    name && isHeld(live) && !release,
  ];
  const problem = problemOn(live);
  if (problem && !lacksPolicy && !waits) fail(`the workload still says "${problem}"`);
  if (release || isSteered(watched.world)) return;
  if (lacksPolicy && !problem?.includes(name))
    fail(`there is no policy ${name}, and the workload does not say so`);
  if (waits && !problem) fail("the workload is held with no release, and does not say why");
}

function checkRunning({ workloads: [{ release, pods, live }], proxy }: Watched, policies: Policies): void {
  const { message = "", phase, progress } = release.status;
  const serving = pods.filter(isServing);
  const [service] = serving.length > 0 ? emptyBackends(proxy, serving) : [];
  if (service && !/endpoint|ready|fail/.test(message))
    fail(`Service ${service} has no ready pod, and status does not say so`);
  if (progress.outcome === "Aborted" && phase !== "Aborted") fail(`an aborted release is shown as ${phase}`);
  if (!live || !isRunning(release) || isPastSteps(progress)) return;
  const lacks =
    policies.lacksGuard || policies.termsOf(release).every((terms) => policies.lacksPolicy(terms));
  if (lacks && !["Held", "Paused"].includes(phase))
    fail(`a release that lacks its policy or guard is shown as ${phase}`);
}
