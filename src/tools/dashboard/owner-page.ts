// All that the page shows of one owner. Pure.

import { structuredPatch } from "diff";
import type { Event } from "kubernetes-types/core/v1.d.ts";
import { latestRelease, openRelease, type Owner, workloadRefs } from "../../apis/owners.ts";
import { isPaused } from "../../apis/summary.ts";
import { canonical } from "../../core/json.ts";
import type { PodTemplate } from "../../core/kinds.ts";
import { type KubeObject, refOf } from "../../core/objects.ts";
import { readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { isReadable } from "../../release/records.ts";
import type { LogEntry } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import { findWorkload } from "../../workloads/lookup.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { comparable } from "../../workloads/template.ts";
import { describe, historyOf } from "../client/detail.ts";
import { isAtRelease, templateOf } from "../client/result.ts";
import { toYaml } from "../manifests/write.ts";
import type { OwnerPage, PageEvent, TemplateChange } from "./protocol.ts";

const EVENT = { apiVersion: "v1", kind: "Event" };
const EVENTS_KEPT = 50;

export function ownerPageOf(snapshot: Snapshot, owner: Owner): OwnerPage {
  const history = historyOf(owner).toReversed();
  const open = openRelease(owner);
  const running = open && isReadable(open) ? viewOf(open) : undefined;
  const detail = describe(snapshot, owner);
  const pausing = detail.phase === "Progressing" && detail.steps.some(({ pauseEndsAt }) => pauseEndsAt);
  const commands = history.flatMap(({ log }) => log.toReversed().map(commandEvent));
  return {
    ...detail,
    paused: isPaused(owner),
    approvable: pausing && !running?.isApproved,
    pinned: running?.isPinned === true,
    atBreakpoint: running?.isAtBreakpoint === true && !running.outcome,
    changes: changesOf(snapshot, owner),
    events: [...(readable(() => eventsOf(snapshot, owner)) ?? []), ...commands]
      .toSorted((a, b) => b.at.localeCompare(a.at))
      .slice(0, EVENTS_KEPT),
    history,
  };
}

/**
 * A Release records only the stable template. The new one is read from the workload, so there is a diff only while it
 * is still there.
 */
function changesOf(snapshot: Snapshot, owner: Owner): TemplateChange[] {
  const release = latestRelease(owner);
  if (!release || !isReadable(release)) return [];
  return release.spec.targets.flatMap((target) => {
    if (target.cluster !== undefined) return [];
    const workload = readable(() => findWorkload(snapshot, { ...target, namespace: owner.ref.namespace }));
    if (!workload || !target.stableTemplate || !isAtRelease(workload, release)) return [];
    const hunks = templateDiff(target.stableTemplate, templateOf(workload, profileFor(target)));
    return hunks.length > 0 ? [{ workload: target.name, hunks }] : [];
  });
}

function templateDiff(before: PodTemplate, after: PodTemplate): string[][] {
  const yamlOf = (template: PodTemplate): string => toYaml(JSON.parse(canonical(comparable(template))));
  const { hunks } = structuredPatch("", "", yamlOf(before), yamlOf(after), "", "", { context: 3 });
  return hunks.map(({ lines }) => lines);
}

function eventsOf(snapshot: Snapshot, owner: Owner): PageEvent[] {
  const { ref } = owner;
  const subjects = [ref, ...(owner.run ? [refOf(owner.run)] : []), ...workloadRefs(owner)];
  return snapshot
    .list<KubeObject & Event>({ ...EVENT, namespace: ref.namespace })
    .filter(({ involvedObject: it }) =>
      subjects.some(({ kind, name }) => it.kind === kind && it.name === name),
    )
    .map(({ metadata, lastTimestamp, reason, message, type }) => ({
      at: lastTimestamp ?? metadata.creationTimestamp ?? "",
      title: reason ?? "",
      text: message ?? "",
      warning: type === "Warning",
    }))
    .toReversed();
}

function commandEvent({ at, command, step, by, reason, void: isVoid }: LogEntry): PageEvent {
  const given = [`At step ${step}`, by && `by ${by}`, isVoid && "(void)"].filter(Boolean).join(" ");
  return { at, title: `Command: ${command}`, text: reason ? `${given}: ${reason}` : given, warning: false };
}
