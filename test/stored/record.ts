// Records what the code of this working tree stores, into the folder that the argument names.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crds } from "../../src/apis/registry.ts";
import { summarizeRelease } from "../../src/apis/summary.ts";
import { JOB, POD, ROLLOUT, ROLLOUT_GUARD } from "../../src/core/kinds.ts";
import { KUSIONSTACK_ROLLOUT, MANUAL_COMMAND } from "../../src/core/kusionstack-keys.ts";
import { controllerOf, type KubeObject, mark, refOf, sameKind } from "../../src/core/objects.ts";
import { isInPlace, type Progress } from "../../src/engine/progress.ts";
import { isServing, livePods } from "../../src/rehearsal/cluster/pods.ts";
import { isOpen } from "../../src/release/records.ts";
import { checkSchema, definitionOf } from "../../src/tools/lint/schema.ts";
import { holdRuleFor } from "../../src/workloads/holding/rules-by-kind.ts";
import { compactYaml } from "../support/compact-yaml.ts";
import { asFiled, CRDS_FILE, type Moment, sceneText } from "./moments.ts";
import { type Scene, SCENES } from "./scenes.ts";
import { command, moveOn, Reopened, WHILE_MS } from "./sequel.ts";
import { World } from "./world.ts";

/** One run of a scene, from the start. */
class Take {
  readonly world: World;
  readonly moments: Moment[] = [];
  readonly owner: KubeObject;
  /** A Rollout is there first, and has admission hold an update. Any other owner is made for one release. */
  readonly binds: boolean;
  readonly #awaited = new Map<string, () => unknown>();

  constructor(readonly scene: Scene) {
    const others = scene.others.map(withDefaults);
    this.owner = withDefaults(scene.owner);
    this.binds = this.owner.kind === ROLLOUT.kind;
    const world = (this.world = new World(others));
    world.cluster.admit = (object, old) => old ?? setApart(object);
    for (const object of others) world.cluster.add(object);
    world.run(WHILE_MS);
    world.startSluice();
    if (this.binds) world.cluster.add(this.owner);
    world.run(WHILE_MS);
    world.listen(() => {
      for (const [name, holds] of this.#awaited) if (holds()) this.keep(name);
    });
  }

  get progress(): Partial<Progress> {
    return this.world.releases.at(-1)?.status.progress ?? {};
  }

  keep(name: string): void {
    this.#awaited.delete(name);
    this.moments.push({ name, time: this.world.now, objects: this.world.cluster.all(), owner: this.owner });
  }

  /** Keeps the state after the first write that makes this true, as if the controller had been killed there. */
  keepWhen(name: string, holds: () => unknown): void {
    this.#awaited.set(name, holds);
  }

  wait(): void {
    this.world.run(WHILE_MS);
  }

  deploy(version: string): void {
    this.world.deploy(version, (workload) => this.binds || holdRuleFor(workload).hold(workload));
  }

  begin(): void {
    if (!this.scene.resizes) this.deploy("v2");
    if (!this.binds) this.world.cluster.add(this.owner);
    this.wait();
  }

  /** Goes to the second wait for a person. */
  pause(): this {
    this.begin();
    moveOn(this.world);
    this.wait();
    const [{ phase }] = this.world.releases.map(summarizeRelease) as [{ phase: string }];
    if (phase !== "AwaitingApproval") throw this.#failure("a wait for approval");
    return this;
  }

  deleteOwner(): void {
    this.world.cluster.delete(refOf(this.owner));
    this.wait();
  }

  /** Runs the story, which must come by each moment that it awaits. */
  tell(story: (take: Take) => void): Moment[] {
    story(this);
    if (this.#awaited.size > 0) throw this.#failure([...this.#awaited.keys()].join(" or "));
    return this.moments;
  }

  #failure(missed: string): Error {
    const { status } = this.world.cluster.get(refOf(this.owner)) ?? {};
    return new Error(`it never came to ${missed}: ${JSON.stringify(status)}`);
  }
}

/** A world that is restored counts from 1 again, so its uids and generated names must differ from these. */
function setApart(object: KubeObject): void {
  const { metadata } = object;
  metadata.uid = metadata.uid?.replace("uid-", "u");
  const byOrdinal = controllerOf(object)?.kind === "StatefulSet";
  if (sameKind(object, POD) && !byOrdinal) metadata.name += "q";
}

function withDefaults(given: KubeObject): KubeObject {
  if (!definitionOf(given)) return given;
  const { object, remarks } = checkSchema(given, undefined);
  if (!object) throw new Error(`${given.kind}: ${JSON.stringify(remarks)}`);
  return { ...object, ...(given.status !== undefined && { status: given.status }) };
}

const guardOf = ({ others }: Scene): any => others.find((each) => sameKind(each, ROLLOUT_GUARD))?.spec;
const isKruise = ({ owner }: Scene): boolean => sameKind(owner, ROLLOUT);

const STORIES: { only?: (scene: Scene) => unknown; story: (take: Take) => void }[] = [
  {
    story(take) {
      const { world, scene } = take;
      const guarding = () => world.releases[0]?.status.guarding;
      take.keepWhen("begun", () => world.releases.length > 0);
      take.keepWhen("pods rising", () => !livePods(world).every(isServing));
      if (guardOf(scene)) take.keepWhen("checking", () => guarding()?.checks.some(({ streak }) => streak));
      if (guardOf(scene)?.hooks) take.keepWhen("Job running", () => world.cluster.list(JOB).length > 0);
      take.pause().keep("paused");
      take.keepWhen("last step", () => take.progress.step === 3 && isInPlace(take.progress));
      take.keepWhen("finishing", () => take.progress.outcome);
      for (let turn = 0; turn < 3 && world.releases.some(isOpen); turn++) {
        moveOn(world);
        take.wait();
      }
      take.keep("ended");
    },
  },
  {
    only: guardOf,
    story(take) {
      take.begin();
      take.keepWhen("held by a failure", () => take.world.releases[0]?.status.guarding?.failure);
      take.world.outside.healthy = false;
      take.wait();
      command(take.world, { override: { step: take.progress.step, reason: "the check is wrong" } });
      take.wait();
      take.keep("overridden");
    },
  },
  {
    story(take) {
      take.pause().keepWhen("aborting", () => take.progress.outcome);
      command(take.world, { abort: { reason: "too slow" } });
      take.wait();
      take.keep("aborted");
      take.deleteOwner();
      take.keep("left held after an abort");
    },
  },
  {
    only: ({ resizes }) => !resizes,
    story(take) {
      take.pause().keepWhen("rolling back", () => take.progress.outcome);
      take.deploy("v1");
      take.wait();
    },
  },
  {
    only: ({ owner }: any) => owner.kind === ROLLOUT.kind && !owner.spec.strategy?.blueGreen,
    story(take) {
      take.pause().keepWhen("superseded", () => take.world.releases.length > 1);
      take.deploy("v3");
      take.wait();
    },
  },
  {
    story(take) {
      take.pause().keepWhen("letting go", () => take.progress.outcome);
      take.deleteOwner();
      if (!isKruise(take.scene)) take.keep("left held");
    },
  },
  {
    only: ({ ownHook }) => ownHook,
    story(take) {
      take.world.outside.broken = [take.scene.ownHook ?? ""];
      take.begin();
      take.keep("held by a hook");
    },
  },
  {
    only: isKruise,
    story(take) {
      take.pause().keepWhen("disabling", () => take.progress.outcome);
      take.world.cluster.update<any>(refOf(take.owner), ({ spec }) => (spec.disabled = true));
      take.wait();
    },
  },
  {
    only: ({ owner }) => sameKind(owner, KUSIONSTACK_ROLLOUT),
    story(take) {
      const cancel = { [MANUAL_COMMAND]: "cancel" };
      take.pause().world.cluster.update(refOf(take.owner), (draft) => mark(draft, "annotations", cancel));
      take.wait();
      take.keep("cancelled");
    },
  },
];

const [build] = process.argv.slice(2);
if (!build) throw new Error("give the commit that this working tree is at");
const folder = join(import.meta.dirname, build);
const comment = `Stored by ${build}. Never edit this: see ../README.md.`;
mkdirSync(folder);

const undescribed = JSON.stringify(crds([]), (key, value: unknown) =>
  key === "description" && typeof value === "string" ? undefined : value,
);
writeFileSync(join(folder, CRDS_FILE), compactYaml(JSON.parse(undescribed), { aliases: true, comment }));

for (const [name, scene] of Object.entries(SCENES)) {
  console.log(name);
  const fixtures = STORIES.filter(({ only }) => only?.(scene) ?? !only)
    .flatMap(({ story }) => new Take(scene).tell(story))
    .map((moment) => {
      const reopened = new Reopened({ ...moment, objects: asFiled(moment.objects) });
      return { ...moment, sequel: { alone: reopened.leaveAlone(), end: reopened.finish() } };
    });
  writeFileSync(join(folder, `${name}.yaml`), sceneText(fixtures, comment));
}
