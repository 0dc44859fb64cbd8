import { describe, expect, test } from "vitest";
import { ownerAt, workloadRefs } from "../../src/apis/owners.ts";
import { SERVICE } from "../../src/core/kinds.ts";
import { mark, refOf } from "../../src/core/objects.ts";
import type { Write } from "../../src/core/writes.ts";
import { runSluice } from "../../src/rehearsal/controller.ts";
import { detachRound } from "../../src/tools/client/detach-round.ts";
import { BUILDS, fixturesOf, NAMESPACE } from "./moments.ts";
import { World } from "./world.ts";

const NOTE = "sluice.dev/detaching";

describe.each(BUILDS)("with no controller, on what %s stored,", (build) => {
  const fixtures = fixturesOf(build, "rollout-canary");
  const at = (name: string) => fixtures.find((each) => each.name === name);
  const progressAt = (name: string): any =>
    at(name).objects.findLast(({ kind }) => kind === "Release").status["progress"];

  /** Detaches to the end. Returns what it waited for. */
  function detach(objects, time: number, way?: "finish") {
    const world = World.restore(objects, time);
    const { cluster, settings } = world;
    const ref = { ...refOf(at("paused").owner), namespace: NAMESPACE };
    const refs = workloadRefs(ownerAt(cluster, ref));
    const waits: string[] = [];
    const round = () => {
      const environment = { snapshot: cluster, now: world.now, settings, runScript: undefined };
      const actions = detachRound(ownerAt(cluster, ref), refs, { way }, environment);
      waits.push(actions.waiting);
      return [actions];
    };
    const write = (each: Write) => {
      // Admission lets a user write nothing else of a Release.
      if (each.verb === "patch" && each.ref.kind === "Release")
        for (const { path } of each.operations) expect(path).toMatch(/^\/metadata\//);
      cluster.apply(each);
    };
    runSluice(world, { passes: round, write })();
    world.run(600_000);
    expect(waits.at(-1)).toBeUndefined();
    expect(world.releases.filter((release) => release.metadata.annotations?.[NOTE])).toEqual([]);
    expect(Object.keys(world.pods)).toEqual(["v2"]);
    expect(cluster.list(SERVICE)).toHaveLength(1);
    return waits;
  }

  test("a detach writes only the metadata of the Release", () => {
    const { objects, time } = at("paused");
    expect(detach(objects, time, "finish")).toContainEqual(
      expect.stringContaining("waiting for the controller"),
    );
  });

  test("a detach that the same build began goes on from its note, and waits for no controller", () => {
    const { objects, time } = at("disabling");
    const stored = progressAt("paused");
    const note = {
      way: "finish",
      stored: JSON.stringify(stored),
      progress: progressAt("disabling"),
      from: time,
    };
    const halfway = objects.map((object: any) => {
      if (object.kind !== "Release" || object.status.progress.endedAt) return object;
      const draft = structuredClone({ ...object, status: { ...object.status, progress: stored } });
      mark(draft, "annotations", { [NOTE]: JSON.stringify(note) });
      return draft;
    });
    expect(detach(halfway, time)).not.toContainEqual(expect.stringContaining("waiting for the controller"));
  });
});
