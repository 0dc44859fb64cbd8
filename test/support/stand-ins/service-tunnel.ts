// In place of kube-proxy. The API server sends all that it addresses to a Service through a tunnel on a Unix socket.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { LOOPBACK } from "../../../src/playground/ports.ts";

/** Has the API server reach Services through the tunnel in `folder`. Their addresses are on loopback anyway. */
export function tunnelArgs(folder: string): string[] {
  const connection = {
    proxyProtocol: "HTTPConnect",
    transport: { uds: { udsName: join(folder, "tunnel") } },
  };
  const file = join(folder, "egress.json");
  writeFileSync(
    file,
    JSON.stringify({
      apiVersion: "apiserver.k8s.io/v1beta1",
      kind: "EgressSelectorConfiguration",
      egressSelections: [{ name: "cluster", connection }],
    }),
  );
  return [`--egress-selector-config-file=${file}`, "--service-cluster-ip-range=127.96.0.0/16"];
}

/** Gives new connections to the ready loopback ports behind an address, in turn. Returns what closes the tunnel. */
export async function openTunnel(folder: string, readyPorts: (address: string) => number[]) {
  const sockets = new Set<Duplex>();
  let turn = 0;
  const tunnel = createServer().on("connect", ({ url = "" }, socket) => {
    sockets.add(socket);
    socket.on("error", () => {});
    const ports = readyPorts(url);
    if (ports.length === 0) return void socket.end("HTTP/1.1 503 No ready endpoints\r\n\r\n");
    const backend = connect(ports[turn++ % ports.length]!, LOOPBACK, () => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(backend).pipe(socket);
    });
    backend.on("error", () => socket.destroy());
  });
  await once(tunnel.listen(join(folder, "tunnel")), "listening");
  return () => {
    tunnel.close();
    for (const socket of sockets) socket.destroy();
  };
}
