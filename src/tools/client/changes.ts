// The commands that change the user's own objects, not a Release: pause, resume and undo.

import { isWorkloadOwner } from "../../apis/holders.ts";
import { holderOf } from "../../apis/kruise/rollout/holder.ts";
import type { Rollout } from "../../apis/kruise/schema/rollout.ts";
import {
  findOwner,
  openRelease,
  type Owner,
  ownerAt,
  requireInHub,
  requireReadable,
  workloadRefs,
} from "../../apis/owners.ts";
import { traitsOf } from "../../apis/registry.ts";
import { type Subject, titleOf } from "../../apis/subject.ts";
import { isPaused, onlyResizes } from "../../apis/summary.ts";
import { type PodTemplate, ROLLOUT } from "../../core/kinds.ts";
import { MANUAL_COMMAND } from "../../core/kusionstack-keys.ts";
import { type KubeObject, mark, nameOf, sameKind } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { sign, type Signed } from "../../core/signature.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { asStored, edit, editTo, editVersion, type Write } from "../../core/writes.ts";
import type { Release } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import type { Update } from "../../workloads/holding/rule.ts";
import { holdUpdate } from "../../workloads/holding/update.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { type Profile, writeField } from "../../workloads/profiles/profile.ts";
import { imagesOf, POD_TEMPLATE_HASH, sameTemplate } from "../../workloads/template.ts";
import { type EditingAction, OVER, type Seen, type UserCommand } from "./commands.ts";
import { readLive, readOnce } from "./live.ts";
import { areAtRelease, isAtRelease, templateOf } from "./result.ts";
import { requireSeen, requireStated } from "./seen.ts";
import { CLIENT_MANAGER, userName, whileStale } from "./send.ts";
import { namesAre } from "./wording.ts";
import { requireWorkload } from "./workloads.ts";

export interface Change {
  writes: Write[];
  /** What has happened once they are made. */
  message: string;
  /** Whether the controller has seen the writes. Without it, the message is true at once. */
  isTaken?: (owner: Owner) => boolean;
}

const CHANGES: Record<
  EditingAction,
  (owner: Owner, snapshot: Snapshot, asked: UserCommand & Signed) => Change
> = {
  pause: (owner, _snapshot, asked) => pausing(owner, true, asked),
  resume: (owner, _snapshot, asked) => pausing(owner, false, asked),
  undo: undoing,
};

/**
 * Decides on the cluster as it is, and writes as the user, so that admission sees it. It waits at most `waitMs` for
 * the controller.
 */
export async function makeChange(
  client: KubeClient,
  subject: Subject,
  command: UserCommand,
  waitMs: number,
): Promise<{ result: "obeyed" | "kept"; message: string }> {
  const by = await userName(client);
  const { ref, message, isTaken } = await whileStale(async () => {
    const change = await readOnce(client, (snapshot) => {
      const owner = findOwner(snapshot, subject);
      return {
        ...CHANGES[command.action as EditingAction](owner, snapshot, { ...command, by }),
        ref: owner.ref,
      };
    });
    for (const write of change.writes) {
      if (write.verb === "patch")
        await client.patch(write.ref, write.operations, { type: "json", fieldManager: CLIENT_MANAGER });
    }
    return change;
  });
  if (!isTaken) return { result: "obeyed", message };
  const signal = AbortSignal.timeout(waitMs);
  for await (const taken of readLive(client, (snapshot) => isTaken(ownerAt(snapshot, ref)), { signal }))
    if (taken) return { result: "obeyed", message };
  return {
    result: "kept",
    message: `the change of ${titleOf(ref)} is stored, and the controller has not read it`,
  };
}

export function pausing(owner: Owner, paused: boolean, asked: Seen & Signed): Change {
  const { ref, object, run } = owner;
  if (isWorkloadOwner(ref)) return pausingRelease(owner, paused, asked);
  const title = titleOf(ref);
  if (!object) throw new Problem(`${title} is gone, or you may not read it`);
  requireStated(owner, asked, paused);
  const unread = run?.metadata.annotations?.[MANUAL_COMMAND];
  if (unread !== undefined)
    throw new Problem(
      `${title} has the command ${JSON.stringify(unread)}, which the controller has yet to read`,
    );
  if (isPaused(owner) === paused)
    return { writes: [], message: `${title} is ${paused ? "paused already" : "not paused"}` };

  const message = `${title} ${paused ? "paused" : "resumed"}`;
  const signing = (old: KubeObject, act: string, change: (draft: KubeObject) => void): Change => {
    const writes = edit(old, (draft) => {
      change(draft);
      sign(draft, old, act, asked);
    });
    return { writes, message, isTaken: openRelease(owner) && hasTaken(paused) };
  };
  // KusionStack's own `resume` would also approve a canary or a breakpoint.
  const command = { [MANUAL_COMMAND]: paused ? "pause" : "unpause" };
  if (run) return signing(run, "command", (draft) => mark(draft, "annotations", command));
  const { paused: path, batchPartition } = traitsOf(ref)?.steering ?? {};
  if (path)
    return signing(object, paused ? "pause" : "resume", (draft) =>
      writeField(draft, path, paused || undefined),
    );
  throw new Problem(
    batchPartition
      ? `a ${ref.kind} has no pause: it goes no further than ${batchPartition}`
      : `${title} has no run to ${paused ? "pause" : "resume"}`,
  );
}

/** Under a policy there is no object of the user's to pause, so the command goes on the Release. */
function pausingRelease(owner: Owner, paused: boolean, asked: Seen & Signed): Change {
  const release = requireSeen(owner, asked, paused);
  const title = titleOf(owner.ref);
  const { outcome } = viewOf(release);
  if (outcome) throw new Problem(`${title} ${OVER[outcome]}`);
  const unread = (["pause", "resume"] as const).find((name) => release.spec.commands?.[name]);
  if (unread) throw new Problem(`${title} has the command ${unread}, which the controller has yet to read`);
  if (release.spec.plan.paused === paused)
    return { writes: [], message: `${title} is ${paused ? "paused already" : "not paused"}` };
  const { by, reason } = asked;
  const writes = editVersion(asStored(release), ({ spec }) => {
    spec.commands = { ...spec.commands, [paused ? "pause" : "resume"]: { by, reason } };
  });
  return { writes, message: `${title} ${paused ? "paused" : "resumed"}`, isTaken: hasTaken(paused) };
}

function hasTaken(paused: boolean): Change["isTaken"] {
  return (owner) => {
    const open = openRelease(owner);
    return !open || viewOf(open).outcome !== undefined || open.spec.plan.paused === paused;
  };
}

/** Puts back the template that a release started from: the given one, or else that of the present template. */
export function undoing(
  owner: Owner,
  snapshot: Snapshot,
  asked: Seen & Signed & { release?: number },
): Change {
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
    restoring(
      requireWorkload(snapshot, { ...target, namespace: owner.ref.namespace }),
      target.stableTemplate,
      profileFor(target),
    ),
  );
  const changing = updates.filter(({ old, updated }) => old !== updated);
  // Somebody may just have applied a fix. The Release's state does not show that yet, so the workload is checked.
  const isAborted = viewOf(release).outcome === "Aborted";
  if (asked.state !== undefined && isAborted && changing.some(({ old }) => !isAtRelease(old, release)))
    throw new Problem(`${title} has got another template since you looked, so nothing was done`);
  for (const { old, updated } of changing) sign(updated, old, "undo", asked);
  const writes = changing.flatMap(({ old, updated }) => editTo(old, updated));
  if (writes.length === 0)
    throw new Problem(`${title} has the template from before release ${sequence} already`);
  const images = imagesOf(targets.map(({ stableTemplate }) => stableTemplate)).join(", ");
  const names = targets.map(({ kind, name }) => `${kind} ${name}`);
  const done = `${namesAre(names)} back at the template from before release ${sequence} (${images})`;
  const warnings = updates.flatMap((update) => admissionWarnings(owner, update, snapshot));
  return { writes, message: [done, ...warnings].join(". ") };
}

/** Admission warns of an update that will skip the steps, but our client does not show warnings, so they are worked out here. */
function admissionWarnings({ object }: Owner, update: Update<KubeObject>, snapshot: Snapshot): string[] {
  const holder = object && sameKind(object, ROLLOUT) ? holderOf(update.old, [object as Rollout]) : undefined;
  return holdUpdate(update, holder, layoutOf(update.old, snapshot)).warnings;
}

/** The update that puts the stable template back. */
export function restoring(
  old: KubeObject,
  stableTemplate: PodTemplate | undefined,
  profile: Profile,
): Update<KubeObject> {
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
  return viewOf(release).outcome !== "RolledBack" && areAtRelease(workloads, release);
}
