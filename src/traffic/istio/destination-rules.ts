// The canary gets the traffic policies of the stable Service, through copies of its DestinationRules. If there is no
// canary Service, it gets them through subsets that are added to the listed DestinationRule.

import { canonical } from "../../core/json.ts";
import { derivedName } from "../../core/names.ts";
import { type Kind, oldestFirst } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { isCompanion } from "../companions.ts";
import type { CompanionCopy } from "../router.ts";
import type { SpecEditor } from "../rules/editor.ts";
import { fullName, listedNames, listVisible } from "../rules/tree.ts";
import {
  canaryHost,
  type DestinationRule,
  type DestinationRuleSpec,
  type IstioContext,
  namesService,
  type Subset,
  usesSubsets,
} from "./spec.ts";

/** Kruise Rollouts' name for the subset, and the label by which it finds the new pods. */
const CANARY_SUBSET = "canary";
const CANARY_LABELS = { "istio.service.tag": "gray" };

/** A subset with a policy of its own needs a canary subset of its own. */
const POLICY_SUFFIX = "sluice-canary";

export function destinationRuleKind({ apiVersion }: IstioContext): Kind {
  return { apiVersion, kind: "DestinationRule" };
}

export function isCanarySubset(name: string | undefined): boolean {
  return name === CANARY_SUBSET || name?.endsWith(`-${POLICY_SUFFIX}`) === true;
}

/** Adds the canary's subsets. If the user already has a subset `canary`, that one is used and nothing is added. */
export const SUBSET_EDITOR: SpecEditor<DestinationRuleSpec> = {
  concerns: (_object, spec) => !hasCanarySubset(spec),
  split(_object, spec) {
    const { subsets = [] } = spec;
    const added = subsets
      .filter(({ trafficPolicy }) => trafficPolicy)
      .map((subset) => ({ ...subset, name: derivedName(subset.name, POLICY_SUFFIX), labels: CANARY_LABELS }));
    return {
      spec: { ...spec, subsets: [...subsets, { name: CANARY_SUBSET, labels: CANARY_LABELS }, ...added] },
    };
  },
  join(spec, { original }) {
    if (!original || hasCanarySubset(original) || !spec.subsets) return spec;
    const subsets = spec.subsets.filter(({ name }) => !isCanarySubset(name));
    return { ...spec, subsets: subsets.length > 0 || original.subsets ? subsets : undefined };
  },
};

/**
 * Istio merges the DestinationRules for one host and one set of clients, and the oldest wins. Our copies would all be
 * equally old, so each such set is merged into one copy.
 * The copied subsets have no labels, since the canary Service already selects the pods.
 */
export function canaryCopies(context: IstioContext): CompanionCopy[] {
  if (usesSubsets(context) || rulesFor(context.canaryService, context).length > 0) return [];
  const rules = rulesFor(context.stableService, context);
  const clientsOf = ({ spec }: DestinationRule): string =>
    canonical([spec?.workloadSelector, spec?.exportTo]);
  return rules.flatMap((source) => {
    const merged = rules.filter((rule) => clientsOf(rule) === clientsOf(source));
    if (merged[0] !== source) return [];
    const subsets = subsetsOf(merged)
      .filter(({ name }, index, all) => all.findIndex((other) => other.name === name) === index)
      .map((subset) => ({ ...subset, labels: undefined }));
    const spec = {
      ...source.spec,
      host: canaryHost(source.spec?.host ?? "", context),
      trafficPolicy: merged.find((rule) => rule.spec?.trafficPolicy)?.spec?.trafficPolicy,
      subsets: subsets.length > 0 ? subsets : undefined,
    };
    return [{ source, name: derivedName(source.metadata.name, "canary"), spec }];
  });
}

/** The subset that replaces `name` in a destination that leads to the canary. */
export function canarySubset(name: string | undefined, context: IstioContext): string | undefined {
  const rules = rulesFor(context.stableService, context);
  if (usesSubsets(context)) {
    const listed = listedNames(destinationRuleKind(context), context);
    const own = name && derivedName(name, POLICY_SUFFIX);
    const steered = rules
      .filter(({ metadata }) => listed.includes(metadata.name))
      .flatMap((rule) => subsetsWithCanaries(rule));
    return steered.some((subset) => subset.name === own) ? own : CANARY_SUBSET;
  }
  const usersOwn = rulesFor(context.canaryService, context);
  return subsetsOf(usersOwn.length > 0 ? usersOwn : rules).find((subset) => subset.name === name)?.name;
}

/**
 * False if the subset requires a label value that the workload's pods contradict, as `version: v1` does for `version:
 * v2`.
 */
export function selectsWorkload(name: string | undefined, context: IstioContext): boolean {
  const { podLabels } = context;
  if (name === undefined || !podLabels) return true;
  const subset = subsetsOf(rulesFor(context.stableService, context)).find((each) => each.name === name);
  const labels = Object.entries(subset?.labels ?? {});
  return podLabels.some((pod) => labels.every(([key, value]) => (pod[key] ?? value) === value));
}

/** Throws a `Problem` unless the canary's destinations will exist, with the policies of the stable ones. */
export function requirePolicies(context: IstioContext): void {
  const { stableService, canaryService, namespace } = context;
  if (usesSubsets(context)) {
    const defined = rulesFor(stableService, context).some(({ spec = {} }) => hasCanarySubset(spec));
    if (defined || listedNames(destinationRuleKind(context), context).length > 0) return;
    throw new Problem(
      `Without a canary Service, Istio needs a subset ${CANARY_SUBSET} of Service ${stableService}: list the ` +
        "Service's DestinationRule in customNetworkRefs",
    );
  }
  const all = listVisible<DestinationRule>(destinationRuleKind(context), context);
  const homesOf = (service: string): DestinationRule[] =>
    all.filter(({ spec, metadata }) => namesService(spec?.host, service, context, metadata.namespace));
  const provided = [namespace, ...homesOf(canaryService).map(({ metadata }) => metadata.namespace)];
  const foreign = homesOf(stableService).find(({ metadata }) => !provided.includes(metadata.namespace));
  if (!foreign) return;
  throw new Problem(
    `${fullName(foreign)} has policies for Service ${stableService}, and a release copies none outside its ` +
      `namespace: add a rule for host ${canaryHost(foreign.spec?.host ?? "", context)} there, or move it here`,
  );
}

/** The user's rules in the release's namespace, oldest first. */
function rulesFor(service: string, context: IstioContext): DestinationRule[] {
  return context.snapshot
    .list<DestinationRule>({ ...destinationRuleKind(context), namespace: context.namespace })
    .filter((rule) => !isCompanion(rule) && namesService(rule.spec?.host, service, context))
    .sort(oldestFirst);
}

function subsetsWithCanaries(rule: DestinationRule): Subset[] {
  const { spec = {} } = rule;
  return (hasCanarySubset(spec) ? spec : SUBSET_EDITOR.split(rule, spec, {}).spec).subsets ?? [];
}

function subsetsOf(rules: DestinationRule[]): Subset[] {
  return rules.flatMap(({ spec }) => spec?.subsets ?? []);
}

function hasCanarySubset({ subsets = [] }: DestinationRuleSpec): boolean {
  return subsets.some(({ name }) => name === CANARY_SUBSET);
}
