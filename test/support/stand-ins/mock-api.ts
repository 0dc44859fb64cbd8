// An HTTP/2 server on loopback, for faults that a real API server does not show on demand.
import { once } from "node:events";
import { createServer, type ServerHttp2Stream } from "node:http2";
import type { AddressInfo, Server } from "node:net";
import { onTestFinished } from "vitest";
import { type ClientOptions, KubeClient } from "../../../src/runtime/kube/client.ts";
import { refreshing } from "../../../src/runtime/kube/login/credentials.ts";

interface Request {
  stream: ServerHttp2Stream;
  url: URL;
  authorization?: string;
  /** Counted from 1, without discovery. */
  count: number;
}

export function answer(stream: ServerHttp2Stream, status: number, body: object, headers = {}) {
  stream.respond({ ":status": status, "content-type": "application/json", ...headers });
  stream.end(JSON.stringify(body));
}

export async function listen(server: Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

export function clientOf(port: number, options: ClientOptions = {}, prefix = "") {
  let loads = 0;
  const credentials = refreshing(async () => ({ tls: {}, headers: { authorization: `Bearer ${++loads}` } }));
  const server = `http://127.0.0.1:${port}${prefix}`;
  const client = new KubeClient({ server, namespace: "default", ...credentials }, options);
  onTestFinished(() => client.close());
  return client;
}

export async function mock(handle: (request: Request) => unknown, options: ClientOptions = {}) {
  const server = createServer({ settings: { maxConcurrentStreams: 4 } });
  const seen = { sessions: 0, requests: [] as Request[] };
  server.on("session", () => seen.sessions++);
  server.on("stream", (stream, { ":path": path = "", authorization }) => {
    stream.on("error", () => {}).resume();
    const url = new URL(path, "http://127.0.0.1");
    if (url.pathname.endsWith("/api/v1")) {
      return answer(stream, 200, { resources: [{ name: "pods", kind: "Pod", namespaced: true }] });
    }
    const request = { stream, url, authorization, count: seen.requests.length + 1 };
    seen.requests.push(request);
    handle(request);
  });
  const port = await listen(server);
  return { client: clientOf(port, options), seen, port };
}
