import type { APIGroup, APIResourceList } from "kubernetes-types/meta/v1.d.ts";
import { groupOf, type Kind } from "../../core/objects.ts";
import { isNotFound, KindNotServedError } from "./errors.ts";
import type { Transport } from "./transport/transport.ts";

const API_VERSION = /^([a-z0-9][a-z0-9.-]*\/)?[a-z0-9][a-z0-9-]*$/;

/** A kind in the version that the cluster serves it in. */
export interface Resource extends Kind {
  plural: string;
  namespaced: boolean;
}

export function apiPath(apiVersion: string): string {
  return `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion}`;
}

/** Finds out where kinds are served, as they are asked for. Only what it finds is remembered. */
export class Discovery {
  readonly #transport: Transport;
  readonly #known = new Map<string, Resource>();
  readonly #fetching = new Map<string, Promise<unknown>>();

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** The asked version if it is served, else the preferred one. */
  async resolve(kind: Kind): Promise<Resource> {
    const resource = this.#known.get(keyOf(kind)) ?? (await this.#discover(kind));
    if (!resource) throw new KindNotServedError(kind);
    this.#known.set(keyOf(kind), resource);
    return resource;
  }

  forget(kind: Kind): void {
    this.#known.delete(keyOf(kind));
  }

  async #discover({ apiVersion, kind }: Kind): Promise<Resource | undefined> {
    if (!API_VERSION.test(apiVersion)) return undefined;
    const asked = await this.#find(apiVersion, kind);
    const groupName = groupOf({ apiVersion });
    if (asked || groupName === "") return asked;
    // The API server lists versions in order of preference.
    for (const { groupVersion } of (await this.#fetch<APIGroup>(`/apis/${groupName}`))?.versions ?? []) {
      const other = groupVersion === apiVersion ? undefined : await this.#find(groupVersion, kind);
      if (other) return (await this.#answers(apiVersion, other)) ? { ...other, apiVersion } : other;
    }
    return undefined;
  }

  /** A new CRD serves all its versions at once, but discovery lists them one by one. */
  #answers(apiVersion: string, { plural }: Resource): Promise<boolean> {
    return this.#fetch(`${apiPath(apiVersion)}/${plural}?limit=1`).then(Boolean, () => false);
  }

  async #find(apiVersion: string, kind: string): Promise<Resource | undefined> {
    const list = await this.#fetch<APIResourceList>(apiPath(apiVersion));
    const found = list?.resources?.find((resource) => resource.kind === kind && !resource.name.includes("/"));
    return found && { apiVersion, kind, plural: found.name, namespaced: found.namespaced };
  }

  /** Callers that ask for the same document at once share one request. */
  #fetch<T>(path: string): Promise<T | undefined> {
    const fetching =
      this.#fetching.get(path) ??
      this.#transport
        .request({ method: "GET", path, verb: "discover", kind: "", urgent: true })
        .catch((error: unknown) => {
          if (!isNotFound(error)) throw error;
        })
        .finally(() => this.#fetching.delete(path));
    this.#fetching.set(path, fetching);
    return fetching as Promise<T | undefined>;
  }
}

function keyOf({ apiVersion, kind }: Kind): string {
  return `${apiVersion} ${kind}`;
}
