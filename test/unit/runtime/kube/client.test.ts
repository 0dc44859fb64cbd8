// Faults that a real API server does not show on demand, from an HTTP/2 server on loopback.
import { constants, type ServerHttp2Stream } from "node:http2";
import { connect, createServer as createTcpServer } from "node:net";
import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { POD } from "../../../../src/core/kinds.ts";
import { ConnectionError, FencedError } from "../../../../src/runtime/kube/errors.ts";
import { Informer } from "../../../../src/runtime/kube/cache/informer.ts";
import { answer, clientOf, listen, mock } from "../../../support/stand-ins/mock-api.ts";

const ref = { ...POD, namespace: "ns", name: "a" };
const pod = { ...POD, metadata: { namespace: "ns", name: "a", uid: "1", resourceVersion: "1" } };
const patiently = { timeout: 30_000 };

test("opens more connections only past the stream limit", async () => {
  const { client, seen } = await mock(({ count }) => {
    if (count === 10) for (const { stream } of seen.requests) answer(stream, 200, pod);
  });
  await Promise.all(Array.from({ length: 10 }, () => client.get(ref)));
  expect(seen.sessions).toBe(3);
});

test.each([
  ["v2", "serves it before discovery lists it"],
  ["v1", "serves no other"],
])("asked for v2, uses %s of a CRD that %s", async (version) => {
  const documents = {
    "/apis/a.test": { versions: [{ groupVersion: "a.test/v1" }] },
    "/apis/a.test/v1": { resources: [{ name: "things", kind: "Thing", namespaced: false }] },
    [`/apis/a.test/${version}/things`]: { items: [] },
    [`/apis/a.test/${version}/things/a`]: { apiVersion: `a.test/${version}`, metadata: { name: "a" } },
  };
  const { client } = await mock(({ stream, url }) =>
    answer(stream, documents[url.pathname] ? 200 : 404, documents[url.pathname] ?? {}),
  );
  const thing = await client.get({ apiVersion: "a.test/v2", kind: "Thing", name: "a" });
  expect(thing.apiVersion).toBe(`a.test/${version}`);
});

test("finishes a request across GOAWAY, and sends the next on a new connection", async () => {
  const { client, seen } = await mock(({ stream, count }) => {
    if (count === 1) stream.session?.goaway();
    setImmediate(() => answer(stream, 201, pod));
  });
  expect([await client.create(pod), await client.create(pod)]).toEqual([pod, pod]);
  expect([seen.sessions, seen.requests.length]).toEqual([2, 2]);
});

test.each<[string, (stream: ServerHttp2Stream) => void]>([
  ["a refused stream", (stream) => stream.close(constants.NGHTTP2_REFUSED_STREAM)],
  ["429", (stream) => answer(stream, 429, {})],
  ["401", (stream) => answer(stream, 401, {})],
])("sends a write again after %s, which did nothing", async (_, fault) => {
  const { client, seen } = await mock(({ stream, count }) =>
    count === 1 ? fault(stream) : answer(stream, 201, pod),
  );
  expect(await client.create(pod)).toEqual(pod);
  expect(seen.requests).toHaveLength(2);
});

test.each<[string, (stream: ServerHttp2Stream) => void]>([
  ["500", (stream) => answer(stream, 500, { message: "etcd is away" })],
  ["a lost connection", (stream) => stream.session?.destroy(new Error("crash"))],
  [
    "half an answer",
    (stream) => {
      stream.respond({ ":status": 200, "content-type": "application/json" });
      stream.write('{"kind":', () => stream.close(constants.NGHTTP2_CANCEL));
    },
  ],
])("after %s, repeats a read but not a write", async (_, fault) => {
  const { client, seen } = await mock(({ stream, count }) =>
    count <= 2 ? fault(stream) : answer(stream, 200, pod),
  );
  await expect(client.create(pod)).rejects.toThrow(/etcd is away|lost the connection|cut short/);
  expect(seen.requests).toHaveLength(1);
  expect(await client.get(ref)).toEqual(pod);
});

test("waits out Retry-After, and sends nothing if the fence has closed meanwhile", async () => {
  const { client, seen } = await mock(({ stream }) => answer(stream, 429, {}, { "retry-after": "1" }));
  const asked: number[] = [];
  const fence = () => asked.push(performance.now()) === 1;
  await expect(client.create(pod, { fence })).rejects.toThrow(FencedError);
  expect(asked[1] - asked[0]).toBeGreaterThanOrEqual(1000);
  expect(seen.requests).toHaveLength(1);
});

test("waits out Retry-After even for a write that it does not send again", async () => {
  const { client, seen } = await mock(({ stream }) => answer(stream, 503, {}, { "retry-after": "1" }));
  const sentAt = performance.now();
  await expect(client.create(pod)).rejects.toThrow("HTTP 503");
  expect(performance.now() - sentAt).toBeGreaterThanOrEqual(990);
  expect(seen.requests).toHaveLength(1);
});

test("loads the credentials anew after a 401, once", async () => {
  const { client, seen } = await mock(({ stream }) => answer(stream, 401, { message: "Unauthorized" }));
  await expect(client.get(ref)).rejects.toThrow("Unauthorized");
  expect(seen.requests.map((request) => request.authorization)).toEqual(["Bearer 1", "Bearer 2"]);
});

test("gives up on a request that gets no answer, and reports it", async () => {
  const onRequest = vi.fn();
  const { client } = await mock(() => {}, { timeoutMs: 200, onRequest });
  await expect(client.request("GET", "/hang")).rejects.toThrow("did not answer GET /hang in 0.2 s");
  expect(onRequest).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ verb: "get", status: 0 }));
});

test("an urgent request passes those that wait for the rate limit, and closing ends them", async () => {
  const { client, seen } = await mock(({ stream }) => answer(stream, 200, pod), { qps: 0.001 });
  await client.get(ref, { urgent: true });
  const waiting = client.get(ref);
  await client.get(ref, { urgent: true });
  expect(seen.requests).toHaveLength(2);
  client.close();
  await expect(waiting).rejects.toThrow("the client was closed");
});

test("ends a watch whose connection has stopped answering PINGs", async () => {
  const { port } = await mock(({ stream }) => {
    stream.respond({ ":status": 200 });
    stream.write(`${JSON.stringify({ type: "ADDED", object: pod })}\n`);
  });
  let freeze = () => {};
  const relay = createTcpServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far]) socket.on("error", () => {});
    near.pipe(far).pipe(near);
    freeze = () => void far.unpipe(near);
  });
  const watch = clientOf(await listen(relay), { pingMs: 1000 }).watch(POD, "0", new AbortController().signal);
  await watch.next();
  freeze();
  await expect(watch.next()).rejects.toThrow("no answer to a PING");
});

test("says which server it cannot reach, and takes it that others cannot either", async () => {
  const port = await listen(createTcpServer((socket) => socket.destroy()));
  const client = clientOf(port);
  const failure = await client.get(ref).catch((error) => error);
  expect(client.blindSpell.until).toBeGreaterThan(Date.now());
  expect(failure).toBeInstanceOf(ConnectionError);
  expect(failure.message).toContain(`cannot reach the API server at http://127.0.0.1:${port}`);
});

test("keeps the server's path prefix, and keeps names and labels from becoming syntax", async () => {
  const { port, seen } = await mock(({ stream }) => answer(stream, 200, pod));
  const client = clientOf(port, {}, "/clusters/one/");
  await client.get({ ...ref, name: "a?b" });
  for (const name of ["", "..", "a/status"]) {
    await expect(client.delete({ ...ref, name })).rejects.toThrow("is not a valid name");
  }
  await expect(client.list({ ...POD, selector: { matchLabels: { a: "b,c" } } })).rejects.toThrow(
    '"b,c" cannot be',
  );
  expect(seen.requests.map(({ url }) => url.pathname)).toEqual([
    "/clusters/one/api/v1/namespaces/ns/pods/a%3Fb",
  ]);
});

test("joins pages, and starts over when the next one has expired", async () => {
  const { client } = await mock(({ stream, url, count }) => {
    if (count === 2) return answer(stream, 410, {});
    const next = url.searchParams.has("continue") ? undefined : "more";
    const items = [{ metadata: { name: `pod-${count}` } }];
    answer(stream, 200, { metadata: { resourceVersion: "7", continue: next }, items });
  });
  expect(await client.list(POD)).toEqual({
    resourceVersion: "7",
    items: ["pod-3", "pod-4"].map((name) => ({ ...POD, metadata: { name } })),
  });
});

test("an informer reads events that are split anywhere, and lists again after a 410 event", async () => {
  const added = {
    ...pod,
    metadata: { ...pod.metadata, annotations: { note: "größer" }, resourceVersion: "2" },
  };
  const { client } = await mock(async ({ stream, url, count }) => {
    if (!url.searchParams.has("watch")) {
      return answer(stream, 200, { metadata: { resourceVersion: `${count}` }, items: [] });
    }
    stream.respond({ ":status": 200 });
    if (count > 2) return;
    const events = [
      { type: "ADDED", object: added },
      { type: "ERROR", object: { code: 410 } },
    ];
    for (const byte of Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join(""))) {
      await new Promise((resolve) => stream.write(Buffer.of(byte), resolve));
    }
  });
  const onChange = vi.fn();
  const informer = new Informer(client, { query: POD, onChange, log: pino({ level: "silent" }) });
  informer.start();
  onTestFinished(() => informer.stop());
  await vi.waitFor(() => expect(onChange).toHaveBeenCalledTimes(2), patiently);
  expect(onChange.mock.calls.flat()).toMatchObject([
    { object: added, deleted: false },
    { object: added, deleted: true },
  ]);
});
