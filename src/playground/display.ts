// What the playground shows, worked out from the cluster's state and the answers to its requests.
import type { Rollout } from "../apis/kruise/schema/rollout.ts";
import type { CheckRecord } from "../guards/state.ts";
import type { AppState, PodState } from "./app-watch.ts";
import { type LoadAnswer, shareOf, tally } from "./load.ts";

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
  /** The Rollout's own words. */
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
  canApprove: boolean;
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
  private revision: string | undefined;
  private pausedAt: number | undefined;
  /** By step, for the revision in release. */
  private readonly pauses = new Map<number, PauseTally>();

  /** Takes the answers that came since the last call. */
  advance({ rollouts: [rollout], pods, release }: AppState, answers: LoadAnswer[], now: number): Display {
    const { failures } = tally(answers);
    this.requests += answers.length;
    this.failed += failures.length;
    this.dropped += failures.filter(({ pod }) => pod === undefined).length;
    this.lastFailure = failures.at(-1) ?? this.lastFailure;
    this.recent = [...this.recent, ...answers].slice(-RECENT_ANSWERS);
    this.measure(rollout, answers, now);

    const { message = "", canaryStatus } = rollout?.status ?? {};
    return {
      headline: headlineOf(rollout),
      message,
      steps: this.steps(rollout),
      versions: versionsOf(pods, this.recent),
      requests: this.requests,
      failed: this.failed,
      dropped: this.dropped,
      lastFailure: this.lastFailure,
      check: release?.status.guarding?.checks[0],
      canApprove: this.pausedAt !== undefined,
      canRollBack: movesOn(rollout) && canaryStatus?.currentStepState !== "Completed",
    };
  }

  private measure(rollout: Rollout | undefined, answers: LoadAnswer[], now: number): void {
    const status = rollout?.status?.canaryStatus;
    if (status?.canaryRevision !== this.revision)
      [this.revision, this.pausedAt] = [status?.canaryRevision, undefined];
    if (this.pausedAt === undefined && this.pauses.size > 0 && isStarting(rollout)) this.pauses.clear();

    const step = pausedStep(rollout);
    if (step !== undefined && step !== this.pausedAt)
      this.pauses.set(step, { since: now, requests: 0, toCanary: 0 });
    this.pausedAt = step;

    const pause = step === undefined ? undefined : this.pauses.get(step);
    if (!pause) return;
    const during = answers.filter(({ at }) => at >= pause.since);
    pause.requests += during.length;
    // A Deployment's pods have their template's hash in their name.
    pause.toCanary += during.filter(({ pod }) => pod?.includes(`-${status?.podTemplateHash}-`)).length;
  }

  private steps(rollout: Rollout | undefined): StepRow[] {
    const { phase, canaryStatus } = rollout?.status ?? {};
    const reached = canaryStatus?.currentStepIndex ?? 0;
    const finished =
      reasonOf(rollout) === "Finalising" || (phase === "Healthy" && succeeded(rollout) === true);
    const running = movesOn(rollout) && !isAborted(rollout);
    return (rollout?.spec.strategy.canary?.steps ?? []).map(({ replicas, traffic }, index) => {
      const { requests = 0, toCanary = 0 } = this.pauses.get(index + 1) ?? {};
      const done = finished || (running && index + 1 < reached);
      return {
        pods: String(replicas),
        planned: traffic,
        state: done ? "done" : running && index + 1 === reached ? "current" : "ahead",
        measured: requests > 0 ? { share: (100 * toCanary) / requests, requests } : undefined,
      };
    });
  }
}

/** The step, from 1, at which the release waits for approval. */
export function pausedStep(rollout: Rollout | undefined): number | undefined {
  const { phase, canaryStatus } = rollout?.status ?? {};
  const paused =
    phase === "Progressing" &&
    reasonOf(rollout) === "InRolling" &&
    canaryStatus?.currentStepState === "StepPaused";
  return paused ? canaryStatus.currentStepIndex : undefined;
}

/** A rejected revision has lost its traffic and its pods. */
export function isAborted(rollout: Rollout | undefined): boolean {
  return reasonOf(rollout) === "Aborted";
}

function movesOn(rollout: Rollout | undefined): boolean {
  return rollout?.status?.phase === "Progressing" && reasonOf(rollout) !== "Cancelling";
}

function isStarting(rollout: Rollout | undefined): boolean {
  return movesOn(rollout) && rollout?.status?.canaryStatus?.currentStepIndex === 1;
}

const ACTIVITIES: Record<string, string> = {
  BeforeStepUpgrade: "preparing",
  StepUpgrade: "starting pods",
  StepTrafficRouting: "moving traffic",
  StepMetricsAnalysis: "waiting for checks",
  StepPaused: "paused",
  StepReady: "approved",
};

const STAGES: Record<string, string> = {
  Initializing: "Starting a release",
  Finalising: "Finishing the release",
  Cancelling: "Rolling back",
  Aborted: "Aborted and rolled back",
  Paused: "Frozen by spec.strategy.paused",
};

function headlineOf(rollout: Rollout | undefined): string {
  if (!rollout) return "The shop has no Rollout";
  const { phase = "Initial", canaryStatus } = rollout.status ?? {};
  if (phase === "Healthy") {
    const outcome = succeeded(rollout);
    return outcome === undefined ? "No release is running" : outcome ? "Released" : "Rolled back";
  }
  if (phase !== "Progressing") return phase;
  const { currentStepIndex = 1, currentStepState = "" } = canaryStatus ?? {};
  const step = `Step ${currentStepIndex} of ${rollout.spec.strategy.canary?.steps?.length}`;
  return STAGES[reasonOf(rollout)] ?? `${step}: ${ACTIVITIES[currentStepState] ?? currentStepState}`;
}

function reasonOf(rollout: Rollout | undefined): string {
  return rollout?.status?.conditions?.find(({ type }) => type === "Progressing")?.reason ?? "";
}

/** Whether the last release ended with the new version. Undefined before the first, and while one runs. */
export function succeeded(rollout: Rollout | undefined): boolean | undefined {
  const condition = rollout?.status?.conditions?.find(({ type }) => type === "Succeeded");
  return condition && condition.status === "True";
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
