import { reconcileProfile } from "../../apis/sluice/profile/reconcile.ts";
import type { Actions } from "../../core/actions.ts";
import type { Environment } from "../../release/environment.ts";
import { registerProfile } from "../admission/workloads/profiles.ts";
import { messageOf } from "../kube/errors.ts";
import { Controller, type Runtime } from "./controller.ts";

const VERBS = ["get", "list", "watch", "patch"];

/** No watch reports a change of our RBAC rights, so we poll: often while a right is missing. */
const RECHECK_MS = { lacking: 3000, granted: 60_000 };

interface Rights {
  resource: string;
  missing?: string[];
  /** Infinite while we are asking. */
  dueAt: number;
}

/** Reconciles WorkloadProfiles, and asks the API server whether we may manage the kind that each describes. */
export function profileController(runtime: Runtime): Controller<{ name: string }> {
  const { client, log } = runtime;
  const known = new Map<string, Rights>();

  const isAllowed = async (resourceAttributes: object): Promise<boolean> => {
    const path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
    const review = await client.request<{ status: { allowed: boolean } }>("POST", path, {
      spec: { resourceAttributes },
    });
    return review.status.allowed;
  };
  const ask = async (name: string, group: string, rights: Rights): Promise<void> => {
    rights.dueAt = Number.POSITIVE_INFINITY;
    try {
      const allowed = await Promise.all(
        VERBS.map((verb) => isAllowed({ verb, group, resource: rights.resource })),
      );
      rights.missing = VERBS.filter((_, index) => !allowed[index]);
    } catch (error) {
      log.warn({ profile: name, cause: messageOf(error) }, "cannot check the controller's permissions");
    }
    rights.dueAt = Date.now() + (rights.missing?.length === 0 ? RECHECK_MS.granted : RECHECK_MS.lacking);
    controller.add({ name });
  };

  const reconcile = ({ name }: { name: string }, environment: Environment): Actions => {
    const missingVerbs = (group: string, resource: string): string[] | undefined => {
      const rights = known.get(name) ?? { resource, dueAt: 0 };
      known.set(name, rights);
      if (environment.now >= rights.dueAt) void ask(name, group, rights);
      return rights.missing;
    };
    const actions = reconcileProfile(name, environment, { missingVerbs, register: registerProfile });
    if (actions.done) known.delete(name);
    const { dueAt = 0 } = known.get(name) ?? {};
    return { ...actions, wakeAt: dueAt > environment.now && Number.isFinite(dueAt) ? dueAt : undefined };
  };
  const controller = new Controller({ name: "profile", reconcile }, runtime);
  return controller;
}
