import { once } from "node:events";
import { readFile } from "node:fs/promises";
import http2, { type ServerHttp2Session } from "node:http2";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { LOOPBACK } from "../../src/playground/ports.ts";
import type { Sandbox } from "../../src/playground/sandbox.ts";
import { Exchange } from "./exchange.ts";

/** Takes a request over by returning a promise. */
export type Interceptor = (exchange: Exchange) => Promise<unknown> | undefined;

/** Stands between the replicas and the API server, where a network or a load balancer would. */
export class ApiProxy {
  readonly exchanges: Exchange[] = [];
  readonly interceptors = new Set<Interceptor>();
  /** How many connections the replicas have opened. */
  connections = 0;
  url = "";
  readonly #links = new Set<[near: Socket, far: Socket]>();

  static async start(sandbox: Sandbox, apiServer: string): Promise<ApiProxy> {
    const proxy = new ApiProxy();
    // With the API server's own certificate, a kubeconfig needs only another address.
    const [cert, key] = await Promise.all(
      ["crt", "key"].map((ending) => readFile(sandbox.path(`certificates/apiserver.${ending}`))),
    );
    const requests = http2.createSecureServer({ cert, key });
    requests.on("session", (session) => proxy.#serve(session, http2.connect(apiServer, { ca: cert })));
    const requestPort = await listen(sandbox, requests);
    const wire = createServer({ noDelay: true }, (near) =>
      proxy.#link(near, connect({ port: requestPort, host: LOOPBACK, noDelay: true })),
    );
    proxy.url = `https://${LOOPBACK}:${await listen(sandbox, wire)}`;
    return proxy;
  }

  /** From now on the open connections lose every packet, and never close. New ones work. Returns how many. */
  silenceConnections(): number {
    for (const [near, far] of this.#links) {
      near.unpipe(far).resume();
      far.unpipe(near).resume();
    }
    return this.#links.size;
  }

  #link(near: Socket, far: Socket): void {
    const link: [Socket, Socket] = [near, far];
    this.connections++;
    this.#links.add(link);
    near.pipe(far).pipe(near);
    for (const socket of link) socket.on("error", () => {});
    near.once("close", () => {
      this.#links.delete(link);
      far.destroy();
    });
  }

  #serve(session: ServerHttp2Session, upstream: http2.ClientHttp2Session): void {
    session.on("error", () => {}).once("close", () => setImmediate(() => upstream.destroy()));
    upstream.on("error", () => {}).once("close", () => setImmediate(() => session.destroy()));
    session.on("stream", (stream, headers) => {
      const exchange = new Exchange(stream, headers, upstream);
      this.exchanges.push(exchange);
      for (const intercept of this.interceptors) if (intercept(exchange)) return;
      void exchange.pass();
    });
  }
}

async function listen(sandbox: Sandbox, server: Server): Promise<number> {
  await once(server.listen(0, LOOPBACK), "listening");
  sandbox.defer(() => server.close());
  return (server.address() as AddressInfo).port;
}
