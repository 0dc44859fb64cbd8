// RolloutHistory: one for each release id, made empty while the release runs and filled in when it has ended.

import { HTTP_ROUTE, INGRESS, type Pod, POD, ROLLOUT_HISTORY, SERVICE } from "../../../core/kinds.ts";
import { ROLLOUT_BATCH_ID, ROLLOUT_ID, ROLLOUT_NAME } from "../../../core/kruise-keys.ts";
import { derivedName, labelValue, safeHash } from "../../../core/names.ts";
import { type Kind, type KubeObject, sameKind } from "../../../core/objects.ts";
import type { LabelSelector, Snapshot } from "../../../core/snapshot.ts";
import { create, edit, editStatus, remove, type Write } from "../../../core/writes.ts";
import type { Context } from "../../../release/lifecycle/adapter.ts";
import { isOpen } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { findNamesake } from "../../../workloads/lookup.ts";
import { isLive } from "../../../workloads/pods/readiness.ts";
import { profileFor } from "../../../workloads/profiles/built-in.ts";
import { readField } from "../../../workloads/profiles/profile.ts";
import { convert, V1ALPHA1 } from "../schema/conversion.ts";
import type { RolloutHistory, RolloutHistorySpec, RolloutHistoryStatus } from "../schema/rollout-history.ts";
import type { Rollout } from "../schema/rollout.ts";

const COMPLETED = "completed";

export function keepHistory(rollout: Rollout, { snapshot, settings, releases }: Context): Write[] {
  if (!settings.rolloutHistory) return [];
  const { namespace, name } = rollout.metadata;
  const labels = { [ROLLOUT_NAME]: labelValue(name) };
  const histories = snapshot.list<RolloutHistory>({
    ...ROLLOUT_HISTORY,
    namespace,
    selector: { matchLabels: labels },
  });
  const idOf = (history: RolloutHistory): string | undefined => history.metadata.labels?.[ROLLOUT_ID];
  const latestOf = (history: RolloutHistory): Release | undefined =>
    releases.findLast(({ spec }) => spec.id === idOf(history));

  const open = releases.find(isOpen);
  if (open) {
    const { id } = open.spec;
    const history = histories.find((candidate) => idOf(candidate) === id);
    // An id that is released again gets a new record.
    if (history) return history.status?.phase === COMPLETED ? [remove(history)] : [];
    const metadata = {
      namespace,
      name: derivedName(name, safeHash(id).slice(0, 6)),
      labels: { ...labels, [ROLLOUT_ID]: id },
    };
    return [create({ ...ROLLOUT_HISTORY, metadata })];
  }

  const empty = histories.filter(({ status }) => status?.phase !== COMPLETED);
  if (empty.length > 0) {
    return empty.flatMap((history) => {
      const release = latestOf(history);
      return release ? fill(history, rollout, release, snapshot) : [remove(history)];
    });
  }
  const age = (history: RolloutHistory): string =>
    `${history.metadata.creationTimestamp} ${String(latestOf(history)?.spec.sequence ?? 0).padStart(10)}`;
  return histories
    .toSorted((a, b) => (age(a) < age(b) ? 1 : -1))
    .slice(settings.historyLimit)
    .map(remove);
}

function fill(history: RolloutHistory, rollout: Rollout, release: Release, snapshot: Snapshot): Write[] {
  const { namespace } = rollout.metadata;
  const [target] = release.spec.targets;
  const workload = findNamesake(target, namespace, snapshot);
  if (history.spec?.rollout) return editStatus(history, podsByStep(release, workload, snapshot));

  const recorded = (kind: Kind, name: string | undefined): RolloutHistorySpec["service"] =>
    name === undefined ? undefined : { name, data: snapshot.get({ ...kind, namespace, name })?.spec };
  const { service, routes = [] } = release.spec.routing ?? {};
  return edit(history, (draft) => {
    draft.spec = {
      rollout: {
        name: rollout.metadata.name,
        rolloutID: release.spec.id,
        data: convert(rollout, V1ALPHA1).spec,
      },
      workload: {
        apiVersion: rollout.spec.workloadRef.apiVersion,
        kind: target.kind,
        name: target.name,
        data: workload?.spec,
      },
      service: recorded(SERVICE, service),
      trafficRouting: {
        ingress: recorded(INGRESS, routes.find(({ type }) => type === "ingress")?.name),
        httpRoute: recorded(
          HTTP_ROUTE,
          routes.find((route) => route.type === "object" && sameKind(route, HTTP_ROUTE))?.name,
        ),
      },
    };
  });
}

function podsByStep(
  release: Release,
  workload: KubeObject | undefined,
  snapshot: Snapshot,
): RolloutHistoryStatus {
  const { id, plan } = release.spec;
  const selector =
    workload && readField<LabelSelector>(workload, profileFor(release.spec.targets[0]).selector);
  const pods = selector
    ? snapshot.list<Pod>({ ...POD, namespace: release.metadata.namespace, selector })
    : [];
  const released = pods
    .filter((pod) => isLive(pod) && pod.metadata.labels?.[ROLLOUT_ID] === id)
    .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name));
  const canarySteps = plan.steps.map((_step, index) => ({
    canaryStepIndex: index + 1,
    pods: released
      .filter(({ metadata }) => metadata.labels?.[ROLLOUT_BATCH_ID] === String(index + 1))
      .map(({ metadata, spec, status }) => ({
        name: metadata.name,
        ip: status?.podIP,
        nodeName: spec?.nodeName,
      })),
  }));
  return { phase: COMPLETED, canarySteps };
}
