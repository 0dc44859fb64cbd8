// Sets the members up as the operator's flags say.

import type { Logger } from "pino";
import { Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { type AdmissionObject, MUTATING } from "../admission/manifests.ts";
import { PROFILE_WEBHOOKS } from "../admission/workloads/profiles.ts";
import type { ObjectCache } from "../kube/cache/cache.ts";
import { KubeClient } from "../kube/client.ts";
import type { Directory, MemberEntry } from "./directory.ts";
import { holdsFor } from "./holds.ts";
import type { LoginPolicy } from "./login.ts";
import { Members } from "./members.ts";

const TIMEOUT_MS = 15_000;

export interface HubSettings extends LoginPolicy {
  /** Where the members' API servers reach our webhooks. */
  url: string | undefined;
}

interface HubOptions {
  settings: HubSettings;
  directory: Directory;
  /** The cache of the hub's own objects. */
  cache: ObjectCache;
  /** The limit on requests a second, for each member. */
  qps: number;
  log: Logger;
}

export function connectMembers({ settings, directory, cache, qps, log }: HubOptions): Members {
  return new Members({
    directory,
    log,
    connect: (entry) => clientOf(entry, settings, qps),
    async holds(member) {
      if (settings.url === undefined)
        throw new Problem("its updates cannot be held: start the controller with --member-webhook-url");
      // Every heartbeat reads this again, so no callback is needed for changes.
      return holdsFor(member, await cache.read("member holds", ownConfigurations, () => {}), settings.url);
    },
  });
}

export async function clientOf(
  { kubeconfig }: MemberEntry,
  policy: LoginPolicy,
  qps?: number,
): Promise<KubeClient> {
  if (kubeconfig instanceof Problem) throw kubeconfig;
  // The YAML parser behind this is large, and most hubs have no members.
  const { memberLogin } = await import("./login.ts");
  return new KubeClient(await memberLogin(kubeconfig, policy), { qps, timeoutMs: TIMEOUT_MS });
}

function ownConfigurations(snapshot: Snapshot): AdmissionObject[] {
  const [main, profiles] = [MUTATING, PROFILE_WEBHOOKS].map((ref) => snapshot.get<AdmissionObject>(ref));
  if (!main) throw new Problem(`the hub's ${MUTATING.name} is missing: restart the controller`);
  return profiles ? [main, profiles] : [main];
}
