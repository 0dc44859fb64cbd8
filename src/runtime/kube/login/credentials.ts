import { readFile } from "node:fs/promises";
import type { ConnectionOptions } from "node:tls";

/** The kubelet replaces a token long before it expires. */
const REFRESH_MS = 60_000;

export interface Credentials {
  tls: Pick<ConnectionOptions, "ca" | "cert" | "key" | "rejectUnauthorized" | "servername">;
  headers: Record<string, string>;
}

/** Where the API server is, and how to prove who we are. */
export interface Login {
  /** May end in a path prefix. */
  server: string;
  /** For objects that name none. In a pod, the pod's own. */
  namespace: string;
  proxy?: URL;
  credentials: () => Promise<Credentials>;
  /** Says that the API server rejected the credentials, so that the next call loads them anew. */
  expire: () => void;
}

/** Keeps what `load` gives for a minute. A failure is not kept. */
export function refreshing(load: () => Promise<Credentials>): Pick<Login, "credentials" | "expire"> {
  let current: Promise<Credentials> | undefined;
  let loadedAt = 0;
  const expire = (): void => {
    current = undefined;
  };
  const credentials = (): Promise<Credentials> => {
    if (!current || performance.now() - loadedAt > REFRESH_MS) {
      loadedAt = performance.now();
      current = load();
      current.catch(expire);
    }
    return current;
  };
  return { credentials, expire };
}

export async function readToken(file: string): Promise<Credentials["headers"]> {
  return { authorization: `Bearer ${(await readFile(file, "utf8")).trim()}` };
}
