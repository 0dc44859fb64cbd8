// What each step of a release would do, and what a rollback from it would. Pure.

import { isWorkloadOwner } from "../apis/holders.ts";
import { registered, traitsOf } from "../apis/registry.ts";
import { type KubeObject, nameOf } from "../core/objects.ts";
import type { RequestMatch } from "../core/split.ts";
import type { Write } from "../core/writes.ts";
import type { Tools } from "../release/environment.ts";
import type { Release } from "../release/schema.ts";
import { viewOf } from "../release/view.ts";
import { layoutOf } from "../workloads/profiles/known.ts";
import { readField } from "../workloads/profiles/profile.ts";
import type { Mechanism, Style } from "../workloads/target.ts";
import type { Objects } from "./cluster/memory-cluster.ts";
import { type PodCounts, Rehearsal, type Setup } from "./rehearsal.ts";
import { setupOf, sizePath } from "./setup.ts";
import { plannedWrite, type PlannedWrite } from "./writes.ts";

const STYLES: Partial<Record<Mechanism, Preview["style"]>> = {
  copy: "canary",
  surge: "blueGreen",
  handover: "handover",
};

export interface Preview {
  namespace: string;
  kind: string;
  /** The owner's name, whatever its kind. */
  rollout: string;
  /** The names of all its workloads. */
  workload: string;
  /** In `scaling`, all pods count as stable. */
  style: Style | "handover" | "scaling";
  /** The pods at the start. */
  replicas: number;
  /** `replicas` is a default: neither the workload nor the caller gave a number. */
  assumed: boolean;
  steps: StepPreview[];
  /** After the last step. */
  finish: Position & { writes: PlannedWrite[] };
}

interface Position extends PodCounts {
  /** The percentage of requests that reach new pods, besides those that match. */
  traffic: number;
  /** Whether routes set `traffic`. If not, it follows the pod counts. */
  routed: boolean;
  matches?: RequestMatch[];
}

export interface StepPreview extends Position {
  step: number;
  /** Absent: it waits for approval. */
  pauseSeconds?: number;
  /** It stays for this long even if it is approved sooner. */
  minSeconds?: number;
  /** It waits for approval before it begins. */
  breakpoint?: boolean;
  writes: PlannedWrite[];
  /**
   * The writes that follow if the old template is applied once the step is in place or, where no template
   * changes, if the release is aborted. Absent if the step ends the release.
   */
  rollback?: PlannedWrite[];
}

export interface PreviewOptions {
  replicas?: number;
  /** Whether to work out the rollback from a step. */
  rollsBack: (step: number) => boolean;
}

export function preview(objects: Objects, owner: KubeObject, options: PreviewOptions, tools: Tools): Preview {
  const setup = setupOf(objects, owner, options.replicas);
  const rehearsal = new Rehearsal(setup, tools);
  const replicas = rehearsal.standing.stablePods;
  const phases: PlannedWrite[][] = [];
  const finish: PlannedWrite[] = [];
  rehearsal.onWrite = (write, before) => {
    const { step = 1, outcome } = rehearsal.release ? viewOf(rehearsal.release) : {};
    (outcome ? finish : (phases[step - 1] ??= [])).push(planned(write, before));
  };

  const { spec } = begin(rehearsal);
  let position = positionOf(rehearsal);
  const steps = spec.plan.steps.map(
    ({ pauseSeconds, minSeconds, breakpoint }, index, { length }): StepPreview => {
      const step = index + 1;
      rehearsal.reach(step);
      // A step that adds nothing ends in the pass that begins it, so the release is never seen there.
      const stands = rehearsal.release && viewOf(rehearsal.release).step === step;
      if (stands) position = positionOf(rehearsal);
      const returns = stands && options.rollsBack(step) && (step < length || pauseSeconds !== 0);
      const rollback = returns ? rollbackFrom(step, setup, tools) : undefined;
      return {
        step,
        ...position,
        pauseSeconds,
        minSeconds,
        breakpoint,
        writes: (phases[index] ??= []),
        rollback,
      };
    },
  );
  rehearsal.reach(Number.POSITIVE_INFINITY);

  const { namespace = "", name } = owner.metadata;
  const [sample] = setup.workloads;
  const scaling = setup.resizes && !spec.targets[0].transfer?.givers.length;
  return {
    namespace,
    kind: owner.kind,
    rollout: name,
    workload: setup.workloads.map(nameOf).join(setup.resizes && !scaling ? " to " : " and "),
    style: scaling ? "scaling" : (STYLES[spec.targets[0].mechanism] ?? "partition"),
    replicas,
    assumed: readField(sample, sizePath(layoutOf(sample, objects))) === undefined,
    steps,
    finish: { ...positionOf(rehearsal), writes: finish },
  };
}

/** The Release as it begins. Each pod costs time, so two stand for all, unless the plan depends on their number. */
export function firstRelease(objects: Objects, owner: KubeObject, tools: Tools): Release {
  const dependsOnSize = isWorkloadOwner(owner) || traitsOf(owner)?.planDependsOnSize;
  return begin(new Rehearsal(setupOf(objects, owner, dependsOnSize ? undefined : 2), tools));
}

function begin(rehearsal: Rehearsal): Release {
  rehearsal.stopsAt = 1;
  rehearsal.start();
  if (rehearsal.release) return rehearsal.release;
  throw rehearsal.stuck();
}

function rollbackFrom(step: number, setup: Setup, tools: Tools): PlannedWrite[] {
  const rehearsal = new Rehearsal(setup, tools);
  const writes: PlannedWrite[] = [];
  begin(rehearsal);
  rehearsal.reach(step);
  rehearsal.onWrite = (write, before) => writes.push(planned(write, before));
  rehearsal.stopsAt = undefined;
  if (setup.resizes) {
    rehearsal.command({ abort: {} });
    return writes;
  }
  rehearsal.deploy("stable");
  // A rollback in batches has steps of its own.
  rehearsal.reach(Number.POSITIVE_INFINITY);
  return writes;
}

function planned(write: Write, before: KubeObject | undefined): PlannedWrite {
  const reports = write.verb === "patch" && write.subresource === "status";
  const records = registered(write.ref) !== undefined;
  return plannedWrite(write, before, reports || records);
}

function positionOf(rehearsal: Rehearsal): Position {
  const { release, standing } = rehearsal;
  if (!release) throw rehearsal.stuck();
  const { newPods, stablePods } = standing;
  const { isPinned, split } = viewOf(release);
  const { weight = 0, matches } = split ?? {};
  // What the routes leave to the stable Service is spread over all pods, unless it is pinned.
  const spread = isPinned ? 0 : newPods / (newPods + stablePods || 1);
  return {
    ...standing,
    traffic: Math.round(weight + (100 - weight) * spread),
    routed: isPinned === true,
    matches,
  };
}
