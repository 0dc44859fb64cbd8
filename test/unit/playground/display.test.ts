import { describe, expect, test } from "vitest";
import { Narrator } from "../../../src/playground/display.ts";
import { deployment, httpRoute, service } from "../../../src/playground/manifests.ts";
import { SHOP, SHOP_REPLICAS, WITH_POLICY, WITH_ROLLOUT } from "../../../src/playground/shop.ts";
import { frame } from "../../../src/playground/view/frame.ts";
import { Lines } from "../../../src/playground/view/lines.ts";
import { commandsFor } from "../../../src/playground/view/view.ts";
import { Rehearsal } from "../../../src/rehearsal/rehearsal.ts";
import { setupOf } from "../../../src/rehearsal/setup.ts";
import { clusterOf, ownersIn } from "../../../src/tools/lint/cluster.ts";
import { TOOLS } from "../../support/manifests/shop.ts";

const pods = (version, count, state = "ready") => Array.from({ length: count }, () => ({ version, state }));
const PODS = [...pods("v1", 10), ...pods("v2", 1), ...pods("v2", 1, "starting")];

/** Each state of the shop's Release, as the controller writes it on a cluster in memory. */
function statesOf({ object, labels }, act: (rehearsal: Rehearsal) => void) {
  const workload = deployment(SHOP, { replicas: SHOP_REPLICAS });
  workload.metadata.labels = labels;
  const manifests = [workload, service(SHOP), httpRoute(SHOP), object].map((each) => ({
    object: JSON.parse(JSON.stringify(each)),
  }));
  const { objects } = clusterOf(manifests, undefined);
  const rehearsal = new Rehearsal(setupOf(objects, ownersIn(objects)[0], undefined), TOOLS);
  const states = [];
  rehearsal.onWrite = () => states.push({ release: rehearsal.release, pods: PODS });
  rehearsal.start();
  act(rehearsal);
  return states;
}

const narrator = () => new Narrator("Hello");
const headlineOf = (state) => narrator().advance(state, [], 0).headline;
const PROMOTED = statesOf(WITH_POLICY, (rehearsal) => rehearsal.reach(Infinity));
const ROLLED_BACK = statesOf(WITH_POLICY, (rehearsal) => rehearsal.deploy("stable"));
const ABORTED = statesOf(WITH_POLICY, (rehearsal) => rehearsal.command({ abort: {} }));
const at = (headline: string, states = PROMOTED) => states.find((state) => headlineOf(state) === headline);
const shop = (more = {}) => ({ ...at("Step 1 of 4: waiting for approval"), ...more });
const HASHES = { v1: shop().release.spec.targets[0].stableRevision, v2: "new" };

/** Successful answers, by version. */
const answers = (at, counts) =>
  Object.entries(counts).flatMap(([version, count]) =>
    Array.from({ length: count }, () => ({
      at,
      status: 200,
      version,
      pod: `shop-${HASHES[version]}-x`,
      text: "",
    })),
  );

const BAD_GATEWAY = { at: 0, status: 502, text: "Bad Gateway" };

describe("the narrator", () => {
  test.for([
    ["No release is running", { pods: PODS }, "----", ""],
    ["Step 2 of 4: moving pods and traffic", undefined, "x>--", "b"],
    ["Step 3 of 4: waiting for approval", undefined, "xx>-", "ab"],
    ["Finishing the release", undefined, "xxxx", ""],
    ["Released", PROMOTED.at(-1), "xxxx", ""],
    ["Rolling back", at("Rolling back", ROLLED_BACK), "----", ""],
    ["Rolled back", ROLLED_BACK.at(-1), "----", ""],
    ["Aborting", ABORTED.at(-1), "----", "b"],
    ["Aborted and rolled back", { ...ABORTED.at(-1), pods: pods("v1", 10) }, "----", "b"],
  ])("tells %s", ([headline, state = at(headline), steps, keys]) => {
    const display = narrator().advance(state, [], 0);
    expect(display.headline).toBe(headline);
    expect(display.steps.map(({ state }) => ({ done: "x", current: ">", ahead: "-" })[state]).join("")).toBe(
      steps,
    );
    expect((display.approvable ? "a" : "") + (display.canRollBack ? "b" : "")).toBe(keys);
  });

  test("shows the same steps before a release, under the policy and under the Rollout", () => {
    const rows = (state) =>
      narrator()
        .advance(state, [], 0)
        .steps.map(({ pods, planned }) => `${pods} ${planned}`);
    for (const state of [{ pods: PODS }, shop(), statesOf(WITH_ROLLOUT, () => {}).at(-1)])
      expect(rows(state)).toEqual(["1 5%", "2 20%", "6 60%", "10 100%"]);
  });

  test("measures a step only by the requests sent while it waited", () => {
    const told = narrator();
    told.advance(at("Step 1 of 4: moving pods and traffic"), answers(0, { v1: 50 }), 10);
    told.advance(shop(), answers(15, { v1: 50 }), 20);
    told.advance(shop(), answers(25, { v1: 19, v2: 1 }), 30);
    const next = at("Step 2 of 4: moving pods and traffic");
    const { steps, requests } = told.advance(next, answers(35, { v2: 50 }), 40);

    expect(steps.map(({ measured }) => measured)).toEqual([
      { share: 5, requests: 20 },
      undefined,
      undefined,
      undefined,
    ]);
    expect(requests).toBe(170);
  });

  test("forgets the measurements when another release starts", () => {
    const told = narrator();
    told.advance(shop(), answers(0, { v2: 5 }), 0);
    const { release } = at("Step 1 of 4: moving pods and traffic");
    const { steps } = told.advance(
      { pods: PODS, release: { ...release, metadata: { uid: "next" } } },
      [],
      10,
    );
    expect(steps.filter(({ measured }) => measured)).toEqual([]);
  });

  test("counts every failure, and gives the shares of the latest requests", () => {
    const told = narrator();
    told.advance(shop(), [BAD_GATEWAY, ...answers(0, { v1: 99 })], 0);
    expect(told.advance(shop(), answers(1, { v1: 150, v2: 50 }), 1)).toMatchObject({
      requests: 300,
      failed: 1,
      lastFailure: BAD_GATEWAY,
      versions: [
        { version: "v1", share: 75, pods: { ready: 10 } },
        { version: "v2", share: 25, pods: { ready: 1, starting: 1 } },
      ],
    });
  });
});

describe("the views", () => {
  const hints = {
    kubeconfig: "/tmp/sluice-x/kubeconfig",
    kubectl: "/cache/kubectl",
    bundle: "/sluice/dist/sluice.js",
    url: "http://shop.localhost:1/",
  };
  const options = { interactive: true, colour: false, columns: 80 };

  test("a frame shows planned beside measured, and fits 80 by 24 above the commands", () => {
    const display = narrator().advance(
      shop({ message: "word ".repeat(100) }),
      answers(0, { v1: 95, v2: 5 }),
      0,
    );
    const lines = frame(display, "", options);

    expect(lines.join("\n")).toMatch(/▶ +1 +1 +5% +5\.0% of 100 requests\n/);
    expect(lines.join("\n")).toMatch(/v2 +1 ●○ +━━─+ +5%\n/);
    expect(lines[2]).toMatch(/word …$/);
    expect(lines.length).toBeLessThanOrEqual(19);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
  });

  test("a frame shows a check's evidence", () => {
    const [canary, stable] = [
      { events: 12, total: 25, rate: 0.48 },
      { events: 0, total: 475, rate: 0 },
    ];
    const { release } = shop();
    const checks = [{ name: "errors", verdict: "Failed", canary, stable }];
    const display = narrator().advance(
      shop({
        release: {
          ...release,
          status: { ...release.status, guarding: { ...release.status.guarding, checks } },
        },
      }),
      [],
      0,
    );
    expect(frame(display, "", options)).toContain(
      "   Check errors: Failed, canary 12/25 (48.0%), stable 0/475 (0.0%)",
    );
  });

  test("text from the cluster cannot steer the terminal", () => {
    const display = narrator().advance(
      shop({ message: "a\x1b[2Jb" }),
      [{ ...BAD_GATEWAY, text: "c\r\nd" }],
      0,
    );
    expect(frame(display, "e\x07", options).join("")).not.toMatch(/\p{Cc}/u);
  });

  test("plain lines tell each change once", () => {
    const printed = [];
    const [told, view] = [narrator(), new Lines((line) => printed.push(line))];
    view.show(told.advance(shop(), [], 0));
    view.show(told.advance(shop(), answers(1, { v1: 19, v2: 1 }), 1));
    view.show(told.advance(at("Rolling back", ROLLED_BACK), [BAD_GATEWAY], 2));

    expect(printed).toEqual([
      "Step 1 of 4: waiting for approval (ready pods: 10 of v1, 1 of v2)",
      "  planned 5%, measured 5.0% of 20 requests",
      "  1 failed so far, last: 502 Bad Gateway",
      "Rolling back (ready pods: 10 of v1, 1 of v2)",
    ]);
  });

  test("commands can be pasted, whatever the path", () => {
    const [command] = commandsFor({ ...hints, kubeconfig: "/it's a/$path" });
    expect(command).toBe(String.raw`export KUBECONFIG='/it'\''s a/$path'`);
  });
});
