// Checks that a split of a VirtualService would do exactly what its step says, given its delegates and the others of
// its host.

import { nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Split } from "../../core/split.ts";
import { usersContent } from "../rules/editor.ts";
import { fullName } from "../rules/tree.ts";
import { delegatesOf, matchesOf, visibleVirtualServices } from "./delegates.ts";
import { requirePolicies } from "./destination-rules.ts";
import { covers, isCatchAll, narrowing } from "./matches.ts";
import { type IstioContext, namesService, type VirtualService } from "./spec.ts";
import { type IstioDiversion, type RuleLocation, takenBy } from "./twins.ts";
import { leadsToWorkload, rulesOf, twinsIn, virtualServiceEditor } from "./virtual-service.ts";

export function requireEffect(root: VirtualService, split: Split, context: IstioContext): void {
  const { namespace, stableService } = context;
  const { join } = virtualServiceEditor(context);
  const all = [root, ...delegatesOf(root, context)];
  for (const object of all) if (object.metadata.namespace !== namespace) requireUnconcerned(object, context);
  const objects = all
    .filter(({ metadata }) => metadata.namespace === namespace)
    .map((object) => ({ ...object, spec: usersContent(object, join, context).spec ?? {} }));
  if (!objects.some(({ spec }) => rulesOf(spec).some((rule) => leadsToWorkload(rule, context)))) {
    throw new Problem(
      `${nameOf(root)} has no rule that leads to Service ${stableService}, as host ${stableService} or ` +
        `${stableService}.${namespace}.svc.cluster.local and in a subset that has the workload's pods: add one`,
    );
  }
  requirePolicies(context);
  if (!split.matches) return;

  const diversions = objects
    .flatMap((object) => twinsIn(object, split, context))
    .flatMap(({ site, twin }) => twin.diversions.map((diversion) => ({ site, diversion })));
  for (const { site, diversion } of diversions) requireNoTheft(site, diversion, context);
  if (diversions.some(({ site, diversion }) => !isShadowed(site, diversion))) return;
  throw new Problem(
    `${nameOf(root)} has no http rule that sends Service ${stableService} a request with the matches ` +
      `${JSON.stringify(split.matches)}: change the matches`,
  );
}

function requireUnconcerned(delegate: VirtualService, context: IstioContext): void {
  const { stableService } = context;
  const hosts = rulesOf(delegate.spec ?? {}).flatMap(({ route = [] }) =>
    route.map((each) => each.destination?.host),
  );
  if (!hosts.some((host) => namesService(host, stableService, context, delegate.metadata.namespace))) return;
  throw new Problem(
    `The delegate ${fullName(delegate)} leads to Service ${stableService}, and a release changes nothing ` +
      `outside its namespace: move it to ${context.namespace}`,
  );
}

/**
 * True if an earlier rule takes all the requests of the diversion. A rule that delegates does not count, since it may
 * let them pass.
 */
function isShadowed({ object, index }: RuleLocation, diversion: IstioDiversion): boolean {
  const earlier = object.spec?.http?.slice(0, index).filter(({ delegate }) => !delegate) ?? [];
  return earlier.flatMap(matchesOf).some((match = {}) => covers(match, takenBy(diversion)));
}

/**
 * A gateway joins the VirtualServices of one host in no defined order, but puts their catch-all rules last. The twin
 * of a catch-all rule has a match, so it is not put last, and could get ahead of another VirtualService's rules.
 */
function requireNoTheft(
  { object, index }: RuleLocation,
  diversion: IstioDiversion,
  context: IstioContext,
): void {
  const { root } = diversion.entrance;
  if (!root && diversion.added.uri) {
    throw new Problem(
      `${nameOf(object)} has no hosts, and no VirtualService is seen to delegate to it, so it is not known ` +
        "which paths it gets: match a header or a query parameter",
    );
  }
  if (!root || gatewaysOf(root).length === 0 || !isCatchAll(diversion.from) || isCatchAll(takenBy(diversion)))
    return;
  const loses = ({ spec }: VirtualService): boolean =>
    (spec?.http ?? []).some((rule) =>
      matchesOf(rule).some(
        (match = {}) =>
          (rule.delegate || !isCatchAll(match)) && narrowing(match, diversion.added) !== "disjoint",
      ),
    );
  const victim = visibleVirtualServices(context).find((other) => sharesHost(root, other) && loses(other));
  if (!victim) return;
  throw new Problem(
    `${nameOf(object)}: a twin of the catch-all spec.http[${index}] could take requests from ` +
      `${fullName(victim)}, which has the same host and gateway. Make both delegates of one VirtualService, ` +
      "give the step a path, or use a weight",
  );
}

function sharesHost(a: VirtualService, b: VirtualService): boolean {
  const overlap = (ours: string[] = [], theirs: string[] = []): boolean =>
    ours.some((each) => theirs.includes(each));
  return (
    fullName(a) !== fullName(b) &&
    overlap(a.spec?.hosts, b.spec?.hosts) &&
    overlap(gatewaysOf(a), gatewaysOf(b))
  );
}

/** Sidecars use only one VirtualService for a host, so `mesh` does not count. */
function gatewaysOf({ metadata, spec }: VirtualService): string[] {
  return (spec?.gateways ?? [])
    .filter((gateway) => gateway !== "mesh")
    .map((gateway) => {
      const [name, namespace] = gateway.includes("/") ? gateway.split("/").reverse() : gateway.split(".");
      return `${namespace && namespace !== "." ? namespace : metadata.namespace}/${name}`;
    });
}
