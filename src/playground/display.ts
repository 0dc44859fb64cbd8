// What the playground shows, worked out from the cluster's state and the answers to its requests.
import { podsFor } from "../engine/amounts.ts";
import type { CheckRecord } from "../guards/state.ts";
import { phaseOf } from "../release/phase.ts";
import type { Phase, Release } from "../release/schema.ts";
import { stateOf } from "../release/seen.ts";
import { viewOf } from "../release/view.ts";
import type { Seen } from "../tools/client/commands.ts";
import type { AppState, PodState } from "./app-watch.ts";
import { type LoadAnswer, shareOf, tally } from "./load.ts";
import { SHOP_REPLICAS, SHOP_STEPS } from "./shop.ts";

/**
 * The live share is measured over this many of the latest requests. That is a multiple of each step's round-robin
 * cycle.
 */
const RECENT_ANSWERS = 200;

export interface StepRow {
  pods: string;
  planned: string | undefined;
  state: "done" | "current" | "ahead";
  /** The new version's share, in percent, of the requests sent while the step was paused. */
  measured?: { share: number; requests: number };
}

export interface VersionRow {
  version: string;
  pods: Record<PodState["state"], number>;
  /** Of the latest requests, in percent. */
  share: number;
}

export interface Display {
  headline: string;
  /** The controller's own words. */
  message: string;
  steps: StepRow[];
  versions: VersionRow[];
  requests: number;
  failed: number;
  /** Those of them that no pod answered. */
  dropped: number;
  lastFailure?: LoadAnswer;
  /** The evidence of the latest release's first check. */
  check?: CheckRecord;
  /** The step that waits for approval, as it was shown. */
  approvable?: Seen;
  canRollBack: boolean;
}

interface PauseTally {
  since: number;
  requests: number;
  toCanary: number;
}

/** Follows releases over time. */
export class Narrator {
  private recent: LoadAnswer[] = [];
  private requests = 0;
  private failed = 0;
  private dropped = 0;
  private lastFailure: LoadAnswer | undefined;
  private releaseId: string | undefined;
  private pausedAt: number | undefined;
  /** By step, for the revision in release. */
  private readonly pauses = new Map<number, PauseTally>();

  /** `introduction` is the message until the first release. */
  constructor(private readonly introduction: string) {}

  /** Takes the answers that came since the last call. */
  advance(
    { pods, release, message = this.introduction }: AppState,
    answers: LoadAnswer[],
    now: number,
  ): Display {
    const { failures } = tally(answers);
    this.requests += answers.length;
    this.failed += failures.length;
    this.dropped += failures.filter(({ pod }) => pod === undefined).length;
    this.lastFailure = failures.at(-1) ?? this.lastFailure;
    this.recent = [...this.recent, ...answers].slice(-RECENT_ANSWERS);
    this.measure(release, answers, now);

    const { outcome } = release ? viewOf(release) : {};
    return {
      headline: headlineOf(release, pods),
      message,
      steps: this.steps(release),
      versions: versionsOf(pods, this.recent),
      requests: this.requests,
      failed: this.failed,
      dropped: this.dropped,
      lastFailure: this.lastFailure,
      check: release?.status.guarding?.checks[0],
      approvable: release && this.pausedAt ? { step: this.pausedAt, state: stateOf(release) } : undefined,
      canRollBack: release !== undefined && (outcome === undefined || isAborted(release)),
    };
  }

  private measure(release: Release | undefined, answers: LoadAnswer[], now: number): void {
    if (release?.metadata.uid !== this.releaseId) {
      [this.releaseId, this.pausedAt] = [release?.metadata.uid, undefined];
      this.pauses.clear();
    }
    const step = awaitedStep(release);
    if (step !== undefined && step !== this.pausedAt)
      this.pauses.set(step, { since: now, requests: 0, toCanary: 0 });
    this.pausedAt = step;

    const pause = step === undefined ? undefined : this.pauses.get(step);
    if (!pause) return;
    const during = answers.filter(({ at }) => at >= pause.since);
    pause.requests += during.length;
    // A Deployment's pods have their template's hash in their name.
    const stable = `-${release?.spec.targets[0].stableRevision}-`;
    pause.toCanary += during.filter(({ pod }) => pod !== undefined && !pod.includes(stable)).length;
  }

  private steps(release: Release | undefined): StepRow[] {
    const { step: reached = 0, outcome } = release ? viewOf(release) : {};
    return plannedSteps(release).map((row, index) => {
      const { requests = 0, toCanary = 0 } = this.pauses.get(index + 1) ?? {};
      const done = outcome ? outcome === "Promoted" : index + 1 < reached;
      return {
        ...row,
        state: done ? "done" : !outcome && index + 1 === reached ? "current" : "ahead",
        measured: requests > 0 ? { share: (100 * toCanary) / requests, requests } : undefined,
      };
    });
  }
}

function plannedSteps(release: Release | undefined): Pick<StepRow, "pods" | "planned">[] {
  if (!release)
    return SHOP_STEPS.map(({ replicas, traffic }) => ({ pods: String(replicas), planned: traffic }));
  const {
    plan,
    targets: [{ id }],
  } = release.spec;
  return plan.steps.map(({ pods, split }) => ({
    pods: String(podsFor(pods[id] ?? 0, { replicas: SHOP_REPLICAS, sparesOne: false })),
    planned: split?.weight === undefined ? undefined : `${split.weight}%`,
  }));
}

/** The step, from 1, at which the release waits for approval. */
export function awaitedStep(release: Release | undefined): number | undefined {
  return release && phaseOf(release) === "AwaitingApproval" ? viewOf(release).step : undefined;
}

/** The revision is rejected. Its pods may still be leaving. */
export function isAborted(release: Release | undefined): boolean {
  return release !== undefined && phaseOf(release) === "Aborted";
}

const ACTIVITIES: Partial<Record<Phase, string>> = {
  AwaitingApproval: "waiting for approval",
  Paused: "paused",
  Held: "held",
  Degraded: "no stable pod is ready",
};

const STAGES: Partial<Record<Phase, string>> = {
  Watching: "Watching the promotion",
  Finishing: "Finishing the release",
  Promoted: "Released",
  RollingBack: "Rolling back",
  RolledBack: "Rolled back",
};

function headlineOf(release: Release | undefined, pods: PodState[]): string {
  if (!release) return "No release is running";
  const phase = phaseOf(release);
  const { step, outcome, inPlaceSince, isPromoting, split } = viewOf(release);
  const versions = new Set(pods.filter(({ state }) => state !== "leaving").map(({ version }) => version));
  if (phase === "Aborted") return split || versions.size > 1 ? "Aborting" : "Aborted and rolled back";
  if (outcome || isPromoting) return STAGES[phase] ?? phase;
  const activity = ACTIVITIES[phase] ?? (inPlaceSince === undefined ? "moving pods and traffic" : "in place");
  return `Step ${step} of ${release.spec.plan.steps.length}: ${activity}`;
}

function versionsOf(pods: PodState[], answers: LoadAnswer[]): VersionRow[] {
  const recent = tally(answers);
  const versions = new Set([...pods.map(({ version }) => version), ...Object.keys(recent.versions)]);
  return [...versions]
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((version) => {
      const counts = { ready: 0, starting: 0, leaving: 0 };
      for (const pod of pods) if (pod.version === version) counts[pod.state]++;
      return { version, pods: counts, share: shareOf(recent, version) };
    });
}
