import { expect, test } from "vitest";
import { healthCheck } from "../../../support/manifests/guards.ts";
import { comparedRelease } from "../../../support/memory/compared-release.ts";
import { GuardedRelease, json } from "../../../support/memory/guarded-release.ts";

function waiting(perSecond = 200, check = {}) {
  const { release, prometheus } = comparedRelease([{ pods: { shop: 5 } }], { interval: "15s", ...check });
  prometheus.traffic = () => [perSecond, 1 / 15];
  release.memory = {};
  return { release: release.after(0).after(100), prometheus };
}

const recordOf = ({ guarding }) => guarding.checks[0];

test.for([
  ["Passed", 200],
  ["Running", 1],
])(
  "while a check stays %s, the record and its words change once a minute at most",
  ([verdict, perSecond]) => {
    const { release } = waiting(perSecond as number, {
      compare: { events: 'errors{pod=~"${pods}"}', total: 'requests{pod=~"${pods}"}', reject: 1.3 },
    });
    release.writtenAt.length = 0;
    const reasons = new Set(Array.from({ length: 40 }, () => release.after(15).reason));
    expect(recordOf(release).verdict).toBe(verdict);
    const gaps = release.writtenAt.slice(1).map((at, index) => at - release.writtenAt[index]);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(60_000);
    expect(Math.max(...gaps)).toBeLessThanOrEqual(75_000);
    expect(reasons.size).toBeLessThanOrEqual(release.writtenAt.length + 1);
  },
);

test("status stops saying that there is no data as soon as there is some", () => {
  const { release, prometheus } = waiting(0);
  expect(recordOf(release).message).toContain("no data");
  prometheus.traffic = () => [1, 0];
  expect(recordOf(release.after(15)).message).toContain("0 of 15");
});

test("a failure is written at the look that finds it", () => {
  const { release, prometheus } = waiting();
  prometheus.traffic = (pod) => [200, pod === "new" ? 1 : 0];
  expect(release.after(15).progress.outcome).toBe("Aborted");
});

test("a step ends on a look that was not written, and keeps its counts", () => {
  const { release } = waiting();
  release.after(30);
  const latest = release.memory.kept.latest.checks[0].canary.total;
  expect(recordOf(release).canary.total).toBeLessThan(latest);
  expect(release.after(0, { type: "approve", step: 1 }).progress.outcome).toBe("Promoted");
  expect(release.guarding.history[0].checks[0].canary.total).toBe(latest);
});

test("a restart counts each request once, and ends no step until it has caught up", () => {
  const { release, prometheus } = waiting();
  release.after(30).memory = {};
  release.answer = () => undefined;
  expect(release.after(0, { type: "approve", step: 1 }).reason).toBe("check errors needs a fresh look");
  release.answer = prometheus.answer;
  expect(release.after(0).after(15).progress.outcome).toBe("Promoted");
  const { canary, observed } = recordOf(release);
  expect(observed).toBeGreaterThanOrEqual(120_000);
  expect(canary.total).toBe(0.2 * observed);
});

test("a restart does not forget that a threshold was missed", () => {
  const release = new GuardedRelease({
    checks: [healthCheck("http://a", { interval: "10s", passAfter: 3 })],
  });
  release.memory = {};
  release.after(0).after(20).answer = () => json({ healthy: false });
  release.after(10).memory = {};
  expect(recordOf(release).streak).toBe(-1);
});

function oneMorePodAfter20s() {
  const release = new GuardedRelease({ progressDeadline: "30s" }, [{ pods: { shop: 5 } }]);
  Object.assign(release, { ready: 0, memory: {} }).after(0).after(20);
  release.writtenAt.length = 0;
  return Object.assign(release, { ready: 1 }).after(0);
}

test("one more ready pod costs no write, and the deadline still runs from it", () => {
  const release = oneMorePodAfter20s().after(29);
  expect(release.writtenAt).toEqual([]);
  expect(release.after(1).progress.rejection).toMatch(/no progress for 30s/);
});

test("a restart that forgets the pod finds it again, and aborts no sooner", () => {
  const release = oneMorePodAfter20s();
  release.memory = {};
  expect(release.away(15).after(29).progress.outcome).toBeUndefined();
  expect(release.after(1).progress.rejection).toMatch(/no progress for 30s/);
});
