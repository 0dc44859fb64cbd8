import { once } from "node:events";
import { expect, test } from "vitest";
import { POD } from "../../../../../src/core/kinds.ts";
import { remove } from "../../../../../src/core/writes.ts";
import { FencedError } from "../../../../../src/runtime/kube/errors.ts";
import { answer, mock } from "../../../../support/stand-ins/mock-api.ts";

const pod = { ...POD, metadata: { namespace: "ns", name: "a", uid: "1" } };
const fenceOf = (isOpen = () => true, marginMs = 5000) => Object.assign(isOpen, { marginMs });

async function bodyOf(stream) {
  let body = "";
  stream.on("data", (chunk) => (body += chunk)).additionalHeaders({ ":status": 100 });
  await Promise.race([once(stream, "end"), once(stream, "close")]).catch(() => {});
  return body;
}

test("a leader's write has the lease's margin as its time limit", async () => {
  const { client, seen } = await mock(async ({ stream }) =>
    answer(stream, 201, JSON.parse(await bodyOf(stream))),
  );
  expect(await client.create(pod, { fence: fenceOf() })).toEqual(pod);
  expect(seen.requests[0].url.search).toBe("?fieldManager=sluice&timeout=5000ms");
});

test("a write whose headers arrive after the term has ended gets no body", async () => {
  let body: Promise<string> | undefined;
  const { client } = await mock(({ stream }) => (body = bodyOf(stream)));
  await expect(client.write(remove(pod), { fence: fenceOf(() => !body) })).rejects.toThrow(FencedError);
  expect(await body).toBe("");
});

test("a refusal that comes before the body leaves no stream open", async () => {
  const { client, seen } = await mock(({ stream }) => answer(stream, 403, { message: "forbidden" }));
  for (let count = 0; count < 10; count++)
    await expect(client.create(pod, { fence: fenceOf() })).rejects.toThrow("forbidden");
  expect(seen.sessions).toBe(1);
});

test("a write that needs longer than the margin is sent once more, without a limit", async () => {
  const { client, seen } = await mock(({ stream }) => setTimeout(() => answer(stream, 504, {}), 30));
  await expect(client.create(pod, { fence: fenceOf(undefined, 20) })).rejects.toThrow("HTTP 504");
  expect(seen.requests.map(({ url }) => url.searchParams.get("timeout"))).toEqual(["20ms", null]);
});
