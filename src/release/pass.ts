import { isDeleting } from "../core/objects.ts";
import { attempt, Problem } from "../core/problem.ts";
import type { Write } from "../core/writes.ts";
import { obey } from "../engine/commands.ts";
import { countCopies } from "../engine/copies.ts";
import { decide } from "../engine/decide.ts";
import type { Goals } from "../engine/goals.ts";
import type { Wait } from "../engine/move.ts";
import type { Outstanding } from "../engine/observation.ts";
import type { Progress } from "../engine/progress.ts";
import type { Situation } from "../engine/situation.ts";
import { withLargest } from "../engine/sizes.ts";
import { type StepGuard, withBlocker } from "../engine/step-guard.ts";
import { replan } from "../engine/steps.ts";
import { UNGUARDED } from "../guards/clearance.ts";
import type { GuardContext } from "../guards/context.ts";
import { applyingGuards } from "../guards/coverage/matching.ts";
import { concealed } from "../guards/coverage/privacy.ts";
import { decideUnderGuards, needsGuarding } from "../guards/decide.ts";
import { needsCompanions } from "../traffic/companions.ts";
import { canaryTargetsOf, lagSecondsOf } from "../traffic/lag.ts";
import {
  canaryServes,
  hasOtherServices,
  isUnpinned,
  missingService,
  networkBreakage,
  networkObstacle,
  networkRemarks,
  type NetworkView,
  pinObstacle,
  steerNetwork,
} from "../traffic/network.ts";
import { missingLabels } from "../workloads/pods/batch-labels.ts";
import { rivalry } from "./claims.ts";
import type { Environment } from "./environment.ts";
import type { Instructions } from "./instructions.ts";
import { afterDeletions } from "./letting-go.ts";
import { networkOf } from "./network.ts";
import { obeyAll } from "./obeying.ts";
import { releasesBefore, withProgress } from "./records.ts";
import type { Release, ReleaseStatus } from "./schema.ts";
import { promotedText } from "./shortcuts.ts";
import { withinLimits } from "./size.ts";
import { type TargetView, viewTarget } from "./targets.ts";
import { extended } from "./timeline.ts";
import { withWaiver } from "./waiver.ts";

interface Passed {
  /** The record as it must be stored before any move is made. */
  release: Release;
  targets: TargetView[];
}

export interface RunningPass extends Passed {
  state: "running";
  wait: Wait;
  moves: Write[];
  /** See `Convergence.reports`. */
  reports: Write[];
}

export type Pass = RunningPass | (Passed & { state: "ended" }) | (Passed & { state: "superseded" });

/** A release's workloads and network in one snapshot. */
interface Sight {
  targets: TargetView[];
  situation: Situation;
  /** The writes towards the goals of a running release are part of the decision. */
  decide(situation: Situation, guard: StepGuard): Decided;
}

type Decided = { progress: Progress } & (
  | { state: "running"; wait: Wait; moves: Write[]; reports?: Write[]; remarks?: string[] }
  | { state: "ended" | "superseded"; wait?: undefined }
);

/** Observes a release's workloads and network, asks the guards and the engine, and turns its goals into writes. */
export function pass(record: Release, asked: Instructions, environment: Environment): Pass {
  const { release, instructions: adjusted } = afterDeletions(record, asked, environment.snapshot);
  const instructions = {
    ...withinLimits(adjusted, release),
    skipsLabels: environment.declined !== undefined,
  };
  const { snapshot, settings, now, refusal, ask = () => undefined } = environment;
  const rival = rivalry(release, snapshot);
  if (rival) return endUnbegun(release, instructions, rival, now);
  const { progress: stored, guarding } = release.status;
  const guards = stored.outcome
    ? (guarding?.guards ?? [])
    : applyingGuards(release, snapshot, settings.namespace, {
        sealingKey: settings.sealingKey,
        brought: instructions.guards,
      });
  const endures = guards.length > 0 && isWatched(stored, instructions);
  const endure = <T>(compute: () => T): T | Problem => (endures ? attempt(compute) : compute());

  const seen = endure(() => observe(release, instructions, environment, guards.length > 0));
  const sight = seen instanceof Problem ? blindSight(release, seen, now) : seen;
  const { targets } = sight;
  const { plan } = sight.situation;
  const { progress, log } = obeyAll(
    release,
    { ...instructions, plan, snapshot, targets },
    sight.situation.progress,
    now,
  );
  const earlier = (): Release[] => releasesBefore(release, snapshot);
  const situation = {
    ...sight.situation,
    progress: withWaiver(progress, { ...instructions, plan }, { release, earlier, guards, now }),
  };
  const decideUnder = (guarded: StepGuard): Decided => {
    const guard = withBlocker(guarded, instructions.blocker);
    const step = endure(() => sight.decide(situation, guard));
    return step instanceof Problem ? stuck(situation, guard, step) : step;
  };
  const context: GuardContext = {
    release,
    earlier,
    promotedText: (reached) => promotedText(release, reached),
    situation: countCopies(situation),
    workloads: targets,
    ownerHooks: instructions.hooks,
    snapshot,
    ask,
    looks: environment.looks,
    refusal,
  };
  const found = needsGuarding(guards, context) ? decideUnderGuards(guards, context, decideUnder) : undefined;
  const step = found?.decision ?? decideUnder(UNGUARDED);

  const timeline = extended(release.status.timeline, step.progress, context);
  const status = { ...release.status, progress: step.progress, guarding: found?.guarding, timeline, log };
  const next: Release = {
    ...release,
    spec: { ...release.spec, plan, id: instructions.id, commands: undefined },
    status: concealed(status, settings.sealingKey),
  };
  if (step.state !== "running") return { state: step.state, release: next, targets };
  const times = [step.wait.until, ...(found?.wakeAt ?? [])].filter((time) => time !== undefined);
  return {
    state: "running",
    release: next,
    targets,
    wait: {
      ...step.wait,
      reason: [
        step.wait.reason + missingLabels(step.moves, environment.declined),
        ...(step.remarks ?? []),
      ].join("; "),
      until: times.length > 0 ? Math.min(...times) : undefined,
    },
    moves: [...step.moves, ...(found?.writes ?? [])],
    reports: step.reports ?? [],
  };
}

/** Whether the guards run even in a pass that meets a problem. A deadline must still abort the release, and status show that. */
function isWatched({ outcome }: Progress, { abandoned }: Instructions): boolean {
  return !outcome || (outcome === "Aborted" && !abandoned);
}

/** For a release whose workload is another's. It has touched nothing, and the marks there are not its own to hand back. */
function endUnbegun(release: Release, { abandoned }: Instructions, rival: Problem, now: number): Pass {
  if (!abandoned && !isDeleting(release)) throw rival;
  const progress: Progress = { ...release.status.progress, outcome: "Abandoned", endedAt: now };
  return { state: "ended", release: withProgress(release, progress), targets: [] };
}

function observe(
  release: Release,
  instructions: Instructions,
  environment: Environment,
  guarded: boolean,
): Sight {
  const { plan } = instructions;
  const { snapshot, now, blind } = environment;
  const targets = release.spec.targets
    .map((target) => viewTarget(target, release, instructions, snapshot))
    .map((view) => ({ ...view, state: withLargest(view.state, release.status.progress.sizes) }));
  const network = networkOf({ ...release, spec: { ...release.spec, plan } }, targets, environment);
  const { progress } = release.status;
  const splits = plan.steps.flatMap(({ split }) => split ?? []);
  const situation: Situation = {
    plan,
    progress,
    targets: targets.map(({ state }) => state),
    canaryServes: canaryServes(network),
    hasCompanions: needsCompanions(network.routers),
    hasOtherServices: hasOtherServices(network),
    isUnpinned: isUnpinned(network),
    missingService: missingService(network),
    ...(!progress.outcome && {
      obstacle:
        instructions.obstacle ??
        networkObstacle(network, splits) ??
        (splits.length > 0 && !progress.pin.value ? pinObstacle(network) : undefined),
      breakage: networkBreakage(network),
    }),
    lagSeconds: lagSecondsOf(network.routers),
    canaryTargets: canaryTargetsOf(network.routers),
    abandoned: instructions.abandoned,
    goesBack: instructions.goesBack !== undefined,
    isOwnerless: instructions.isOwnerless,
    blind,
    now,
  };
  const compare = comparer(targets, network);
  return {
    targets,
    situation: {
      ...situation,
      progress: replan(situation, release.spec.plan, guarded, instructions.stepAfterEdit),
    },
    decide: (given, guard) => {
      const decision = decide(given, guard, (goals) => compare(goals).outstanding);
      if (decision.state !== "running") return decision;
      const { writes, reports } = compare(decision.goals);
      const remarks = decision.progress.outcome ? [] : networkRemarks(network, decision.goals.network);
      return { ...decision, moves: writes, reports, remarks };
    },
  };
}

/** With nothing observed, an edited plan cannot be taken up. */
function blindSight({ spec: { plan }, status: { progress } }: Release, problem: Problem, now: number): Sight {
  return {
    targets: [],
    situation: {
      plan,
      progress,
      targets: [],
      canaryServes: false,
      obstacle: problem.message,
      abandoned: false,
      now,
    },
    decide: (situation, guard) => stuck(situation, guard, problem),
  };
}

/** No move can be made, but an abort is recorded. */
function stuck({ plan, progress }: Situation, guard: StepGuard, { message }: Problem): Decided {
  const { aborts, cause = "" } = guard.failure ?? {};
  return {
    state: "running",
    progress: aborts ? obey(plan, progress, { type: "abort", cause }) : progress,
    wait: { stage: "check", reason: message },
    moves: [],
  };
}

/** The engine asks about the same goals many times in one decision. */
function comparer(
  targets: TargetView[],
  network: NetworkView,
): (goals: Goals) => { outstanding: Outstanding; writes: Write[]; reports: Write[] } {
  const known = new Map<string, unknown>();
  const once = <T>(key: unknown, compute: () => T): T => {
    const text = JSON.stringify(key);
    if (!known.has(text)) known.set(text, compute());
    return known.get(text) as T;
  };

  return (goals) => {
    const { pin, routes, ...services } = goals.network;
    const steering = once([pin.value, routes.value, services], () => steerNetwork(network, goals.network));
    const outstanding: Outstanding = {
      pin: steering.pin.pending,
      canaryService: steering.canaryService.pending,
      routes: steering.routes.pending,
      targets: {},
    };
    const writes = Object.values(steering).flatMap((part) => part.writes);
    const reports: Write[] = [];
    for (const target of targets) {
      const { id } = target.state;
      const goal = goals.targets[id];
      const [batch, leave] = [goals.batch, goals.leave[id]];
      const convergence =
        goal && once([id, goal, batch, leave], () => target.converge(goal, { batch, leave }));
      outstanding.targets[id] = convergence?.pending;
      writes.push(...(convergence?.writes ?? []));
      reports.push(...(convergence?.reports ?? []));
    }
    return { outstanding, writes, reports };
  };
}

export function withLedger<T extends Pass>(result: T, ledger: ReleaseStatus["ledger"]): T {
  return { ...result, release: { ...result.release, status: { ...result.release.status, ledger } } };
}
