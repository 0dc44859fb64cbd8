import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { ApiError } from "../../../../../src/runtime/kube/errors.ts";
import { status } from "../../../../../src/tools/cli/run/status.ts";
import { rehearsalOf } from "../../../../support/manifests/other-apis.ts";
import { policy, settledChart, workload } from "../../../../support/memory/chart-world.ts";

const { withCluster, say, warn } = vi.hoisted(() => ({ withCluster: vi.fn(), say: vi.fn(), warn: vi.fn() }));
vi.mock("../../../../../src/tools/cli/connect.ts", () => ({ withCluster }));
vi.mock("../../../../../src/tools/cli/terminal.ts", () => ({ say, warn, note: vi.fn() }));

/** A release that waits for approval, for a user who may not list Handovers. The wait ends at its first look. */
async function waitInVain() {
  const { rehearsal } = rehearsalOf("a BatchRelease");
  rehearsal.start();
  const timeout = new AbortController();
  const timer = vi.spyOn(AbortSignal, "timeout").mockReturnValue(timeout.signal);
  const client = {
    async *pages(query) {
      if (query.kind === "Handover") throw new ApiError(403, { message: "handovers is forbidden" });
      yield { items: rehearsal.cluster.list(query), resourceVersion: "1" };
    },
    async *watch({ kind }, _version, signal) {
      if (kind === "Deployment" && timer.mock.calls.length > 0) timeout.abort();
      if (!signal.aborted) await once(signal, "abort");
      yield* [];
    },
  };
  withCluster.mockImplementation((_flags, work) => work(client, "default"));
  onTestFinished(() => {
    process.exitCode = undefined;
    timer.mockRestore();
  });
  await status("shop", { wait: true, timeout: 1 });
}

test("status has its exit code before it prints, since a closed pipe ends the process there", async () => {
  const codes = [];
  say.mockImplementation(() => codes.push(process.exitCode));
  await waitInVain();
  expect(codes).toEqual([3]);
});

test("a kind that the user may not list is no trouble to warn of", async () => {
  await waitInVain();
  expect(warn).not.toHaveBeenCalled();
});

/** `status -l` on a chart whose update is held, since its policy is missing. It returns once that has been said. */
async function heldChart(flags) {
  const api = workload("api");
  const world = settledChart(api, workload("web"));
  world.deploy(api, "v2");
  world.pass();
  withCluster.mockImplementation((_flags, work) => work(world.client, "default"));
  say.mockReset();
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => {
    process.exitCode = undefined;
    timers.mockRestore();
  });
  const done = status(undefined, { selector: "chart=shop", ...flags });
  const [endDoubt] = await vi.waitUntil(() => timers.mock.calls.find(([, ms]) => ms === 10_000), 30_000);
  return { ...world, done, endDoubt };
}

test.each([true, false])("a missing policy that lasts fails the chart (--wait: %s)", async (wait) => {
  const { done, endDoubt } = await heldChart({ wait });
  endDoubt();
  await done;
  expect([process.exitCode, say.mock.lastCall]).toEqual([2, ["1 of 2 rolled out; failed: deployment/api"]]);
});

test("a policy that comes a moment after its workload is in time", async () => {
  const { done, cluster, pass } = await heldChart({ wait: true });
  cluster.add(policy({ steps: [{ pods: 1 }] }));
  pass(300_000);
  await done;
  expect([process.exitCode, say.mock.lastCall]).toEqual([0, ["2 of 2 rolled out"]]);
});

test("status takes a name or a selector, and one that matches something", async () => {
  withCluster.mockImplementation((_flags, work) => work(settledChart().client, "default"));
  await expect(status(undefined, {})).rejects.toThrow("give either a name, or a selector");
  await expect(status("api", { selector: "a=b" })).rejects.toThrow("give either a name, or a selector");
  await expect(status(undefined, { selector: "a=b" })).rejects.toThrow("matches a=b");
});
