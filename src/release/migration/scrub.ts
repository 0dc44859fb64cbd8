// Seals the ClusterRolloutGuards that the first builds stored in plain sight. A Release that has ended gets no other pass.

import type { Actions, Key } from "../../core/actions.ts";
import { RELEASE } from "../../core/kinds.ts";
import { editTo } from "../../core/writes.ts";
import { concealed, isExposed } from "../../guards/coverage/privacy.ts";
import type { Environment } from "../environment.ts";
import { isReadable } from "../records.ts";
import type { Release } from "../schema.ts";

export function needsScrub(release: Release): boolean {
  return isReadable(release) && (release.status.guarding?.guards.some(isExposed) ?? false);
}

export function scrubRelease(key: Key, { snapshot, settings }: Environment): Actions {
  const release = snapshot.get<Release>({ ...RELEASE, ...key });
  if (!release || !needsScrub(release)) return { done: true };
  const status = concealed(release.status, settings.sealingKey);
  return { record: editTo(release, { ...release, status }) };
}
