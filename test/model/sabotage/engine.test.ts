// Each promise is broken in the engine's own source, and the check of that promise has to notice.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { afterEach, expect, test, vi } from "vitest";
import { rollouts } from "../families/rollout/family.ts";
import { PLAIN, type Scenario } from "../families/rollout/scenario.ts";
import { simulate } from "../simulate.ts";

type Edit = [file: string, from: string, to: string];

const engine = vi.hoisted(() => ({ mutant: undefined }));

vi.mock("../../../src/engine/decide.ts", async (original) => {
  const { decide } = await original<any>();
  return { decide: (...given) => (engine.mutant ?? decide)(...given) };
});

afterEach(() => {
  engine.mutant = undefined;
});

/** Builds the engine with one edit, and puts it in the place of the real one. */
async function sabotage([file, from, to]: Edit): Promise<void> {
  const folder = join(import.meta.dirname, "../../../src/engine");
  const source = readFileSync(join(folder, file), "utf8");
  expect(source.split(from), `${file} must have "${from}" once`).toHaveLength(2);
  const edited = ({ path }) =>
    path === join(folder, file) ? { contents: source.replace(from, to), loader: "ts" } : null;
  const { outputFiles } = await build({
    entryPoints: [join(folder, "decide.ts")],
    bundle: true,
    write: false,
    format: "esm",
    platform: "node",
    plugins: [{ name: "edit", setup: (builder) => builder.onLoad({ filter: /engine/ }, edited) }],
  });
  engine.mutant = (
    await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString("base64")}`)
  ).decide;
}

const violationIn = (parts: Partial<Scenario>) => simulate(rollouts, { ...PLAIN, ...parts })?.error.message;

const routed = { traffic: "ingress", steps: [{ replicas: 1, weight: 5 }] };
const goingBack = { events: [["rest", "rollBack"]] };

test.for<[string, Edit, object]>([
  [
    "Exposure: web has 2 pods of v2",
    ["goals.ts", "grantedPods(situation, target)", "1 + $&"],
    { style: "daemonSet" },
  ],
  ["Exposure: v2 gets 20% of the traffic", ["order.ts", "\n  pin,", ""], routed],
  [
    "Evidence: step 1 ended without fresh evidence",
    [
      "steps.ts",
      "(situation);\n  const answer = guard.leave(progress)",
      '(situation); const answer = { grounds: { how: "passed" } }',
    ],
    { guard: ["check", "Abort"], steps: [{ replicas: 1, pause: 0 }] },
  ],
  [
    "Evidence: web was not watched for long enough",
    ["steps.ts", "!staysHeld || hasNothingToShow", "true"],
    { guard: ["check", "Abort", { watches: true }] },
  ],
  [
    "Evidence: the guard has not stopped a release with pods that fail",
    ["decide.ts", "failure?.aborts", "false"],
    { guard: ["pods", "Abort"], first: "broken" },
  ],
  [
    "No dropped request: a route leads to Service web-canary",
    ["situation.ts", "(plan.traffic?.graceSeconds ?? 0) * 1000", '(part === "pin" ? 2000 : 0)'],
    { ...routed, ...goingBack, style: "canary", traffic: "istio" },
  ],
  [
    "Capacity: v1 got 100% of the traffic back",
    ["rules/take-back.ts", "!first || weight === 0", "true"],
    { ...goingBack, traffic: "grpc", steps: [{ replicas: 3, weight: 80 }] },
  ],
  // The next pass finds the Service that was left over, and tries again without end.
  ["Every release ends: the cluster never comes to rest", ["order.ts", "\n  dropCanaryService,", ""], routed],
  [
    "Crash-only: step 1 ended after",
    // The pause is counted from a time that is not kept in the Release.
    ["steps.ts", "end = pauseEnd(situation)", "end = pauseEnd(situation) - since + now - (now % 30_000)"],
    { steps: [{ replicas: 1, pause: 3 }] },
  ],
])("%s", async ([violation, edit, parts]) => {
  expect(violationIn(parts)).toBeUndefined();
  await sabotage(edit);
  expect(violationIn(parts)).toContain(violation);
});

test("Safe without us: an engine that pins only once the new pods exist is caught by an outage", async () => {
  // The pods start slowly, so it is in time for as long as it runs.
  const slow = { ...routed, startMs: 8000 } as Partial<Scenario>;
  const outageAfter = (delay: number) => violationIn({ ...slow, events: [[delay, "outage", 30]] });
  const early = "return steered && !exhaustsStable(situation)";
  await sabotage(["situation.ts", early, `${early} && situation.targets[0].updated.pods > 0`]);
  expect(violationIn(slow)).toBeUndefined();

  // The moment between the pods and the pin is short, and comes after about a quarter of a second.
  const delay = Array.from({ length: 100 }, (_, index) => 500 - 5 * index)
    .toSorted((a, b) => Math.abs(a - 230) - Math.abs(b - 230))
    .find((each) => outageAfter(each)?.startsWith("Safe without us"));
  expect(outageAfter(delay)).toContain("Safe without us: v2 gets");
  engine.mutant = undefined;
  expect(outageAfter(delay)).toBeUndefined();
});
