import { once } from "node:events";
import { connect } from "node:http2";
import { expect, test, vi } from "vitest";
import { Connection } from "../../../../../src/runtime/kube/transport/connection.ts";
import { answer, mock } from "../../../../support/stand-ins/mock-api.ts";

// The fault is in Node's native code and kills the process only now and then, so this checks for its cause.
test("closing right after a reply lets Node finish the read that brought it", async () => {
  const { seen, port } = await mock(({ count }) => {
    if (count === 3) for (const { stream } of seen.requests) answer(stream, 200, {});
  });
  const session = connect(`http://127.0.0.1:${port}`).on("error", () => {});
  await once(session, "remoteSettings");
  const connection = new Connection(session, 60_000);
  const destroy = vi.spyOn(session, "destroy");
  const { signal } = new AbortController();
  const replies = [1, 2, 3].map(() =>
    connection.send({ headers: { ":path": "/a" }, body: undefined, signal }),
  );
  const settled = Promise.allSettled(replies);

  await replies[0];
  connection.destroy();
  // Ticks and microtasks still run inside Node's callback.
  await new Promise((resolve) => process.nextTick(resolve));
  expect(destroy).not.toHaveBeenCalled();

  await Promise.all([settled, new Promise((resolve) => session.once("close", resolve))]);
  expect(connection.open).toBe(false);
});
