// Every server here is the test's own, on loopback. Which other addresses are refused is a pure decision.
import { createHmac } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { issue } from "../../../../src/runtime/admission/certificates/issue.ts";
import { createCaller } from "../../../../src/runtime/outbound/caller.ts";

const key = (key) => ({ namespace: "shop", name: "login", key });

async function serve(answer, tls) {
  const seen = [];
  const handle = async (request, response) => {
    seen.push({
      url: request.url,
      method: request.method,
      headers: request.headers,
      body: await text(request),
    });
    answer(response, request);
  };
  const server = tls ? https.createServer(tls) : http.createServer();
  server.on("request", (request, response) => void handle(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `server.test:${server.address().port}`;
  return { seen, host, url: `${tls ? "https" : "http"}://${host}` };
}

function caller(values = {}, options = {}) {
  const data = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, btoa(value)]));
  const call = createCaller({
    allowedHosts: [],
    extraHosts: ["127.0.0.1"],
    inside: [],
    isOwn: async () => false,
    loopback: true,
    readSecret: async (namespace, name) => (`${namespace}/${name}` === "shop/login" ? data : undefined),
    resolve: async () => [{ address: "127.0.0.1", family: 4 }],
    ...options,
  });
  return ({ namespace = "shop", ...request }, signal) =>
    call({ method: "GET", timeoutMs: 60_000, ...request }, namespace, signal);
}

const redirect = (status, location) => (response, request) =>
  request.url === "/" ? response.writeHead(status, { location }).end() : response.end("moved");

test("sends Secrets' values and a signature, to the address that it checked", async () => {
  const { url, seen } = await serve((response) => response.writeHead(202).end("ok"));
  const call = caller({ url: `${url}/hook`, token: "t0ken\n", org: "acme", signing: "s3cret" });
  const signature = { header: "X-Signature", key: key("signing") };
  const request = { url: key("url"), bearer: key("token"), headers: { "X-Org": key("org") }, signature };
  expect(await call({ ...request, method: "POST", body: "é" })).toEqual({
    ok: true,
    status: 202,
    body: "ok",
  });
  expect(seen).toMatchObject([
    {
      url: "/hook",
      body: "é",
      headers: {
        authorization: "Bearer t0ken",
        "x-org": "acme",
        "x-signature": `sha256=${createHmac("sha256", "s3cret").update("é").digest("hex")}`,
      },
    },
  ]);
});

test("trusts a private authority only when it is named", async () => {
  const { authority, ...tls } = await issue("server.test", Date.now());
  const { url } = await serve((response) => response.end(), tls);
  const call = caller({ ca: authority });
  expect(await call({ url })).toMatchObject({ ok: false, error: expect.stringContaining("certificate") });
  expect(await call({ url, ca: key("ca") })).toMatchObject({ ok: true });
});

test("keeps secrets out of a refusal that repeats them", async () => {
  const { url, host } = await serve((response, { url, headers }) =>
    response.writeHead(401).end(`${url} ${headers.authorization} p"ss ${JSON.stringify('p"ss')}`),
  );
  const call = caller({ url: `${url}/T0/B1?sig=abc`, username: "me", password: 'p"ss' });
  expect(
    await call({ url: key("url"), basic: { username: key("username"), password: key("password") } }),
  ).toEqual({
    ok: false,
    status: 401,
    error: `${host} answered 401 Unauthorized`,
    body: '***?*** Basic *** *** "***"',
  });
});

test.each([
  [{ bearer: { ...key("token"), name: "other" } }, "Secret shop/other does not exist"],
  [{ bearer: key("constructor") }, "Secret shop/login has no value for the key constructor"],
  [{ bearer: key("lines") }, "Invalid character in header"],
  [{ url: key("lines") }, "the address must be a URL"],
])("names what is wrong with %j, and not the value", async (request, words) => {
  const { url, seen } = await serve((response) => response.end());
  const { error } = await caller({ lines: "hunter2\nhunter3" })({ url, ...request });
  expect(error).toContain(words);
  expect(error).not.toContain("hunter");
  expect(seen).toEqual([]);
});

test.each([
  [{ loopback: false }, "needs --local"],
  [{ extraHosts: [], allowedHosts: ["other.test"] }, "not among the hosts"],
  [{ extraHosts: [] }, "leads to no pod of this namespace"],
])("with %j, does not connect", async (options, words) => {
  const { url, seen } = await serve((response) => response.end());
  expect((await caller({}, options)({ url })).error).toContain(words);
  expect(seen).toEqual([]);
});

test("follows a redirect that repeats the request, and checks the address again", async () => {
  const { url, seen } = await serve(redirect(307, "/new"));
  let lookups = 0;
  const resolve = async () => [{ address: "127.0.0.1", family: 4, lookup: ++lookups }];
  expect(await caller({}, { resolve })({ url, method: "POST", body: "x" })).toMatchObject({ body: "moved" });
  expect(seen[1]).toMatchObject({ url: "/new", method: "POST", body: "x" });
  expect(lookups).toBe(2);
});

test("follows no redirect to another server, in a circle, or without the body", async () => {
  const other = await serve((response) => response.end());
  const errorAfter = async (status, location) => {
    const { url } = await serve(redirect(status, location));
    return (await caller()({ url, method: "POST", body: "x" })).error;
  };
  expect(await errorAfter(307, other.url)).toContain("redirects to another server");
  expect(await errorAfter(308, "/")).toContain("redirects more than 3 times");
  expect(await errorAfter(302, "/login")).toContain("would drop the request's body");
  expect(other.seen).toEqual([]);
});

test("gives up on a reply that is too large, or that never ends", async () => {
  const { url } = await serve((response) => response.write("x".repeat(2000)));
  expect((await caller()({ url, replyLimit: { name: "bytes", most: 1999 } })).error).toContain(
    "over the limit of 1,999",
  );
  expect((await caller()({ url, timeoutMs: 200 })).error).toContain("no reply within");
});

test("a time-out too long for a timer does not fire at once", async () => {
  const { url } = await serve((response) => setTimeout(() => response.end(), 20));
  expect(await caller()({ url, timeoutMs: 2 ** 31 * 1000 })).toMatchObject({ ok: true });
});

test("ends when it is cancelled, even while a lookup hangs", async () => {
  const stop = new AbortController();
  const resolve = () => new Promise(() => stop.abort());
  const { error } = await caller({}, { resolve })({ url: "http://server.test" }, stop.signal);
  expect(error).toBe("the call was cancelled");
});

test("leaves a host alone that has asked for a rest", async () => {
  const { url, seen } = await serve((response) => response.writeHead(429, { "retry-after": "300" }).end());
  const call = caller();
  expect(await call({ url })).toMatchObject({ status: 429, retryAfterMs: 300_000 });
  expect((await call({ url })).error).toContain("takes no more calls");
  expect(seen).toHaveLength(1);
});

test("a rest holds up no other login, header, path or namespace", async () => {
  const { url } = await serve((response) => response.writeHead(429, { "retry-after": "300" }).end());
  const call = caller({ a: "token-a", b: "token-b" });
  const first = { url, bearer: key("a"), headers: { "x-scope-orgid": "a" } };
  const others = [
    { bearer: key("b") },
    { headers: { "x-scope-orgid": "b" } },
    { url: `${url}/b` },
    { namespace: "b" },
  ];
  await call(first);
  for (const other of others) expect((await call({ ...first, ...other })).status).toBe(429);
  expect((await call({ ...first, body: "another query" })).error).toContain("takes no more calls");
});

test("a tenant calls an address that its own namespace has, and no other tenant does", async () => {
  const { url, seen } = await serve((response) => response.end());
  const isOwn = async (...place) => place.join() === `shop,127.0.0.1,${new URL(url).port}`;
  const call = caller({}, { extraHosts: [], isOwn });
  expect(await call({ url, namespace: "other" })).toMatchObject({ ok: false });
  expect((await call({ url, headers: { Host: "vault.ops" } })).error).toContain("Host header");
  expect(seen).toEqual([]);
  expect(await call({ url })).toMatchObject({ ok: true });
});

test("a query is not redirected to another path of a private server", async () => {
  const { url, seen } = await serve((response) => response.writeHead(307, { location: "/-/quit" }).end());
  const query = { url: `${url}/api/v1/query`, method: "POST", purpose: "query" };
  expect((await caller({}, { extraHosts: [] })(query)).error).toContain("leads to no pod");
  expect(seen).toHaveLength(1);
});

test("a guard's headers do not say where its body ends", async () => {
  const { url, seen } = await serve((response) => response.end());
  await caller()({ url, method: "POST", headers: { "Content-Length": "2" }, body: "whole" });
  expect(seen).toMatchObject([{ body: "whole" }]);
});

test("the failure of a confidential call names no host, and repeats nothing", async () => {
  const { url } = await serve((response, { url }) => response.writeHead(401).end(url));
  expect(await caller()({ url: `${url}/t0ken`, confidential: true })).toEqual({
    ok: false,
    status: 401,
    error: "the server answered 401 Unauthorized",
  });
  const resolve = (name) => Promise.reject(new Error(`getaddrinfo ENOTFOUND ${name}`));
  const { error } = await caller({}, { resolve })({ url: "http://t0ken.test:81/", confidential: true });
  expect(error).not.toContain("t0ken");
});
