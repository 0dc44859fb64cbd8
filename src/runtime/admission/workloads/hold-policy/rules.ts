// The hold rules of src/workloads, as far as CEL can express them. test/cluster/hold-policy.test.ts compares the two.
// CEL cannot parse JSON, so it cannot edit the settings that a release has saved. In mid-release, the policy
// therefore holds only an update that leaves those settings as they are saved.

import { PAUSED_BY_USER } from "../../../../core/keys.ts";
import { DEPLOYMENT } from "../../../../core/kinds.ts";
import {
  DAEMONSET_ORIGINAL_STRATEGY,
  DEPLOYMENT_STRATEGY,
  IN_PROGRESSING,
  ORIGINAL_DEPLOYMENT_STRATEGY,
} from "../../../../core/kruise-keys.ts";
import { groupOf, type Kind, sameKind } from "../../../../core/objects.ts";
import { ORIGINAL_PARTITION } from "../../../../workloads/drivers/partition/settings.ts";
import {
  CLONE_SET,
  COLLA_SET,
  DAEMON_SET,
  profileFor,
  PROFILES,
} from "../../../../workloads/profiles/built-in.ts";
import {
  type FieldPath,
  hasPartition,
  type KindProfile,
  type PartitionProfile,
} from "../../../../workloads/profiles/profile.ts";
import { LAST_APPLIED } from "../../../../workloads/holding/stated.ts";
import {
  CLONE_SET_SETTINGS,
  DEPLOYMENT_SETTINGS,
  type SettingPaths,
} from "../../../../workloads/drivers/surge/settings.ts";
import { all, annotation, any, at, changed, had, has, KIND, newlyApplied, not } from "../../cel.ts";
import { annotate, json, literal, member, type Patch, restore, sequence, when } from "./patch.ts";

export interface PolicyRule {
  kind: Kind & { resource: string };
  /** The field and value that stop the kind's own controller from updating pods, such as `spec.paused: true`. */
  brake: { path: FieldPath; value: unknown };
  /** How to hold a workload that is not in release yet. `running` is for one that is. */
  first: HoldCase;
  running: HoldCase;
}

interface HoldCase {
  /** CEL: whether the policy can hold this update. If not, it is left to the webhook. */
  possible: string;
  /** What to change besides setting the brake and the annotations. */
  patch?: Patch;
}

const ROLLING = "RollingUpdate";

export const is = (object: string, path: FieldPath, value: unknown): string =>
  `${object}${at(path)} == optional.of(${literal(value)})`;
const saved = (key: string): string => `oldObject${annotation(key)}.orValue('')`;

/** The update does not change the field, and does not state its present value in an apply either. See `isStated`. */
function untouched(path: FieldPath): string {
  const manifest = annotation(LAST_APPLIED);
  const stated = `object${manifest}.orValue('').contains('"${path.split(".").at(-1)}":' + ${json(`object${at(path)}.value()`)})`;
  const byClient = all(changed(manifest), has(at(path)), stated);
  return all(has(annotation(IN_PROGRESSING)), not(any(changed(at(path)), byClient, newlyApplied(path))));
}

/** The update gives the field the value that the JSON in this annotation has for it. */
function asSaved(key: string, name: string, path: FieldPath, unsaid?: unknown): string {
  return `${saved(key)}.find('"${name}":[^,}]*') == ${member(name, path, unsaid)}`;
}

/** The update does not pause the workload. Only the webhook can record that a pause is the user's. */
function asksNoPause({ pause }: Pick<KindProfile, "pause">): string {
  if (!pause) return "true";
  const noted = annotation(PAUSED_BY_USER);
  return all(
    not(any(had(noted), has(noted))),
    any(not(is("object", pause.path, pause.value)), untouched(pause.path)),
  );
}

const SURGING = had(annotation(ORIGINAL_DEPLOYMENT_STRATEGY));

function keepsSurge(paths: SettingPaths): string {
  const settled = Object.entries(paths).map(([name, path]) =>
    any(
      untouched(path),
      asSaved(ORIGINAL_DEPLOYMENT_STRATEGY, name, path, name === "type" ? ROLLING : undefined),
    ),
  );
  return any(not(SURGING), all(...settled));
}

function deploymentRule(): PolicyRule {
  const [batches, inBatches] = [saved(DEPLOYMENT_STRATEGY), had(annotation(DEPLOYMENT_STRATEGY))];
  const limits = ["maxUnavailable", "maxSurge"].map((name) =>
    asSaved(DEPLOYMENT_STRATEGY, name, `spec.strategy.rollingUpdate.${name}`),
  );
  const keepsBatches = all(
    is("oldObject", "spec.strategy.type", "Recreate"),
    `${batches}.contains('"rollingStyle":')`,
    any(untouched("spec.strategy.type"), all(...limits)),
  );
  const paused = `${batches}.contains('"paused":') ? ${batches}.replace('"paused":false', '"paused":true') : '{"paused":true,' + ${batches}.substring(1)`;
  const noPodsPossible = `oldObject.?status.?replicas.orValue(0) == 0 && oldObject.?status.?conditions.orValue([]).exists(each, each.type == 'ReplicaFailure')`;
  const empty = ["object", "oldObject"].map((object) => is(object, "spec.replicas", 0));
  return {
    kind: { ...DEPLOYMENT, resource: "deployments" },
    brake: { path: "spec.paused", value: true },
    first: { possible: not(any(...empty, noPodsPossible, is("object", "spec.paused", true))) },
    running: {
      possible: all(
        asksNoPause(profileFor(DEPLOYMENT)),
        when(inBatches, keepsBatches, keepsSurge(DEPLOYMENT_SETTINGS)),
      ),
      patch: when(
        inBatches,
        sequence(restore("spec.strategy"), annotate(DEPLOYMENT_STRATEGY, paused)),
        when(
          SURGING,
          sequence(...["spec.strategy", "spec.minReadySeconds", "spec.progressDeadlineSeconds"].map(restore)),
        ),
      ),
    },
  };
}

/** False also if the user pauses the workload, since only the webhook can record that. */
function hasPodsToHold({ replicas, pause }: KindProfile): string {
  const objects = replicas.startsWith("spec.") ? ["object", "oldObject"] : ["oldObject"];
  const paused = pause ? [is("object", pause.path, pause.value)] : [];
  return not(any(...objects.map((object) => is(object, replicas, 0)), ...paused));
}

function evictionRule(profile: KindProfile): PolicyRule {
  const path = "spec.updateStrategy.type";
  const [type, hadSaved] = [`object.${path}`, had(annotation(DAEMONSET_ORIGINAL_STRATEGY))];
  return {
    kind: profile,
    brake: { path, value: "OnDelete" },
    first: {
      possible: all(hasPodsToHold(profile), not(hadSaved)),
      patch: annotate(DAEMONSET_ORIGINAL_STRATEGY, type),
    },
    running: {
      possible: all(
        hadSaved,
        is("oldObject", path, "OnDelete"),
        any(untouched(path), `${saved(DAEMONSET_ORIGINAL_STRATEGY)} == ${type}`),
      ),
    },
  };
}

function partitionRule(profile: KindProfile & PartitionProfile): PolicyRule {
  const { partition, pause, strategy } = profile;
  const hadSaved = had(annotation(ORIGINAL_PARTITION));
  const rolls = strategy ? [`object${at(strategy.path)}.orValue('') in ['', '${strategy.rolling}']`] : [];
  const ignored = partition.ignoredWith ? [not(has(at(partition.ignoredWith)))] : [];
  const surge = sameKind(profile, CLONE_SET) ? [CLONE_SET_SETTINGS] : [];
  const kept = [
    ...(pause ? [restore(pause.path)] : []),
    ...surge.map((paths) => when(SURGING, sequence(...Object.values(paths).map(restore)))),
  ];
  return {
    kind: profile,
    brake: { path: partition.path, value: partition.hold },
    first: {
      possible: all(hasPodsToHold(profile), not(hadSaved), ...rolls, ...ignored),
      patch: annotate(ORIGINAL_PARTITION, `'{' + ${member("partition", partition.path)} + '}'`),
    },
    running: {
      possible: all(
        hadSaved,
        asksNoPause(profile),
        not(`${saved(ORIGINAL_PARTITION)}.contains('"type":')`),
        any(untouched(partition.path), asSaved(ORIGINAL_PARTITION, "partition", partition.path)),
        ...rolls,
        ...ignored,
        ...surge.map(keepsSurge),
      ),
      patch: kept.length > 0 ? sequence(...kept) : undefined,
    },
  };
}

/**
 * CollaSets and custom kinds are left out. What their partition counts is read from the cluster, and may change while
 * we are down.
 */
export const POLICY_RULES: PolicyRule[] = [
  deploymentRule(),
  evictionRule(DAEMON_SET),
  ...PROFILES.filter(hasPartition)
    .filter((profile) => !sameKind(profile, COLLA_SET))
    .map(partitionRule),
];

export function byKind(expressionOf: (rule: PolicyRule) => string, otherwise: string): string {
  return POLICY_RULES.reduceRight(
    (rest, rule) => when(`${KIND} == '${groupOf(rule.kind)}/${rule.kind.kind}'`, expressionOf(rule), rest),
    otherwise,
  );
}
