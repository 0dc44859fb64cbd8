// What comes of a stored moment: first with nobody watching, and then with a person who sees it to its end.

import { summarizeRelease } from "../../src/apis/summary.ts";
import { BATCH_RELEASE, ENDPOINT_SLICE, ROLLOUT } from "../../src/core/kinds.ts";
import { type KubeObject, refOf, sameKind } from "../../src/core/objects.ts";
import { isOpen } from "../../src/release/records.ts";
import type { Commands, Release } from "../../src/release/schema.ts";
import type { Moment } from "./moments.ts";
import { World } from "./world.ts";

const DOWNTIME_MS = 15_000;
export const WHILE_MS = 120_000;
const TURN_MS = 10_000;
const MAX_TURNS = 100;

interface Stretch {
  /** The latest Release's name, phase and step. */
  release: string;
  pods: Record<string, number>;
  /** The objects that were created, by kind, and the hooks that were called, by path. */
  made: Record<string, number>;
}

export interface Sequel {
  alone: Stretch;
  end: Stretch;
}

export class Reopened {
  readonly world: World;
  readonly #owner: KubeObject;
  readonly #wasIdle: boolean;
  readonly #made: string[] = [];

  /** A controller starts on the objects, after a short while with none. */
  constructor({ objects, time, owner }: Moment) {
    this.#owner = owner;
    this.world = World.restore(objects, time);
    this.#wasIdle = !this.world.releases.some(isOpen);
    this.world.listen(({ old, object }) => {
      if (!old && !sameKind(object, ENDPOINT_SLICE)) this.#made.push(object.kind);
    });
    this.world.run(DOWNTIME_MS);
    this.world.startSluice();
  }

  leaveAlone(): Stretch {
    this.world.run(WHILE_MS);
    return this.#stretch();
  }

  /** Brings back an owner that is gone, has a Rollout that was idle release a fix, and approves and retries to the end. */
  finish(): Stretch {
    const { world } = this;
    if (!world.cluster.get(refOf(this.#owner))) world.cluster.add(this.#owner);
    world.run(TURN_MS);
    if (this.#owner.kind === ROLLOUT.kind && this.#wasIdle && !world.releases.some(isOpen)) {
      world.deploy("fix");
      world.run(TURN_MS);
    }
    for (let turn = 0; turn < MAX_TURNS && world.releases.some(isOpen); turn++) {
      moveOn(world);
      world.run(TURN_MS);
    }
    world.run(WHILE_MS);
    return this.#stretch();
  }

  #stretch(): Stretch {
    const { releases, pods, outside } = this.world;
    const all = [...this.#made.splice(0), ...outside.hookCalls.values()].toSorted();
    outside.hookCalls.clear();
    const made = Object.fromEntries(all.map((each) => [each, all.filter((it) => it === each).length]));
    const latest = releases.at(-1);
    const { name, phase, step } = latest ? summarizeRelease(latest) : ({} as Record<string, undefined>);
    return { release: latest ? `${name} ${phase} at step ${step}` : "none", pods, made };
  }
}

export function command(world: World, commands: Commands): void {
  const signed = Object.entries(commands).map(([name, fields]) => [name, { ...fields, by: "on-call" }]);
  world.cluster.update<Release>(refOf(world.releases.findLast(isOpen) as Release), ({ spec }) => {
    spec.commands = Object.fromEntries(signed);
  });
}

/** Gives the open release what it waits for from a person, if anything. */
export function moveOn(world: World): void {
  const release = world.releases.findLast(isOpen);
  if (!release) return;
  const { phase, step, steps } = summarizeRelease(release);
  const { owner } = release.spec;
  if (phase === "Held" || phase === "Aborted") command(world, { retry: {} });
  else if (phase !== "AwaitingApproval" || release.status.progress.approval) return;
  else if (!sameKind(owner, BATCH_RELEASE)) command(world, { approve: { step } });
  else {
    world.cluster.update<any>({ ...owner, namespace: release.metadata.namespace }, ({ spec }) => {
      spec.releasePlan.batchPartition = step < steps ? step : undefined;
    });
  }
}
