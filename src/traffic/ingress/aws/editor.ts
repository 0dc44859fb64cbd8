// AWS has no canary Ingress, so the user's Ingress is edited: its backends are pointed at actions of our own.
// The user's own action annotations are only read, so the user can still edit them in mid-release.

import type {
  HTTPIngressPath,
  IngressBackend,
  IngressRule,
  IngressServiceBackend,
  IngressSpec,
} from "kubernetes-types/networking/v1.d.ts";
import { type KubeObject, nameOf } from "../../../core/objects.ts";
import { attempt, Problem } from "../../../core/problem.ts";
import type { RequestMatch, Split } from "../../../core/split.ts";
import { type RouteContent, contentOf } from "../../in-place.ts";
import type { RouteContext } from "../../router.ts";
import { alternatives } from "../../splits.ts";
import type { Annotations } from "../matches.ts";
import { backendsOf, noBackend } from "../paths.ts";
import {
  actionNamed,
  ACTIONS,
  type RuleCondition,
  CONDITIONS,
  conditionsOf,
  type Forward,
  forwardOf,
  TRANSFORMS,
  USE_ANNOTATION,
} from "./annotations.ts";
import { diverted, feedsStable, weighted } from "./forward.ts";
import { isMadeBySluice, isMadeFor, originOf, standInName, twinName } from "./names.ts";
import { targetSettings } from "./targets.ts";
import { conditionsFor, requireRoom, twinSpan } from "./twins.ts";

/** The Ingress without the actions and rules that were made for this Service. */
export function withoutActions(
  user: RouteContent<IngressSpec>,
  { stableService }: RouteContext,
): RouteContent<IngressSpec> {
  const restored = (backend: IngressBackend): IngressBackend | undefined => {
    const { name = "", port } = backend.service ?? {};
    if (port?.name !== USE_ANNOTATION || !isMadeFor(name, stableService)) return backend;
    const service = originOf(name, stableService, user.annotations);
    return service && { service };
  };
  const spec = mapBackends(user.spec, restored, (path) => {
    const backend = restored(path.backend);
    return backend ? [{ ...path, backend }] : [];
  });
  const isOurs = (key: string): boolean =>
    [ACTIONS, CONDITIONS, TRANSFORMS].some(
      (prefix) => key.startsWith(prefix) && isMadeFor(key.slice(prefix.length), stableService),
    );
  const annotations = Object.fromEntries(Object.entries(user.annotations).filter(([key]) => !isOurs(key)));
  return { ...user, spec, annotations };
}

export function withActions(
  ingress: KubeObject,
  split: Split,
  context: RouteContext,
): RouteContent<IngressSpec> {
  const user = withoutActions(contentOf(ingress), context);
  const steered = attempt(() => steer(user, split, targetSettings(ingress, context), context));
  if (steered instanceof Problem) throw new Problem(`${nameOf(ingress)} cannot be split: ${steered.message}`);
  if (steered) return steered;
  throw noBackend(ingress, context);
}

/**
 * The canary Service's ports that the backends lead to. It starts from the backends, since an apply resets those but
 * leaves our actions.
 */
export function canaryPorts(
  { spec, annotations }: RouteContent<IngressSpec>,
  context: RouteContext,
): string[] {
  return backendsOf(spec)
    .filter(({ name }) => isMadeFor(name, context.stableService))
    .flatMap((backend) => forwardOf(backend, annotations)?.targetGroups ?? [])
    .flatMap(({ serviceName, servicePort }) =>
      serviceName === context.canaryService ? String(servicePort) : [],
    );
}

/** Undefined if no backend leads to the Service. */
function steer(
  user: RouteContent<IngressSpec>,
  split: Split,
  settings: Annotations,
  context: RouteContext,
): RouteContent<IngressSpec> | undefined {
  const { stableService } = context;
  const annotations = { ...user.annotations };
  const matches = alternatives(split);
  const met = new Set<RequestMatch>();
  let leads = false;

  /** The backend's action, if it sends requests to the stable Service. */
  function stableForward({ service }: IngressBackend): Forward | undefined {
    const forward = service && forwardOf(service, user.annotations);
    if (!forward || !feedsStable(forward, context)) return undefined;
    if (isMadeBySluice(service.name))
      throw new Problem("the release of another Service is splitting an action that they share; let it end");
    leads = true;
    return forward;
  }

  /** Defines an action. Conditions and transforms are looked up by the action's name, so those of `like` are copied. */
  function define(
    name: string,
    like: IngressServiceBackend,
    forward: Forward,
    conditions: RuleCondition[],
  ): IngressBackend {
    annotations[ACTIONS + name] = JSON.stringify({ type: "forward", forwardConfig: forward });
    if (conditions.length > 0) annotations[CONDITIONS + name] = JSON.stringify(conditions);
    const transforms = user.annotations[TRANSFORMS + like.name];
    if (transforms !== undefined) annotations[TRANSFORMS + name] = transforms;
    return { service: actionNamed(name) };
  }

  function standIn(backend: IngressBackend): IngressBackend {
    const [forward, { service }] = [stableForward(backend), backend];
    if (!forward || !service) return backend;
    if (matches.length > 0)
      throw new Problem("its defaultBackend can have no conditions; use a weight, or a path");
    const shared = weighted(forward, split.weight ?? 0, settings, context);
    return define(
      standInName(service, stableService),
      service,
      shared,
      conditionsOf(service, user.annotations),
    );
  }

  function twinsOf(path: HTTPIngressPath, { host, http }: IngressRule): HTTPIngressPath[] {
    const [forward, { service }] = [stableForward(path.backend), path.backend];
    if (!forward || !service) return [];
    return matches.flatMap((match, index) => {
      const span = twinSpan(path, match, http?.paths ?? [], user.annotations);
      if (!span) return [];
      met.add(match);
      const conditions = [...conditionsOf(service, user.annotations), ...conditionsFor(match)];
      const backend = define(
        twinName(service, index, stableService),
        service,
        diverted(forward, context),
        conditions,
      );
      requireRoom({ ...span, host, backend }, conditions);
      return [{ ...span, backend }];
    });
  }

  const spec = mapBackends(user.spec, standIn, (path, rule) =>
    matches.length > 0 ? [...twinsOf(path, rule), path] : [{ ...path, backend: standIn(path.backend) }],
  );
  if (!leads) return undefined;
  const unmet = matches.find((match) => !met.has(match));
  if (unmet) throw new Problem(`no request for ${unmet.path?.value} leads to Service ${stableService}`);
  return { ...user, spec, annotations };
}

function mapBackends(
  spec: IngressSpec,
  onDefault: (backend: IngressBackend) => IngressBackend | undefined,
  onPath: (path: HTTPIngressPath, rule: IngressRule) => HTTPIngressPath[],
): IngressSpec {
  const onRule = (rule: IngressRule): IngressRule[] => {
    const paths = rule.http?.paths.flatMap((path) => onPath(path, rule));
    // The API server refuses a rule in which the user left only our twins.
    return paths ? (paths.length > 0 ? [{ ...rule, http: { paths } }] : []) : [rule];
  };
  return {
    ...spec,
    ...(spec.defaultBackend && { defaultBackend: onDefault(spec.defaultBackend) }),
    ...(spec.rules && { rules: spec.rules.flatMap(onRule) }),
  };
}
