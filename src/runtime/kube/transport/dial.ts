import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import http2, { type ClientHttp2Session } from "node:http2";
import https from "node:https";
import { isIP, type Socket } from "node:net";
import tls from "node:tls";
import type { Credentials, Login } from "../login/credentials.ts";
import { ConnectionError, messageOf } from "../errors.ts";
import { bareHost } from "../loopback.ts";

const DIAL_TIMEOUT_MS = 10_000;

/** HTTP/2's default window of 64 KiB would make a long list wait for a round trip after every 64 KiB. */
const WINDOW_BYTES = 4 * 1024 * 1024;

/** Opens an HTTP/2 session, and waits until the server has said how many streams it allows. */
export async function dial(login: Login, credentials: Credentials): Promise<ClientHttp2Session> {
  const server = new URL(login.server);
  const signal = AbortSignal.timeout(DIAL_TIMEOUT_MS);
  let session: ClientHttp2Session | undefined;
  try {
    const socket = login.proxy && (await tunnel(login.proxy, server, signal));
    session = http2.connect(server.origin, {
      ...credentials.tls,
      settings: { enablePush: false, initialWindowSize: WINDOW_BYTES },
      maxSessionMemory: 256,
      createConnection: socket && (() => secure(socket, server, credentials)),
    });
    // The streams report the session's errors, so this only keeps them from being thrown.
    session.on("error", () => {});
    await greeting(session, signal);
    session.setLocalWindowSize(WINDOW_BYTES);
    return session;
  } catch (cause) {
    session?.destroy();
    const reason = signal.aborted ? `no answer in ${DIAL_TIMEOUT_MS / 1000} s` : messageOf(cause);
    const message = `cannot reach the API server at ${login.server}: ${reason}`;
    throw new ConnectionError(message, { unprocessed: true, cause });
  }
}

function greeting(session: ClientHttp2Session, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    once(session, "remoteSettings", { signal }).then(resolve, reject);
    session.once("close", () => reject(new Error("it closed the connection without speaking HTTP/2")));
  });
}

async function tunnel(proxy: URL, server: URL, signal: AbortSignal): Promise<Socket> {
  const target = `${server.hostname}:${server.port || 443}`;
  const headers: Record<string, string> = { host: target };
  if (proxy.username) {
    const secret = decodeURIComponent(`${proxy.username}:${proxy.password}`);
    headers["proxy-authorization"] = `Basic ${Buffer.from(secret).toString("base64")}`;
  }
  const { request } = proxy.protocol === "https:" ? https : http;
  const host = bareHost(proxy);
  const options = { method: "CONNECT", path: target, headers, signal, servername: isIP(host) ? "" : host };
  const connecting = request(proxy.origin, { ...options, agent: false }).end();
  const [response, socket] = (await once(connecting, "connect")) as [IncomingMessage, Socket];
  if (response.statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`the proxy ${proxy.origin} answered ${response.statusCode} ${response.statusMessage}`);
}

function secure(socket: Socket, server: URL, credentials: Credentials): tls.TLSSocket {
  const host = bareHost(server);
  const servername = credentials.tls.servername ?? (isIP(host) ? undefined : host);
  return tls.connect({ ...credentials.tls, socket, host, servername, ALPNProtocols: ["h2"] });
}
