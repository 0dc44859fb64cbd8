import { describe, expect, test } from "vitest";
import { rollout } from "../../../src/playground/manifests.ts";
import { Narrator } from "../../../src/playground/display.ts";
import { SHOP, SHOP_STEPS } from "../../../src/playground/shop.ts";
import { frame } from "../../../src/playground/view/frame.ts";
import { Lines } from "../../../src/playground/view/lines.ts";
import { commandsFor } from "../../../src/playground/view/view.ts";

const pods = (version, count, state = "ready") => Array.from({ length: count }, () => ({ version, state }));

function shop({ phase = "Progressing", reason = "InRolling", succeeded, message, ...canary } = {}) {
  const conditions = [{ type: "Progressing", reason }];
  if (succeeded) conditions.push({ type: "Succeeded", status: succeeded });
  const canaryStatus = {
    canaryRevision: "v2",
    podTemplateHash: "v2",
    currentStepIndex: 1,
    currentStepState: "StepPaused",
    ...canary,
  };
  return {
    rollouts: [
      { ...rollout(SHOP, { steps: SHOP_STEPS }), status: { phase, message, conditions, canaryStatus } },
    ],
    pods: [...pods("v1", 10), ...pods("v2", 1), ...pods("v2", 1, "starting")],
  };
}

/** Successful answers, by version. */
const answers = (at, counts) =>
  Object.entries(counts).flatMap(([version, count]) =>
    Array.from({ length: count }, () => ({ at, status: 200, version, pod: `shop-${version}-x`, text: "" })),
  );

const BAD_GATEWAY = { at: 0, status: 502, text: "Bad Gateway" };

describe("the narrator", () => {
  test.for([
    [{ phase: "Healthy" }, "No release is running", "----", ""],
    [{ reason: "Initializing", currentStepState: "" }, "Starting a release", ">---", "b"],
    [{ currentStepIndex: 2, currentStepState: "StepUpgrade" }, "Step 2 of 4: starting pods", "x>--", "b"],
    [{ currentStepIndex: 3 }, "Step 3 of 4: paused", "xx>-", "ab"],
    [{ reason: "Paused" }, "Frozen by spec.strategy.paused", ">---", "b"],
    [{ reason: "Finalising", currentStepState: "Completed" }, "Finishing the release", "xxxx", ""],
    [{ reason: "Cancelling" }, "Rolling back", "----", ""],
    [{ reason: "Aborted", currentStepState: "Aborted" }, "Aborted and rolled back", "----", "b"],
    [{ phase: "Healthy", succeeded: "True" }, "Released", "xxxx", ""],
    [{ phase: "Healthy", succeeded: "False" }, "Rolled back", "----", ""],
  ])("tells %j as %s", ([status, headline, steps, keys]) => {
    const display = new Narrator().advance(shop(status), [], 0);
    expect(display.headline).toBe(headline);
    expect(display.steps.map(({ state }) => ({ done: "x", current: ">", ahead: "-" })[state]).join("")).toBe(
      steps,
    );
    expect((display.canApprove ? "a" : "") + (display.canRollBack ? "b" : "")).toBe(keys);
  });

  test("goes on without a Rollout", () => {
    const display = new Narrator().advance({ rollouts: [], pods: pods("v1", 1) }, [], 0);
    expect(display).toMatchObject({ headline: "The shop has no Rollout", steps: [], canRollBack: false });
  });

  test("measures a step only by the requests sent while it was paused", () => {
    const narrator = new Narrator();
    narrator.advance(shop({ currentStepState: "StepTrafficRouting" }), answers(0, { v1: 50 }), 10);
    narrator.advance(shop(), answers(15, { v1: 50 }), 20);
    narrator.advance(shop(), answers(25, { v1: 19, v2: 1 }), 30);
    const next = shop({ currentStepIndex: 2, currentStepState: "StepUpgrade" });
    const { steps, requests } = narrator.advance(next, answers(35, { v2: 50 }), 40);

    expect(steps.map(({ measured }) => measured)).toEqual([
      { share: 5, requests: 20 },
      undefined,
      undefined,
      undefined,
    ]);
    expect(requests).toBe(170);
  });

  test("forgets the measurements when another revision starts", () => {
    const narrator = new Narrator();
    narrator.advance(shop({ currentStepIndex: 2 }), answers(0, { v2: 5 }), 0);
    const { steps } = narrator.advance(
      shop({ canaryRevision: "v3", currentStepState: "StepUpgrade" }),
      [],
      10,
    );
    expect(steps.filter(({ measured }) => measured)).toEqual([]);
  });

  test("counts every failure, and gives the shares of the latest requests", () => {
    const narrator = new Narrator();
    narrator.advance(shop(), [BAD_GATEWAY, ...answers(0, { v1: 99 })], 0);
    expect(narrator.advance(shop(), answers(1, { v1: 150, v2: 50 }), 1)).toMatchObject({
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
    const display = new Narrator().advance(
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
    const checks = [{ name: "errors", verdict: "Failed", canary, stable }];
    const display = new Narrator().advance(
      { ...shop(), release: { status: { guarding: { checks } } } },
      [],
      0,
    );
    expect(frame(display, "", options)).toContain(
      "   Check errors: Failed, canary 12/25 (48.0%), stable 0/475 (0.0%)",
    );
  });

  test("text from the cluster cannot steer the terminal", () => {
    const display = new Narrator().advance(
      shop({ message: "a\x1b[2Jb" }),
      [{ ...BAD_GATEWAY, text: "c\r\nd" }],
      0,
    );
    expect(frame(display, "e\x07", options).join("")).not.toMatch(/\p{Cc}/u);
  });

  test("plain lines tell each change once", () => {
    const printed = [];
    const [narrator, view] = [new Narrator(), new Lines((line) => printed.push(line))];
    view.show(narrator.advance(shop(), [], 0));
    view.show(narrator.advance(shop(), answers(1, { v1: 19, v2: 1 }), 1));
    view.show(narrator.advance(shop({ reason: "Cancelling" }), [BAD_GATEWAY], 2));

    expect(printed).toEqual([
      "Step 1 of 4: paused (ready pods: 10 of v1, 1 of v2)",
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
