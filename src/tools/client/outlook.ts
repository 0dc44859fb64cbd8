// What the next update of a workload under a policy would get, as far as the caller may read. Pure.

import { requiredGuardsOf } from "../../apis/sluice/policy/guards.ts";
import { DEFAULT_POLICY, policyOf } from "../../apis/sluice/policy/lookup.ts";
import type { Policy } from "../../apis/sluice/policy/schema.ts";
import { mechanismIn } from "../../apis/sluice/policy/style.ts";
import { type Terms, termsOf } from "../../apis/sluice/policy/terms.ts";
import { CLUSTER_ROLLOUT_POLICY, ROLLOUT_POLICY } from "../../core/kinds.ts";
import { type Kind, type KubeObject, type ObjectRef, refOf } from "../../core/objects.ts";
import { attempt, Problem, readable } from "../../core/problem.ts";
import type { Query, Snapshot } from "../../core/snapshot.ts";
import type { Guard } from "../../guards/schema/guard.ts";
import { defaultSettings, type Environment } from "../../release/environment.ts";
import { DEFAULT_NAMESPACE } from "../../runtime/names.ts";

export interface Outlook {
  /** Absent if there is none, or the caller may not read it. */
  policy?: Policy;
  /** With no `policy`, only the Services and routes in them are true. */
  terms?: Terms;
  /** Those that exist, if all do. */
  requiredGuards: Guard[];
  /** What would hold the update. Absent also if the cause may be one of the `unread`. */
  problem?: string;
  /** The kinds that the caller may not read, or only in the workload's namespace. */
  unread: string[];
}

export function outlookOf(workload: KubeObject, cluster: Snapshot): Outlook {
  const { snapshot, refused } = asFarAsAllowed(cluster, workload.metadata.namespace);
  const environment = environmentOn(snapshot, () => refused.push("script"));
  const found = attempt(() => policyOf(workload, snapshot));
  // The built-in one applies only if no policy of its name exists.
  const isGuess = [ROLLOUT_POLICY, CLUSTER_ROLLOUT_POLICY].some(({ kind }) => refused.includes(kind));
  if (found instanceof Problem || (isGuess && found.metadata.uid === undefined)) {
    const problem = found instanceof Problem && !isGuess ? found.message : undefined;
    const terms = readable(() => termsOf(DEFAULT_POLICY, workload, undefined, environment));
    return { terms, requiredGuards: [], problem, unread: [...new Set(refused)] };
  }
  const sure = <T>(compute: () => T): { value?: T; problem?: string } => {
    const before = refused.length;
    const value = attempt(compute);
    if (!(value instanceof Problem)) return { value };
    return refused.length === before ? { problem: value.message } : {};
  };
  const before = refused.length;
  const { value: terms, problem } = sure(() => termsOf(found, workload, undefined, environment));
  const ofRoutes = refused.length === before ? terms?.policy.problem : undefined;
  const style = sure(() => terms && mechanismIn(terms.style, workload));
  const required = sure(() => terms && requiredGuardsOf(terms.policy, refOf(workload), snapshot));
  return {
    policy: found,
    terms,
    requiredGuards: required.value ?? [],
    problem: problem ?? style.problem ?? ofRoutes ?? required.problem,
    unread: [...new Set(refused)],
  };
}

/** Users' scripts are in the controller's namespace, and are the controller's to run. */
function environmentOn(snapshot: Snapshot, onScript: () => void): Environment {
  const runScript = (): never => {
    onScript();
    throw new Problem("only the controller runs scripts");
  };
  return { snapshot, now: 0, settings: defaultSettings(DEFAULT_NAMESPACE), runScript };
}

/** What the caller may not read seems absent, and its kind is noted. */
function asFarAsAllowed(
  cluster: Snapshot,
  namespace: string | undefined,
): { snapshot: Snapshot; refused: string[] } {
  const refused: string[] = [];
  const allowed = <T>({ kind }: Kind, read: () => T): T | undefined => {
    const result = attempt(read);
    if (!(result instanceof Problem)) return result;
    refused.push(kind);
    return undefined;
  };
  const snapshot: Snapshot = {
    get: <T extends KubeObject>(ref: ObjectRef) => allowed(ref, () => cluster.get<T>(ref)),
    list: <T extends KubeObject>(query: Query) =>
      allowed(query, () => cluster.list<T>(query)) ??
      (query.namespace ? undefined : readable(() => cluster.list<T>({ ...query, namespace }))) ??
      [],
  };
  return { snapshot, refused };
}
