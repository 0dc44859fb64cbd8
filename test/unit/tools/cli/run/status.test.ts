import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { ApiError } from "../../../../../src/runtime/kube/errors.ts";
import { status } from "../../../../../src/tools/cli/run/status.ts";
import { rehearsalOf } from "../../../../support/manifests/other-apis.ts";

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
