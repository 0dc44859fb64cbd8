// What a BatchRelease or a Handover makes of lost records, restores and its user's own holds.

import { describe, expect, test } from "vitest";
import { WORKLOAD_TYPE } from "../../../src/core/kruise-keys.ts";
import { ROLLOUT_RUN } from "../../../src/core/kusionstack-keys.ts";
import { livePods } from "../../../src/rehearsal/cluster/pods.ts";
import { isClaimed } from "../../../src/workloads/holding/claim.ts";
import { isInFlight } from "../../../src/workloads/holding/note.ts";
import { explain } from "../search.ts";
import { simulate } from "../simulate.ts";
import { versionOf } from "../world.ts";
import { FAMILIES } from "../families.ts";

const rest = (...acts) => acts.map((act) => ["rest", ...act]);
const GUARDS_LAST = ["pods", "revisions", "workloads", "network", "owners", "guards"];
const OWNERS_FIRST = ["owners", "network", "workloads", "guards"];

/** Plays a scenario that must keep every promise. Returns the user's objects as they were once its events were over. */
function after(name: string, parts): Record<string, any> {
  const family = FAMILIES.find((each) => each.name === name);
  let [objects, marked] = [undefined, undefined];
  const events = [...parts.events, ["rest", "edit", "service", () => (marked ??= objects)]];
  const failure = simulate(family, { ...family.plain, ...parts, events }, undefined, {
    onRest(world, { user }: any) {
      objects = Object.fromEntries(Object.keys(user.manifests).map((key) => [key, user.live(key)]));
      objects.pods = livePods(world);
      objects.run = world.cluster.list(ROLLOUT_RUN).at(-1);
    },
  });
  if (failure) expect.fail(explain(failure));
  return marked;
}

const sizesIn = (objects) => ["web-v1", "web-v2", "web-v3"].map((name) => objects[name]?.spec.replicas);
const awaitsRetry = { message: expect.stringContaining("waiting for a retry") };

describe("an order that a backup caught before its release began", () => {
  const guard = ["check", "Pause", { hook: "BeforeRelease" }];
  test.for([
    ["handover", {}],
    ["handover-in-place", {}],
    ["batchrelease", {}],
    ["batchrelease", { style: "BlueGreen" }],
    ["batchrelease", { first: "v1" }],
  ] as const)("%s %j does not begin before its guard is restored", ([name, parts]) => {
    const objects = after(name, { ...parts, guard, events: [[0, "restore", GUARDS_LAST, 1]] });
    expect(JSON.stringify(Object.values(objects).map((each) => each?.status))).toContain("was lost");
  });

  test("nor does a run that was made by hand", () => {
    const objects = after("kusionstack", {
      start: "byHand",
      guard,
      events: [[0, "restore", GUARDS_LAST, 1]],
    });
    expect(JSON.stringify(objects.run.status)).toContain("was lost");
  });

  test("nor does an update in place whose old pods are restored after it", () => {
    const order = ["workloads", "owners", "network", "pods", "guards", "revisions"];
    const { handover } = after("handover-in-place", {
      guard,
      startMs: 3000,
      events: [[0, "restore", order, 1]],
    });
    expect(handover.status).toMatchObject({ phase: "Waiting", message: expect.stringContaining("restore") });
  });

  test("a Handover's new target waits for a retry, and the unfinished one gives its pods back", () => {
    const events = [
      ["rest", "outage", 30],
      [0, "deploy", "v3"],
      [0, "restore", OWNERS_FIRST, 1],
    ];
    const objects = after("handover", { batches: 2, events });
    expect(objects.handover.status).toMatchObject(awaitsRetry);
    expect(sizesIn(objects)).toEqual([5, 0, 0]);
  });
});

describe("a Handover remembers who has the pods", () => {
  test("when its Release is lost just as it gets another target", () => {
    const events = [
      ["rest", "outage", 30],
      [0, "deploy", "v3"],
      [0, "deleteRelease", "force"],
    ];
    expect(sizesIn(after("handover", { batches: 2, events }))).toEqual([3, 0, 2]);
  });

  test("and an unfinished target with no pod left is in no release, though the records are lost", () => {
    const events = rest(["deploy", "v3"], ["deploy", "v4"], ["restore", OWNERS_FIRST, 1]);
    const objects = after("handover", { batches: 2, events });
    expect(isInFlight(objects["web-v2"])).toBe(false);
  });

  test("when it is restored after its end", () => {
    const restore = ["restore", OWNERS_FIRST, 1];
    expect(after("handover", { events: rest(restore) }).handover.status.phase).toBe("Succeeded");
    expect(sizesIn(after("handover", { events: rest(restore, ["deploy", "v3"]) }))).toEqual([0, 0, 5]);
  });
});

describe.for([[[]], [["force"]]])("the Release of a retry is deleted %j", ([how]) => {
  const events = rest(["abort"], ["retry"], ["deleteRelease", ...how]);

  test("a Handover waits for another retry", () => {
    expect(after("handover", { batches: 2, events }).handover.status).toMatchObject(awaitsRetry);
  });

  test("so does a BatchRelease", () => {
    expect(after("batchrelease", { events }).batchRelease.status).toMatchObject(awaitsRetry);
  });

  test("an update in place shows as aborted", () => {
    const { phase, message } = after("handover-in-place", { batches: 2, events }).handover.status;
    expect(phase).toBe("Aborted");
    expect(message).not.toContain("Rollout");
  });
});

describe.for(["Deployment", "StatefulSet"])("a %s whose user holds it by hand", (kind) => {
  const keptOut = [
    ["recreate", "web", 300],
    ["release", "v2"],
  ];

  test("gets no pod of another template, after one was kept out", () => {
    const { web } = after("batchrelease", { kind, events: rest(...keptOut, ["release", "v3"]) });
    expect(web.status.updatedReplicas ?? 0).toBe(0);
  });

  test("nor where it has the label of a Rollout that it once had", () => {
    const label = ({ metadata }) => Object.assign(metadata.labels, { [WORKLOAD_TYPE]: kind.toLowerCase() });
    const events = rest(keptOut[0], ["edit", "web", label], keptOut[1], ["release", "v3"]);
    expect(after("batchrelease", { kind, events }).web.status.updatedReplicas ?? 0).toBe(0);
  });

  test("nor where the hold was in place already", () => {
    const events = rest(...keptOut, ["recreate", "web", 0, "orphan"], ["release", "v3"]);
    expect(after("batchrelease", { kind, events }).web.status.updatedReplicas ?? 0).toBe(0);
  });
});

describe("a BatchRelease's Deployment", () => {
  test.for(["Partition", "BlueGreen"])(
    "%s: comes back from 0 on its stable pods, if it was let go in mid-abort",
    (style) => {
      const events = [
        ["rest", "abort"],
        [15, "remove", "batchRelease"],
        ["rest", "dip", 0, "web", 20],
      ];
      expect(after("batchrelease", { style, events }).web.status).toMatchObject({
        readyReplicas: 4,
        updatedReplicas: 0,
      });
    },
  );

  test("keeps its ReplicaSet from a canary of the same template, when it is made again", () => {
    const events = rest(["recreate", "web", 5000, "orphan"]);
    expect(after("batchrelease", { style: "Canary", first: "v1", events }).web.status.readyReplicas).toBe(4);
  });
});

test.for([80, 160])(
  "an update in place is handed back, though its Release is lost %i ms into leaving",
  (ms) => {
    const events = [...rest(["abort"], ["scale", 0], ["deleteRelease"]), [ms, "deleteRelease", "force"]];
    const { web } = after("handover-in-place", { batches: 2, events: [...events, ["rest", "scale", 2]] });
    expect(isClaimed(web)).toBe(false);
  },
);

test.for([
  ["batchrelease", "batchRelease", { kind: "StatefulSet" }],
  ["batchrelease", "batchRelease", { style: "BlueGreen" }],
  ["handover-in-place", "handover", { batches: 2 }],
] as const)(
  "what a deleted %s has left comes back from 0 on its stable pods: %s %j",
  ([name, key, parts]) => {
    const { pods } = after(name, { ...parts, events: rest(["remove", key], ["dip", 0, "web", 20]) });
    expect(new Set(pods.map(versionOf))).toEqual(new Set(["v1"]));
  },
);

test("pods that Kubernetes added before any release are not that release's", () => {
  const events = [
    [0, "remove", "handover"],
    ["rest", "dip", 0, "web", 0],
    [3000, "apply"],
  ];
  const { handover } = after("handover-in-place", { batches: ["20%"], size: 4, events });
  expect(handover.status.message).toContain("pods already released stay");
});

test("a lost release is taken back, though the Handover's batches no longer fit", () => {
  const events = rest(["scale", 1], ["restore", OWNERS_FIRST, 1]);
  expect(after("handover-in-place", { batches: [2], events }).handover.status.phase).toBe("Aborted");
});

test.for([600, 700, 800, 900])(
  "the lent label goes though the Release is lost %i ms into a rollback",
  (ms) => {
    const events = [
      ["rest", "rollBack"],
      [ms, "deleteRelease", "force"],
    ];
    const { web } = after("handover-in-place", { batches: 2, events });
    expect(web.metadata.labels).not.toHaveProperty([WORKLOAD_TYPE]);
  },
);

test.for(["Deployment", "StatefulSet"])(
  "decrease-first counts the pods of a %s that the cache hides",
  (kind) => {
    const events = [
      ["rest", "silenceWatch", "Pod", 9000],
      [0, "silenceWatch", "ReplicaSet", 9000],
      [0, "abort"],
      [2000, "retry"],
    ];
    // It takes a pass that comes before Kubernetes has removed the pods.
    for (const seed of [0, 1, 2, 3, 4, 5]) {
      const objects = after("handover", {
        kind,
        seed,
        batches: 2,
        order: "DecreaseFirst",
        first: "broken",
        events,
      });
      expect(objects["web-v1"].spec.replicas).toBe(3);
    }
  },
);

test("a Handover goes by its Release until it hears that this was removed", () => {
  const events = [
    [1000, "silenceWatch", "Release", 9000],
    [0, "deleteRelease", "force"],
  ];
  const objects = after("handover", { batches: 2, order: "DecreaseFirst", drainMs: 4000, events });
  expect(objects.handover.status).toMatchObject(awaitsRetry);
});

describe("a guard has nothing to stop", () => {
  test("in a comparison of the stable revision with itself", () => {
    const events = rest(["answer", "bad"], ["remove", "batchRelease", "force"], ["release", "v1"]);
    const { status } = after("batchrelease", { guard: ["compare", "Pause"], events }).batchRelease;
    expect(status.message).not.toContain("fail");
  });

  test("until a call that hangs has been given up", () => {
    const events = rest(["answer", "stale"], ["answer", "bad"]);
    const { status } = after("batchrelease", {
      style: "BlueGreen",
      guard: ["check", "Abort"],
      events,
    }).batchRelease;
    expect(status).toMatchObject(awaitsRetry);
  });
});
