import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { Logger } from "pino";
import type { Address } from "./options.ts";

/** Returns the port, which the system picks when the address has 0. */
export async function listen(server: Server, address: Address, serves: string, log: Logger): Promise<number> {
  try {
    await once(server.listen(address), "listening");
  } catch (cause) {
    const where = `${address.host ?? ""}:${address.port}`;
    throw new Error(`cannot serve ${serves} on ${where} (${(cause as Error).message}): name another port`, {
      cause,
    });
  }
  const bound = server.address() as AddressInfo;
  log.info({ host: bound.address, port: bound.port }, `serving ${serves}`);
  return bound.port;
}

/**
 * Closes each connection after its next answer. Otherwise the API server would keep using it, until our exit cuts a
 * request off.
 */
export function shedConnections(server: Server): void {
  server.prependListener("request", (_request, response) => response.setHeader("connection", "close"));
}

const LAST_REQUESTS_MS = 2000;

/** Gives requests under way a moment to finish. */
export async function close(server: Server): Promise<void> {
  const deadline = setTimeout(() => server.closeAllConnections(), LAST_REQUESTS_MS);
  await new Promise((resolve) => server.close(resolve));
  clearTimeout(deadline);
}
