import { RELEASE } from "../../src/core/kinds.ts";
import type { Kind } from "../../src/core/objects.ts";
import {
  runEndpointSlices,
  runGarbageCollector,
  runReplicaSets,
} from "../../src/rehearsal/cluster/controllers.ts";
import { runDeployments } from "../../src/rehearsal/cluster/deployments.ts";
import { runKubelet } from "../../src/rehearsal/cluster/pods.ts";
import { runStatefulSets } from "../../src/rehearsal/cluster/stateful-sets.ts";
import { runGateway } from "./cluster/gateway.ts";
import { runLoadBalancer } from "./cluster/load-balancer.ts";
import { works } from "./cluster/stand-ins.ts";
import { Sluice, type Wrap } from "./controller/sluice.ts";
import type { Act, Basics, Family, Play } from "./family.ts";
import { Violation } from "./promises/violation.ts";
import type { Tally } from "./soak/tally.ts";
import { Trace } from "./trace.ts";
import { GRACE_SECONDS, World } from "./world.ts";

/**
 * Far more than any run needs, so reaching either means that two parties undo each other. An outage, the pauses of
 * the default policy and a timer for its deadline may take ten minutes each.
 */
const MAX_WRITES = 8000;
const MAX_SECONDS_TO_REST = 3000;
const MAX_REMEDIES = 60;
const MAX_STATUS_LAG_MS = 5000;

const CONTROLLERS = [runDeployments, runStatefulSets, runReplicaSets, runEndpointSlices, runGarbageCollector];

export interface Failure {
  error: Error;
  readonly trace: string[];
}

export interface Observers {
  /** Called each time that the cluster has come to rest and passed its checks. */
  onRest?: (world: World, play: Play) => void;
  tally?: Tally;
}

/** Runs a scenario, and then lets the release end. `wrap` lets a test tamper with the reconcilers. */
export function simulate<S extends Basics>(
  family: Family<S>,
  scenario: S,
  wrap?: Wrap,
  { onRest, tally }: Observers = {},
): Failure | undefined {
  const run = new Run(family, scenario, wrap, onRest);
  try {
    run.play();
    return undefined;
  } catch (error) {
    return {
      error,
      get trace() {
        return run.trace.lines;
      },
    };
  } finally {
    tally?.addRun({ family: family.name, ...family.traits?.(scenario) }, run);
  }
}

class Run<S extends Basics> {
  readonly trace: Trace;
  /** The last state of each Release that was made, by uid. */
  readonly releases = new Map<string, any>();
  writes = 0;
  readonly #world: World;
  readonly #family: Family<S>;
  readonly #scenario: S;
  readonly #sluice: Sluice;
  readonly #onRest: Observers["onRest"];
  /** By kind, before when no status is written. */
  readonly #statusDue: Record<string, number> = {};
  /** Faults as events, for cases that must not depend on luck. */
  readonly #mishaps = {
    silenceWatch: (kind: string, milliseconds: number) => this.#sluice.silenceWatch(kind, milliseconds),
    delayStatus: (kind: string, milliseconds: number) => {
      this.#statusDue[kind] = this.#world.now + milliseconds;
    },
  };
  #play: Play;

  constructor(family: Family<S>, scenario: S, wrap: Wrap | undefined, onRest: Observers["onRest"]) {
    const world = new World(scenario.seed);
    this.#world = world;
    this.#family = family;
    this.#scenario = scenario;
    this.#onRest = onRest;
    this.trace = new Trace(world, family.summaries);
    runKubelet(world, scenario, (pod) => works(world, pod));
    for (const run of CONTROLLERS) run(world);
    runGateway(world, scenario.seed);
    runLoadBalancer(world);
    this.#sluice = new Sluice(world, wrap);
    world.statusLag = (object) => this.#statusLag(object);
    world.listen(({ object }) => {
      if (object.kind === RELEASE.kind) this.releases.set(object.metadata.uid, object);
      if (++this.writes > MAX_WRITES) throw new Violation("Every release ends", "the writes never stop");
    });
  }

  get struck(): Map<string, number> {
    return this.#sluice.luck.struck;
  }

  play(): void {
    const [world, scenario, sluice] = [this.#world, this.#scenario, this.#sluice];
    const play = this.#family.stage(world, scenario, sluice);
    this.#play = play;
    this.#rest();
    world.run(10_000);
    this.trace.clear();

    const first = play.begin();
    sluice.luck.faults = scenario.faults;
    this.#act(first);
    for (const [after, ...act] of scenario.events) {
      if (after === "rest") this.#rest();
      else world.run(after);
      this.#act(act);
    }
    this.#finish();
    sluice.luck.faults = [];
    play.checkEnd();

    sluice.outage(Number.MAX_SAFE_INTEGER);
    this.#act(play.withoutUs());
    world.run(120_000);
    play.checkWithoutUs();
  }

  #act(act: Act): void {
    const [name, ...values] = act;
    this.trace.tell(act);
    this.#world.stir();
    const { user, actors = [] } = this.#play;
    [this.#mishaps, user, ...actors].find((actor) => name in actor)[name](...values);
    if (!this.#world.disrupted) return;
    this.#calm();
    this.#world.run(1000 * GRACE_SECONDS);
    this.#rest();
  }

  #statusLag({ kind }: Kind): number {
    const world = this.#world;
    const asked = (this.#statusDue[kind] ?? 0) - world.now;
    if (asked > 0) return asked;
    return this.#sluice.luck.strikes("statusLag", 10) ? world.between(200, MAX_STATUS_LAG_MS) : 0;
  }

  #calm(): void {
    for (let seconds = 0; !this.#world.run(1000) && !this.#play.isQuiet?.(); seconds++) {
      if (seconds > MAX_SECONDS_TO_REST)
        throw new Violation("Every release ends", "the cluster never comes to rest");
    }
  }

  #rest(): void {
    this.#calm();
    this.#world.disrupted = false;
    this.#play.atRest();
    this.#onRest?.(this.#world, this.#play);
  }

  #finish(): void {
    for (let round = 0; round < MAX_REMEDIES; round++) {
      this.#rest();
      const remedy = this.#play.remedy();
      if (!remedy) return;
      this.#act(remedy);
    }
  }
}
