import { expect, test } from "vitest";
import { checkErrors } from "../../../../src/guards/schema/check-errors.ts";
import { check } from "../../../../src/guards/schema/check.ts";
import { GuardedRelease, json, START } from "../../../support/memory/guarded-release.ts";

const ANSWERS = { name: "answers", decideWithin: "2m", probe: { port: 8080, path: "/", perSecond: 10 } };
const step = (pods, more = {}) => ({ pods: { shop: pods }, pauseSeconds: 0, ...more });
const named = (...names) => names.map((name) => ({ metadata: { name } }));

const good = () => ({ status: 200 });
const refused = () => ({ failure: "ECONNREFUSED" });
const always = (status) => () => ({ status, failure: `status ${status}` });
const oneIn = (count) => (index) => (index % count === 0 ? always(500)() : good());

/** Each pod answers as its function says, given how many requests it has had. A round takes its time. */
function probed(pods, steps = [step(2), step(5)], settings = {}) {
  const release = new GuardedRelease({ checks: [{ ...ANSWERS, ...settings }] }, steps);
  const names = Object.keys(pods);
  release.pods = named(...names.filter((name) => name.startsWith("new")));
  release.stablePods = named(...names.filter((name) => name.startsWith("old")));
  const startedAt = new Map();
  release.answer = (round: any) => {
    const id = JSON.stringify(round);
    if (!startedAt.has(id)) startedAt.set(id, release.now);
    if (release.now < startedAt.get(id) + round.lastsMs) return undefined;
    const resultsOf = (side) =>
      Array.from({ length: side.length && (round.perSecond * round.lastsMs) / 1000 }, (_, index) => {
        const pod = side[index % side.length];
        const sentAfter = (1000 * index) / round.perSecond;
        return { pod, sentAfter, tookMs: 3, ...pods[pod](Math.floor(index / side.length)) };
      });
    const results = { canary: resultsOf(round.pods.canary), stable: resultsOf(round.pods.stable) };
    return { ...json(results), tookMs: round.lastsMs };
  };
  return release.after(0);
}

function rounds(release, count) {
  for (let round = 0; round < count && !release.progress.endedAt; round++) release.after(30);
  return release;
}

const recordOf = (release) => release.guarding.checks[0];

test("a good version is promoted once decideWithin is up, with the bound that was reached", () => {
  const release = probed({ new: good, old: good });
  expect(rounds(release, 3).progress.step).toBe(1);
  expect(rounds(release, 2).progress.outcome).toBe("Promoted");
  expect(recordOf(release)).toMatchObject({
    verdict: "Passed",
    bound: expect.stringMatching(/^at most 0\.\d+% of requests fail$/),
    canary: { query: "GET http://POD:8080/", events: 0 },
  });
});

test("a version that fails 1 request in 5 is aborted at the first step, with the cause", () => {
  const release = rounds(probed({ new: oneIn(5), old: good }), 2);
  expect(release.progress).toMatchObject({ outcome: "Aborted", step: 1 });
  expect(release.progress.rejection).toMatch(
    /\(20%\) requests failed, against 0 of .*failure is status 500$/,
  );
});

test("a version that does not listen is aborted", () => {
  expect(rounds(probed({ new: refused, old: good }), 1).progress.rejection).toContain("ECONNREFUSED");
});

test("a slow version is aborted", () => {
  const release = rounds(probed({ new: () => ({ status: 200, tookMs: 400 }), old: good }), 2);
  expect(release.progress.rejection).toMatch(/\(100%\) requests took over 50ms, against 0 of/);
});

test("failures that stable has too fail nothing", () => {
  expect(rounds(probed({ new: oneIn(10), old: oneIn(10) }), 6).progress.outcome).toBe("Promoted");
});

test("a stable pod that is down does not make a bad version look good", () => {
  const release = rounds(probed({ new: oneIn(5), old1: good, old2: refused, old3: good }), 4);
  expect(release.progress.outcome).toBe("Aborted");
});

test.for([
  [refused, refused, "the probe reaches neither revision (ECONNREFUSED)"],
  [always(404), always(404), "both revisions fail most probes (status 404)"],
  [good, refused, "the stable revision fails most probes (ECONNREFUSED)"],
])("%#: with nothing to compare, the step holds past decideWithin, and says why", ([canary, stable, why]) => {
  const release = rounds(probed({ new: canary, old: stable }), 12);
  expect(release.progress.step).toBe(1);
  expect(release.progress.outcome).toBeUndefined();
  expect(release.reason).toContain(why);
});

test("a step that gives the canary no traffic is judged all the same", () => {
  const release = probed({ new: oneIn(5), old: good }, [step(2, { split: { weight: 0 } })]);
  release.release.spec.plan.traffic = { graceSeconds: 0, services: true };
  expect(rounds(release, 4).progress.outcome).toBe("Aborted");
});

test("with one replica, the new pod's failures are held against the negligible rate", () => {
  expect(rounds(probed({ new: good }, [step(10)]), 5).progress.outcome).toBe("Promoted");
  expect(rounds(probed({ new: oneIn(5) }, [step(10)]), 1).progress.rejection).toMatch(
    /60 of 300 requests failed, against the 0.1% that is allowed with no stable pod/,
  );
});

test("once the stable pods are gone, the canary may still fail as often as they did", () => {
  const pods = { new: oneIn(10), old: oneIn(10) };
  const release = rounds(probed(pods, [step(2), step(10, { pauseSeconds: 3600 })]), 4);
  expect(release.progress.step).toBe(2);
  release.stablePods = [];
  expect(recordOf(rounds(release, 40)).verdict).toBe("Passed");
  pods.new = oneIn(2);
  expect(rounds(release, 40).progress.outcome).toBe("Aborted");
});

test("an outage of the controller is no evidence, and does not count towards decideWithin", () => {
  const release = rounds(probed({ new: good, old: good }).away(600), 1);
  expect(release.progress.step).toBe(1);
  expect(recordOf(release)).toMatchObject({ canary: { total: 600 }, waited: 60_000 });
});

test("a round that is refused at once is tried again only after the interval", () => {
  const release = probed({ new: good, old: good });
  release.answer = () => ({ ok: false, error: "pod new has no port named web" });
  release.after(1).after(60);
  expect(release.reason).toContain("no port named web");
  const occasions = new Set(release.requests.map(({ occasion }) => Number(occasion) - START));
  expect([...occasions]).toEqual([0, 30_000, 60_000]);
});

test("the pods of a large workload take turns, ten in a round", () => {
  const stable = Array.from({ length: 25 }, (_, index) => `old${index}`);
  const release = rounds(probed(Object.fromEntries(["new", ...stable].map((name) => [name, good]))), 2);
  const asked = release.requests.map((round: any) => round.pods.stable);
  expect(new Set(asked.map(({ length }) => length))).toEqual(new Set([10]));
  expect(new Set(asked.flat())).toEqual(new Set(stable));
});

test("the example is valid", () => {
  expect(checkErrors(check.parse(ANSWERS))).toEqual([]);
});

test.for([
  [{ probe: { port: "8080" } }, "probe.port: must be a number from 1 to 65535, without quotes"],
  [{ probe: { port: 70_000 } }, "probe.port: must be"],
  [{ probe: { port: 80, timeout: "1m" } }, "probe.timeout: must be from 1s to 10s"],
  [{ probe: { port: 80, tolerate: 3 } }, "probe.reject: must be above tolerate"],
  [{ interval: "2m" }, "interval: must be at most 1m with a probe"],
  [{ prometheus: { address: "http://a" } }, "prometheus: has no meaning with probe"],
  [{ condition: "result" }, "condition: has no meaning with probe"],
])("%j is refused", ([change, error]) => {
  expect(checkErrors(check.parse({ ...ANSWERS, ...change }))).toEqual([expect.stringContaining(error)]);
});

test.for([
  { path: "http://other.test/" },
  { path: "/ HTTP/1.1" },
  { headers: [{ name: "a", value: "b\r\nc: d" }] },
  { perSecond: 51 },
])("the schema refuses %j", (change) => {
  expect(check.safeParse({ ...ANSWERS, probe: { port: 80, ...change } }).success).toBe(false);
});
