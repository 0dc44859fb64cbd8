// Splits every rule of one VirtualService that leads to the workload, and no other.

import { sum } from "../../core/numbers.ts";
import { nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { HeaderModifier, Split } from "../../core/split.ts";
import { type Backends, feeds, MAX_TOTAL_WEIGHT, splitBackends } from "../rules/backends.ts";
import type { SpecEditor } from "../rules/editor.ts";
import { joinRules, twinId } from "../rules/join.ts";
import { alternatives } from "../splits.ts";
import type { CanaryOf } from "../weights.ts";
import { type Entrance, entrancesOf } from "./delegates.ts";
import { canarySubset, isCanarySubset, selectsWorkload } from "./destination-rules.ts";
import { requireOwnHeaders, withModifier } from "./headers.ts";
import { istioMatch } from "./matches.ts";
import {
  canaryHost,
  type IstioContext,
  type IstioRule,
  namesService,
  PROTOCOLS,
  type RouteDestination,
  usesSubsets,
  type VirtualService,
  type VirtualServiceSpec,
} from "./spec.ts";
import { type RuleLocation, type Twin, twinsOf } from "./twins.ts";

export function virtualServiceEditor(context: IstioContext): SpecEditor<VirtualServiceSpec> {
  const backends = targetsOf(context);
  return {
    concerns: (_object, spec) => rulesOf(spec).some((rule) => leadsToWorkload(rule, context)),

    neighbours: (spec) =>
      rulesOf(spec)
        .filter((rule) => leadsToWorkload(rule, context))
        .flatMap(({ route = [] }) =>
          route.flatMap(({ destination }) => destination?.host?.split(".")[0] ?? []),
        ),

    split(object, spec, split) {
      const hasOwnCanary = rulesOf(spec).some(({ route = [] }) => route.some(backends.isCanary));
      if (hasOwnCanary && !usesSubsets(context)) {
        throw new Problem(
          `${nameOf(object)} already leads to Service ${context.canaryService}, which a release makes and ` +
            "deletes: remove that destination",
        );
      }
      const user = { ...object, spec } as VirtualService;
      if (!split.matches)
        return { spec: withWeight(user, split, context), twins: hasOwnCanary ? [] : undefined };
      const added = twinsIn(user, split, context).map(({ site, twin }) => ({
        index: site.index,
        rule: twinRule(site, twin, split.requestHeaderModifier, context),
      }));
      const http = spec.http?.flatMap((rule, index) => [
        ...added.filter((twin) => twin.index === index).map((twin) => twin.rule),
        rule,
      ]);
      return { spec: { ...spec, http }, twins: added.map(({ rule }) => twinId(rule)) };
    },

    join: (spec, { original, twins }) =>
      mapProtocols(spec, (rules, protocol) => {
        const past = {
          original: original && (original[protocol] ?? []),
          twins: twins && protocol !== "http" ? [] : twins,
        };
        return joinRules(rules, past, "route", backends);
      }),
  };
}

export function rulesOf(spec: VirtualServiceSpec): IstioRule[] {
  return PROTOCOLS.flatMap((protocol) => spec[protocol] ?? []);
}

export function leadsToWorkload({ route = [] }: IstioRule, context: IstioContext): boolean {
  return feeds(route, targetsOf(context), canaryOf(context));
}

/**
 * The twins of every rule that leads to the workload. Those of the step's last match come first, as in Kruise
 * Rollouts.
 */
export function twinsIn(
  object: VirtualService,
  split: Split,
  context: IstioContext,
): { site: RuleLocation; twin: Twin }[] {
  const rules = [...(object.spec?.http ?? []).entries()].filter(([, rule]) => leadsToWorkload(rule, context));
  const entrances = rules.length > 0 ? entrancesOf(object, context) : [];
  const wanted = alternatives(split).map(istioMatch).reverse();
  return rules.flatMap(([index, rule]) => {
    const site = { object, entrances, rule, index };
    return wanted.flatMap((match) => twinsOf(site, match)).map((twin) => ({ site, twin }));
  });
}

function twinRule(
  site: RuleLocation,
  { changes }: Twin,
  modifier: HeaderModifier | undefined,
  context: IstioContext,
): IstioRule {
  const { object, entrances, rule, index } = site;
  const { route = [] } = rule;
  requireOwnHeaders(`${nameOf(object)}: spec.http[${index}]`, holdersOf(rule, entrances), modifier);
  // The header change goes on the rule, as in Kruise Rollouts. It goes on the destination instead if it would
  // otherwise reach other destinations, or override the header changes of a delegating rule.
  const inRule = route.length === 1 && !entrances.some((entrance) => entrance.rule?.headers);
  const toCanary = canaryOf(context, inRule ? undefined : modifier);
  const twin = { ...rule, ...changes, route: route.map((target) => toCanary(target) ?? target) };
  return inRule ? withModifier(twin, modifier) : twin;
}

function withWeight(object: VirtualService, split: Split, context: IstioContext): VirtualServiceSpec {
  const { weight = 0, requestHeaderModifier } = split;
  return mapProtocols(object.spec ?? {}, (rules, protocol) =>
    rules.map((rule, index) => {
      if (!leadsToWorkload(rule, context)) return rule;
      const title = `${nameOf(object)}: spec.${protocol}[${index}]`;
      const modifier = protocol === "http" ? requestHeaderModifier : undefined;
      if (modifier) requireOwnHeaders(title, holdersOf(rule, entrancesOf(object, context)), modifier);
      const route = splitBackends(rule.route ?? [], weight, targetsOf(context), canaryOf(context, modifier));
      if (sum(route.map((target) => target.weight ?? 0)) <= MAX_TOTAL_WEIGHT) return { ...rule, route };
      throw new Problem(
        `${title} would need weights of more than ${MAX_TOTAL_WEIGHT} in all: use smaller ones`,
      );
    }),
  );
}

/** Every part that may change the headers of a rule's requests. */
function holdersOf(rule: IstioRule, entrances: Entrance[]): (IstioRule | RouteDestination)[] {
  return [rule, ...(rule.route ?? []), ...entrances.flatMap((entrance) => entrance.rule ?? [])];
}

function targetsOf(context: IstioContext): Backends<RouteDestination> {
  const isCanary = ({ destination }: RouteDestination): boolean =>
    namesService(destination?.host, context.canaryService, context) &&
    (!usesSubsets(context) || isCanarySubset(destination?.subset));
  return {
    // A lone destination gets every request, whatever its weight.
    weightsOf: (targets) => (targets.length === 1 ? [100] : targets.map(({ weight = 0 }) => weight)),
    isStable: (target) =>
      namesService(target.destination?.host, context.stableService, context) && !isCanary(target),
    isCanary,
  };
}

function canaryOf(context: IstioContext, modifier?: HeaderModifier): CanaryOf<RouteDestination> {
  return (target) => {
    const { host = "", subset } = target.destination ?? {};
    if (!targetsOf(context).isStable(target) || !selectsWorkload(subset, context)) return undefined;
    const destination = {
      ...target.destination,
      host: canaryHost(host, context),
      subset: canarySubset(subset, context),
    };
    return withModifier({ ...target, destination }, modifier);
  };
}

function mapProtocols(
  spec: VirtualServiceSpec,
  change: (rules: IstioRule[], protocol: (typeof PROTOCOLS)[number]) => IstioRule[],
): VirtualServiceSpec {
  const changed = { ...spec };
  for (const protocol of PROTOCOLS) {
    const rules = spec[protocol];
    if (rules) changed[protocol] = change(rules, protocol);
  }
  return changed;
}
