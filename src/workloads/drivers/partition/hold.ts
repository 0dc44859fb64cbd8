import { CONTROL_INFO } from "../../../core/kruise-keys.ts";
import type { KubeObject } from "../../../core/objects.ts";
import { type HoldRule, profileRule, type Update } from "../../holding/rule.ts";
import { isWished } from "../../holding/stated.ts";
import {
  type FieldPath,
  parentOf,
  type PartitionProfile,
  readField,
  writeField,
} from "../../profiles/profile.ts";
import { sameTemplate } from "../../template.ts";
import { ORIGINAL_PARTITION, readOriginals, saveOriginals, settingsOf } from "./settings.ts";

export function partitionHold(profile: PartitionProfile): HoldRule<KubeObject> {
  const { partition, pause, strategy } = profile;
  const rule = profileRule(profile, [partition.path, pause?.path, strategy?.path]);
  return {
    ...rule,
    annotations: [CONTROL_INFO, ORIGINAL_PARTITION],

    exemption(update) {
      if (readField(update.updated, partition.ignoredWith) !== undefined)
        return `the ${update.updated.kind} sets ${partition.ignoredWith}, and so ignores its partition`;
      const { type } = settingsOf(profile, update.updated);
      const idle = type && strategy?.exempt;
      return idle
        ? `the ${update.updated.kind} updates by ${type}, and does not roll`
        : rule.exemption(update);
    },

    hold(draft) {
      // A release that was told to keep its hold has left its own partition behind.
      saveOriginals(draft, readOriginals(draft) ?? settingsOf(profile, draft));
      writeField(draft, partition.path, partition.hold);
    },

    correct(draft, update) {
      const { old, updated } = update;
      saveWishes(profile, draft, update);
      const keep = (path: FieldPath): void => writeField(draft, path, structuredClone(readField(old, path)));
      // Another type has no room for a partition, so the whole strategy stays.
      if (strategy && settingsOf(profile, updated).type) keep(parentOf(strategy.path));
      if (pause) keep(pause.path);
      if (sameTemplate(rule.template(old), rule.template(updated))) keep(partition.path);
      else writeField(draft, partition.path, partition.hold);
    },
  };
}

/** What the user changes in mid-release is saved in place of applied. */
function saveWishes(profile: PartitionProfile, draft: KubeObject, update: Update<KubeObject>): void {
  const wished = (path: FieldPath | undefined): boolean => path !== undefined && isWished(update, path);
  const saved = readOriginals(update.old) ?? {};
  const asked = settingsOf(profile, update.updated);
  saveOriginals(draft, {
    partition: wished(profile.partition.path) ? asked.partition : saved.partition,
    type: wished(profile.strategy?.path) ? asked.type : saved.type,
  });
}
