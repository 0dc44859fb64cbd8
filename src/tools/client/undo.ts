// `sluice undo`: the writes that put an earlier template back. Pure.

import { holderOf } from "../../apis/kruise/rollout/holder.ts";
import type { Rollout } from "../../apis/kruise/schema/rollout.ts";
import { openRelease, type Owner, requireInHub, requireReadable, workloadRefs } from "../../apis/owners.ts";
import { titleOf } from "../../apis/subject.ts";
import { onlyResizes } from "../../apis/summary.ts";
import { type PodTemplate, ROLLOUT } from "../../core/kinds.ts";
import { type KubeObject, mark, nameOf, sameKind } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { RETURN, sign, type Signed } from "../../core/signature.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { editTo, type Write } from "../../core/writes.ts";
import type { Release } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import { isHeld } from "../../workloads/holding/claim.ts";
import { notedStable } from "../../workloads/holding/note.ts";
import type { Update } from "../../workloads/holding/rule.ts";
import { holdUpdate } from "../../workloads/holding/update.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { type Profile, writeField } from "../../workloads/profiles/profile.ts";
import { imagesOf, POD_TEMPLATE_HASH, sameTemplate } from "../../workloads/template.ts";
import type { Seen } from "./commands.ts";
import { areAtRelease, isAtRelease, templateOf } from "./result.ts";
import { requireStated } from "./seen.ts";
import { namesAre } from "./wording.ts";
import { requireWorkload } from "./workloads.ts";

export interface Undo extends Seen, Signed {
  release?: number;
  /** The caller may approve releases. */
  approves?: boolean;
}

interface Undone {
  writes: Write[];
  message: string;
}

/** Puts back the template that a release started from: the given one, or else that of the present template. */
export function undoing(owner: Owner, snapshot: Snapshot, asked: Undo): Undone {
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
  const waiting = asked.release === undefined ? undoingUnbegun(owner, workloads, snapshot, asked) : undefined;
  if (waiting) return waiting;
  const release = releaseToUndo(owner, workloads, asked.release);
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
  const isRollout = sameKind(owner.ref, ROLLOUT);
  const act = isRollout && asked.approves ? RETURN : "undo";
  for (const { old, updated } of changing) sign(updated, old, act, asked);
  const writes = changing.flatMap(({ old, updated }) => editTo(old, updated));
  if (writes.length === 0)
    throw new Problem(`${title} has the template from before release ${sequence} already`);
  const images = imagesOf(targets.map(({ stableTemplate }) => stableTemplate)).join(", ");
  const names = targets.map(({ kind, name }) => `${kind} ${name}`);
  const done = `${namesAre(names)} back at the template from before release ${sequence} (${images})`;
  const warnings = updates.flatMap((update) => admissionWarnings(owner, update, snapshot));
  const takesSteps = isRollout && !asked.approves && viewOf(release).outcome === "Promoted";
  const steps =
    takesSteps && warnings.length === 0
      ? ["It takes the Rollout's steps, since you may not approve releases"]
      : [];
  return { writes, message: [done, ...warnings, ...steps].join(". ") };
}

function releaseToUndo(owner: Owner, workloads: KubeObject[], sequence: number | undefined): Release {
  const release =
    sequence === undefined
      ? (openRelease(owner) ?? owner.releases.findLast((each) => broughtIn(each, workloads)))
      : owner.releases.find(({ spec }) => spec.sequence === sequence);
  if (release) return release;
  const which = sequence ?? "that brought its present template";
  throw new Problem(
    `${titleOf(owner.ref)} has no release ${which}: choose one from "sluice history" with --release`,
  );
}

/** For an update that is held and has no Release, as when its policy is missing. The workload remembers its template. */
function undoingUnbegun(
  owner: Owner,
  [workload, another]: KubeObject[],
  snapshot: Snapshot,
  asked: Signed,
): Undone | undefined {
  const stable = workload && !another && !openRelease(owner) && isHeld(workload) && notedStable(workload);
  if (!stable) return undefined;
  const { old, updated } = restoring(workload, stable, layoutOf(workload, snapshot));
  if (old === updated) throw new Problem(`${nameOf(workload)} has its stable template already`);
  sign(updated, old, "undo", asked);
  const message = `${nameOf(workload)} is back at its stable template (${imagesOf([stable]).join(", ")})`;
  return { writes: editTo(old, updated), message };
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
