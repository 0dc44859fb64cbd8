// Which members there are, and who may use them, as the Secrets of the controller's namespace say.

import type { Logger } from "pino";
import { type Secret, SECRET } from "../../core/kinds.ts";
import { Problem } from "../../core/problem.ts";
import { Feed } from "../kube/cache/feed.ts";
import type { InformerSource } from "../kube/cache/informer.ts";

/** Label on a Secret: the name of the member that it leads to. */
const MEMBER = "sluice.dev/cluster";
/** Annotation on that Secret: the namespaces that may use the member. */
const NAMESPACES = "sluice.dev/namespaces";
const KUBECONFIG = "kubeconfig";
/** A member's name goes into a URL's path and into an object's name. */
const VALID_NAME = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;

export interface MemberEntry {
  name: string;
  namespaces: string[];
  /** The text, or why there is none. */
  kubeconfig: string | Problem;
}

export function admits({ namespaces }: MemberEntry, namespace: string): boolean {
  return namespaces.includes("*") || namespaces.includes(namespace);
}

export function closedTo({ name }: MemberEntry, namespace: string): Problem {
  const fix = `the operator can add it to the annotation ${NAMESPACES} of the member's Secret`;
  return new Problem(`namespace ${namespace} may not use cluster ${name}: ${fix}`);
}

/** Watches those Secrets, on every replica. Start-up does not wait for it. */
export class Directory {
  readonly #namespace: string;
  readonly #log: Logger;
  readonly #feed: Feed;
  readonly #listeners = new Set<() => void>();
  #entries: Map<string, MemberEntry> | undefined;
  #off = false;

  constructor(source: InformerSource, namespace: string, log: Logger) {
    this.#namespace = namespace;
    this.#log = log;
    const selector = { matchExpressions: [{ key: MEMBER, operator: "Exists" }] };
    // An operator may leave Secrets out of our role on purpose, so a refused list is not worth a warning at every
    // retry.
    const quiet = log.child({}, { level: log.isLevelEnabled("error") ? "error" : "silent" });
    this.#feed = new Feed(source, { ...SECRET, namespace, selector }, { log: quiet });
    this.#feed.subscribe({ topic: "", wake: () => this.#refresh() });
  }

  start(): void {
    this.#feed.informer.start();
  }

  /** By name. Undefined until the Secrets are listed, or refused. */
  get entries(): ReadonlyMap<string, MemberEntry> | undefined {
    return this.#entries;
  }

  unknown(name: string): Problem {
    const cause = this.#off
      ? `the controller may not list the Secrets of namespace ${this.#namespace}`
      : `no Secret in namespace ${this.#namespace} has the label ${MEMBER}=${name}`;
    return new Problem(`cluster ${name} is not a member: ${cause}`);
  }

  /** Returns a function that stops the listening. */
  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  stop(): void {
    this.#feed.stop();
  }

  #refresh(): void {
    const { synced, failure, store } = this.#feed.informer;
    const off = !synced && failure instanceof Problem;
    if (off && !this.#off) this.#log.info({ cause: failure.message }, "member clusters are off");
    else if (failure && !off) this.#log.warn({ cause: failure.message }, "cannot look for member clusters");
    this.#off = off;
    if (!synced && !off) return;
    const secrets: Secret[] = store.list();
    this.#entries = new Map(secrets.map(memberOf).map((name) => [name, entryOf(name, secrets)]));
    for (const listener of this.#listeners) listener();
  }
}

function memberOf({ metadata }: Secret): string {
  return metadata.labels?.[MEMBER] ?? "";
}

function entryOf(name: string, all: Secret[]): MemberEntry {
  const secrets = all.filter((secret) => memberOf(secret) === name);
  const namespaces = secrets.flatMap(
    ({ metadata }) => metadata.annotations?.[NAMESPACES]?.match(/[^\s,]+/g) ?? [],
  );
  return { name, namespaces, kubeconfig: kubeconfigOf(name, secrets) };
}

function kubeconfigOf(name: string, secrets: Secret[]): string | Problem {
  const names = secrets.map(({ metadata }) => metadata.name).toSorted();
  if (names.length > 1) return new Problem(`the Secrets ${names.join(" and ")} all claim its name: keep one`);
  if (!VALID_NAME.test(name))
    return new Problem(
      `the label ${MEMBER} of Secret ${names[0]} must be lower-case letters, digits and "-"`,
    );
  const encoded = secrets[0]?.data?.[KUBECONFIG];
  if (!encoded) return new Problem(`Secret ${names[0]} has no key ${KUBECONFIG}`);
  return Buffer.from(encoded, "base64").toString();
}
