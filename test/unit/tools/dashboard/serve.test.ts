import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { Problem } from "../../../../src/core/problem.ts";
import { dashboardApp } from "../../../../src/tools/dashboard/app.ts";
import { serveDashboard } from "../../../../src/tools/dashboard/serve.ts";

const WISH = { subject: { namespace: "shop", kind: "rollout", name: "web" }, action: "approve", step: 2 };
const API = [
  ["GET", "/api/releases"],
  ["GET", "/api/releases/shop/rollout/web"],
  ["POST", "/api/actions"],
];

async function start(overrides = {}) {
  const folder = mkdtempSync(join(tmpdir(), "sluice-page-"));
  writeFileSync(join(folder, "dashboard.html"), "the page");
  const frames = async function* () {
    yield { value: "private" };
  };
  const source = {
    cluster: "test",
    overview: frames,
    page: frames,
    perform: vi.fn(async () => "done"),
    ...overrides,
  };
  const dashboard = await serveDashboard(source, { folder });
  onTestFinished(() => {
    dashboard.close();
    rmSync(folder, { recursive: true });
  });
  const { origin, port, hash } = new URL(dashboard.url);
  const token = hash.replace("#token=", "");

  async function open([method, path], headers = {}, body = JSON.stringify(WISH)) {
    const all = Object.entries({ authorization: `Bearer ${token}`, ...headers }).filter(([, value]) => value);
    const sent = request(origin + path, { method, headers: Object.fromEntries(all), agent: false });
    return (await once(sent.end(method === "POST" ? body : undefined), "response"))[0];
  }
  async function ask(...args) {
    const response = await open(...args);
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  return { source, origin, port, token, open, ask };
}

test.for(API)("%s %s answers only its own page, with this run's token", async (route) => {
  const [{ source, origin, port, token, ask }, other] = [await start(), await start()];
  const refusals = [
    [401, { authorization: undefined }],
    [401, { authorization: `Bearer ${other.token}` }],
    [401, { authorization: `Bearer ${token.slice(1)}` }],
    [401, { authorization: undefined, cookie: `token=${token}` }],
    [403, { host: `rebound.example:${port}` }],
    [403, { host: `rebound.example:${port}`, origin: `http://rebound.example:${port}` }],
    [403, { host: `127.0.0.1.rebound.example:${port}` }],
    [403, { origin: "https://elsewhere.example" }],
    [403, { origin: other.origin }],
    [403, { origin: "null" }],
  ];
  for (const [status, headers] of refusals) {
    const answer = await ask(route, headers);
    expect(answer.status, JSON.stringify(headers)).toBe(status);
    expect(answer.body).not.toContain("private");
  }
  expect(source.perform).not.toHaveBeenCalled();

  for (const headers of [{}, { origin }, { host: "localhost:9", origin: "http://localhost:9" }])
    expect(await ask(route, headers)).toMatchObject({
      status: 200,
      body: expect.stringMatching(/private|done/),
    });
});

test("the page is on loopback, needs no token, and may not be framed or run foreign scripts", async () => {
  const { origin, ask } = await start();
  const { body, headers } = await ask(["GET", "/"], { authorization: undefined });
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(body).toBe("the page");
  expect(headers["content-security-policy"]).toMatch(
    /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
  );
  expect(headers["cache-control"]).toBe("no-store");
  expect((await ask(["GET", "/"], { host: "rebound.example" })).status).toBe(403);
  expect((await ask(["GET", "/sluice.js"])).status).toBe(404);
});

test("the address that a browser is started with gives the token once", async () => {
  const app = dashboardApp({ token: "secret", ticket: "ticket" });
  const follow = async (ticket) =>
    (await app.request(`/open/${ticket}`, { headers: { host: "127.0.0.1" } })).headers.get("location");
  expect([await follow("tocket"), await follow("ticket"), await follow("ticket")]).toEqual([
    "/",
    "/#token=secret",
    "/",
  ]);
});

test("a bad request reaches no cluster, and a refusal keeps its words", async () => {
  const { source, ask } = await start({
    perform: vi.fn().mockRejectedValue(new Problem("it is at step 3, not 2")),
  });
  const post = (request) => ask(API[2], {}, JSON.stringify(request));
  expect(await post({ ...WISH, action: "delete" })).toMatchObject({
    status: 400,
    body: expect.stringContaining("action"),
  });
  expect((await post({ ...WISH, subject: { ...WISH.subject, name: "../secrets" } })).status).toBe(400);
  expect((await post({ ...WISH, reason: "x".repeat(20_000) })).status).toBe(413);
  expect((await ask(API[2], {}, "{")).status).toBe(400);
  expect((await ask(["GET", "/api/releases/a%2Fb/rollout/web"])).status).toBe(400);
  expect(source.perform).not.toHaveBeenCalled();

  expect(await post(WISH)).toMatchObject({ status: 409, body: "it is at step 3, not 2" });
  expect(source.perform).toHaveBeenCalledExactlyOnceWith(WISH);
});

test("the page hears of a failed watch, and of what ends it", async () => {
  const { ask } = await start({
    async *overview({ onTrouble }) {
      yield { value: 1 };
      onTrouble("no answer");
      throw new Error("forbidden");
    },
  });
  const lines = (await ask(API[0])).body.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual([
    { cluster: "test" },
    { value: 1 },
    { trouble: "no answer" },
    { problem: "forbidden" },
  ]);
});

test("watches end when the page goes", async () => {
  const signals = [];
  const { open } = await start({
    async *overview({ signal }) {
      signals.push(signal);
      yield { value: 1 };
      if (!signal.aborted) await once(signal, "abort");
    },
  });
  const response = await open(API[0]);
  await vi.waitUntil(() => signals.length > 0, 60_000);
  const aborted = once(signals[0], "abort");
  response.destroy();
  await aborted;
  expect(signals.map((signal) => signal.aborted)).toEqual([true]);
});
