import { pino } from "pino";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { sleep } from "../../../../../src/runtime/kube/delay.ts";
import { ApiError } from "../../../../../src/runtime/kube/errors.ts";
import { lead, type Leadership } from "../../../../../src/runtime/kube/election/leader.ts";
import { type Lease, LEASE } from "../../../../../src/runtime/kube/election/lease.ts";

vi.mock("node:timers/promises", () => import("../../../../support/runner/fake-timers.ts"));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);

/** A candidate for one lease, whose watch never reports anything. */
function candidate(holderIdentity: string) {
  const api = {
    down: false,
    lease: {
      ...LEASE,
      metadata: { namespace: "ns", name: "lock", uid: "1", resourceVersion: "1" },
      spec: { holderIdentity, leaseDurationSeconds: 15, renewTime: "2000-01-01T00:00:00.000000Z" },
    } as Lease,
    set(spec: Lease["spec"]) {
      const resourceVersion = `${Number(api.lease.metadata.resourceVersion) + 1}`;
      return (api.lease = { ...api.lease, metadata: { ...api.lease.metadata, resourceVersion }, spec });
    },
  };
  const client: any = {
    get: async () => api.lease,
    replace: async ({ metadata, spec }: Lease) => {
      if (api.down) throw new ApiError(500, {});
      if (metadata.resourceVersion !== api.lease.metadata.resourceVersion) throw new ApiError(409, {});
      return api.set(spec);
    },
    async *pages() {
      yield { items: [api.lease], resourceVersion: api.lease.metadata.resourceVersion };
    },
    async *watch(_query: unknown, _from: string, signal: AbortSignal) {
      await sleep(600_000, signal);
      yield* [];
    },
  };
  const terms: Leadership[] = [];
  const stop = new AbortController();
  const log = pino({ level: "silent" });
  const options = { client, namespace: "ns", name: "lock", identity: "me", log, signal: stop.signal };
  const done = lead(options, async (term) => {
    terms.push(term);
    await sleep(600_000, term.signal);
    // Winding down takes longer than the renew deadline.
    if (stop.signal.aborted) await new Promise((resolve) => setTimeout(resolve, 20_000));
  });
  return { api, terms, stop, done };
}

test("waits a whole duration by its own clock, counted from the last renewal", async () => {
  const { api, terms } = candidate("other");
  await pass(14_000);
  expect(terms).toHaveLength(0);
  api.set(api.lease.spec);
  await pass(15_000);
  expect(terms).toHaveLength(0);
  await pass(2000);
  expect(terms).toHaveLength(1);
  expect(api.lease.spec).toMatchObject({ holderIdentity: "me", leaseTransitions: 1 });
});

test("ends the term at the renew deadline, and campaigns again", async () => {
  const { api, terms } = candidate("");
  await pass(60_000);
  api.down = true;
  await pass(7900);
  expect(terms[0].held()).toBe(true);
  await pass(2200);
  expect([terms[0].held(), terms[0].signal.aborted]).toEqual([false, true]);
  api.down = false;
  await pass(3000);
  expect(terms.map((term) => term.held())).toEqual([false, true]);
});

test("a frozen leader knows that it is out before any timer has run", async () => {
  const { terms } = candidate("");
  await pass(100);
  expect([terms[0].held(), terms[0].held.marginMs]).toEqual([true, 5000]);
  vi.spyOn(performance, "now").mockReturnValue(performance.now() + 10_000);
  expect([terms[0].held(), terms[0].signal.aborted]).toEqual([false, false]);
});

test("steps down for another holder, but not for an edit", async () => {
  const { api, terms } = candidate("");
  await pass(100);
  api.set(api.lease.spec);
  await pass(20_000);
  expect(terms[0].held()).toBe(true);
  api.set({ ...api.lease.spec, holderIdentity: "other" });
  await pass(2000);
  expect([terms[0].held(), api.lease.spec?.holderIdentity]).toEqual([false, "other"]);
});

test("holds the lease while the work winds down, and then releases it", async () => {
  const { api, terms, stop, done } = candidate("");
  await pass(100);
  stop.abort();
  await pass(19_000);
  expect([terms[0].held(), api.lease.spec?.holderIdentity]).toEqual([true, "me"]);
  await pass(2000);
  await done;
  expect([terms[0].held(), api.lease.spec?.holderIdentity]).toEqual([false, ""]);
});

test("releases a lease that has changed since its last renewal", async () => {
  const { api, stop, done } = candidate("");
  await pass(100);
  stop.abort();
  await pass(19_950);
  api.set(api.lease.spec);
  await pass(100);
  await done;
  expect(api.lease.spec?.holderIdentity).toBe("");
});
