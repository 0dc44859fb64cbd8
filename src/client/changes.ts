// The commands that change the user's own objects, not a Release: pause, resume and undo.

import { BATCH_RELEASE, type PodTemplate, ROLLOUT } from "../api/kinds.ts";
import type { Rollout } from "../api/kruise/rollout.ts";
import { MANUAL_COMMAND } from "../api/kusionstack/keys.ts";
import { type KubeObject, mark, nameOf, sameKind } from "../api/objects.ts";
import { Problem } from "../api/problem.ts";
import type { Release, Target } from "../api/sluice/release.ts";
import type { Snapshot } from "../api/snapshot.ts";
import { edit, editTo, type Write } from "../api/writes.ts";
import type { KubeClient } from "../kube/client.ts";
import { holderOf, holdUpdate } from "../workloads/hold.ts";
import type { Update } from "../workloads/hold-rule.ts";
import { imagesOf } from "../workloads/images.ts";
import { writeField } from "../workloads/profile.ts";
import { profileFor } from "../workloads/profiles.ts";
import { POD_TEMPLATE_HASH, sameTemplate } from "../workloads/template.ts";
import { apiOf } from "./apis.ts";
import { CLIENT_MANAGER, whileStale } from "./command.ts";
import { readOnce } from "./live.ts";
import { requireSeen, type Seen } from "./orders.ts";
import { areAtRelease, templateOf } from "./result.ts";
import { findOwner, type Owner, openRelease, requireInHub, requireReadable, workloadRefs } from "./owners.ts";
import { type Subject, titleOf } from "./subject.ts";
import { layoutOf, requireWorkload } from "./workloads.ts";
import { isPaused, onlyResizes } from "./summary.ts";
import { namesAre } from "./wording.ts";

export interface Change {
  writes: Write[];
  /** What has happened once they are made. */
  message: string;
}

/** Decides on the cluster as it is, and writes as the user, so that admission sees it. */
export function makeChange(
  client: KubeClient,
  subject: Subject,
  decide: (owner: Owner, snapshot: Snapshot) => Change,
): Promise<string> {
  return whileStale(async () => {
    const { writes, message } = await readOnce(client, (snapshot) =>
      decide(findOwner(snapshot, subject), snapshot),
    );
    for (const write of writes) {
      if (write.verb === "patch")
        await client.patch(write.ref, write.operations, { type: "json", fieldManager: CLIENT_MANAGER });
    }
    return message;
  });
}

export function pausing(owner: Owner, paused: boolean, seen: Seen): Change {
  const { ref, object, run } = owner;
  const title = titleOf(ref);
  if (!object) throw new Problem(`${title} is gone, or you may not read it`);
  requireStated(owner, seen);
  const unread = run?.metadata.annotations?.[MANUAL_COMMAND];
  if (unread !== undefined)
    throw new Problem(
      `${title} has the command ${JSON.stringify(unread)}, which the controller has yet to read`,
    );
  if (isPaused(owner) === paused)
    return { writes: [], message: `${title} is ${paused ? "paused already" : "not paused"}` };

  const message = `${title} ${paused ? "paused" : "resumed"}`;
  // KusionStack's own `resume` would also approve a canary or a breakpoint.
  const command = { [MANUAL_COMMAND]: paused ? "pause" : "unpause" };
  if (run) return { writes: edit(run, (draft) => mark(draft, "annotations", command)), message };
  const path = apiOf(ref)?.paused;
  if (path) return { writes: edit(object, (draft) => writeField(draft, path, paused || undefined)), message };
  throw new Problem(
    sameKind(ref, BATCH_RELEASE)
      ? "a BatchRelease has no pause: it goes no further than spec.releasePlan.batchPartition"
      : `${title} has no run to ${paused ? "pause" : "resume"}`,
  );
}

/** Puts back the template that a release started from: the given one, or else that of the present template. */
export function undoing(owner: Owner, snapshot: Snapshot, asked: Seen & { release?: number }): Change {
  requireReadable(owner);
  requireStated(owner, asked);
  const title = titleOf(owner.ref);
  const last = owner.releases.at(-1);
  if (last && onlyResizes(last)) {
    const reversal = last.spec.targets[0].transfer?.givers.length
      ? "swap its source and target"
      : "scale back";
    throw new Problem(`${title} changes no template: abort it, or ${reversal}`);
  }
  if (last) requireInHub(owner, last);
  const workloads = workloadRefs(owner).map((ref) => requireWorkload(snapshot, ref));
  const release =
    asked.release === undefined
      ? (openRelease(owner) ?? owner.releases.findLast((each) => broughtIn(each, workloads)))
      : owner.releases.find(({ spec }) => spec.sequence === asked.release);
  if (!release) {
    const which = asked.release ?? "that brought its present template";
    throw new Problem(`${title} has no release ${which}: choose one from "sluice history" with --release`);
  }
  requireInHub(owner, release);
  const { targets, sequence } = release.spec;
  const updates = targets.map((target) =>
    restoring(requireWorkload(snapshot, { ...target, namespace: owner.ref.namespace }), target),
  );
  const writes = updates.flatMap(({ old, updated }) => editTo(old, updated));
  if (writes.length === 0)
    throw new Problem(`${title} has the template from before release ${sequence} already`);
  const images = imagesOf(targets.map(({ stableTemplate }) => stableTemplate)).join(", ");
  const names = targets.map(({ kind, name }) => `${kind} ${name}`);
  const done = `${namesAre(names)} back at the template from before release ${sequence} (${images})`;
  const warnings = updates.flatMap((update) => admissionWarnings(owner, update, snapshot));
  return { writes, message: [done, ...warnings].join(". ") };
}

/** Admission warns of an update that will skip the steps, and our client does not hear it as kubectl does. */
function admissionWarnings({ object }: Owner, update: Update<KubeObject>, snapshot: Snapshot): string[] {
  const holder = object && sameKind(object, ROLLOUT) ? holderOf(update.old, [object as Rollout]) : undefined;
  return holdUpdate(update, holder, layoutOf(update.old, snapshot)).warnings;
}

/** The update that puts a target's stable template back. */
export function restoring(old: KubeObject, target: Target): Update<KubeObject> {
  const { stableTemplate } = target;
  const profile = profileFor(target);
  if (!stableTemplate)
    throw new Problem(`the earlier template of ${nameOf(old)} was not recorded: apply it yourself`);
  if (sameTemplate(templateOf(old, profile), stableTemplate)) return { old, updated: old };
  const updated = structuredClone(old);
  const template: PodTemplate = structuredClone(stableTemplate);
  mark(template, "labels", { [POD_TEMPLATE_HASH]: undefined });
  writeField(updated, profile.template, template);
  return { old, updated };
}

function broughtIn(release: Release, workloads: KubeObject[]): boolean {
  return release.status.progress.outcome !== "RolledBack" && areAtRelease(workloads, release);
}

/** These commands need no running release, unless the caller names its step or revision. */
export function requireStated(owner: Owner, seen: Seen): void {
  if (seen.step !== undefined || seen.revision !== undefined) requireSeen(owner, seen);
}
