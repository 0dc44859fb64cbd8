import type { Logger } from "pino";
import type { KubeObject } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Write } from "../../core/writes.ts";
import type { AdmissionObject } from "../admission/manifests.ts";
import type { CallOptions, List, ListQuery } from "../kube/client.ts";
import { ApiError } from "../kube/errors.ts";
import { admits, closedTo, type Directory, type MemberEntry } from "./directory.ts";
import { Member, type MemberClient } from "./member.ts";
import { MemberSnapshots } from "./snapshots.ts";

/** How long a decision waits for a member's first answer. After that, it is made without the member. */
const PATIENCE_MS = 3000;

interface MembersOptions {
  directory: Directory;
  connect: (entry: MemberEntry) => Promise<MemberClient>;
  /** See `MemberOptions`. */
  holds: (member: string) => Promise<AdmissionObject[]>;
  log: Logger;
}

/** The decision's result or, if it must wait for a member, the longest time until it is made again. */
export type MemberRead<T> = { outcome: T } | { retryMs: number };

/** The leader's connections to the members of the directory. No read of them ever waits. */
export class Members {
  readonly #options: MembersOptions;
  readonly #connected = new Map<string, { source: string; member: Member }>();
  /** Only readers whose last decision asked about members. */
  readonly #readers = new Map<string, { visit: MemberSnapshots; wake: () => void; waitingSince?: number }>();
  readonly #unlisten: () => void;

  constructor(options: MembersOptions) {
    this.#options = options;
    this.#unlisten = options.directory.listen(() => this.#follow());
    this.#follow();
  }

  /** Runs `decide` on the hub and its members. A change to what it read of them calls `wake`. */
  read<T>(reader: string, hub: Snapshot, decide: (snapshot: Snapshot) => T, wake: () => void): MemberRead<T> {
    const visit = new MemberSnapshots(
      this.#options.directory,
      (name) => this.#connected.get(name)?.member.state,
    );
    const before = this.#readers.get(reader);
    const now = performance.now();
    const waitingSince = before?.waitingSince ?? now;
    const retryMs = waitingSince + PATIENCE_MS - now;
    const isEarly = (): boolean => visit.incomplete && retryMs > 0;
    try {
      const outcome = decide({
        get: (ref) => hub.get(ref),
        list: (query) => hub.list(query),
        members: visit,
      });
      return isEarly() ? { retryMs } : { outcome };
    } catch (error) {
      if (isEarly()) return { retryMs };
      throw error;
    } finally {
      visit.subscribe(wake);
      this.forget(reader);
      if (visit.used)
        this.#readers.set(reader, { visit, wake, waitingSince: visit.incomplete ? waitingSince : undefined });
    }
  }

  forget(reader: string): void {
    this.#readers.get(reader)?.visit.release();
    this.#readers.delete(reader);
  }

  async write(cluster: string, write: Write, options: CallOptions): Promise<void> {
    await this.#openTo(cluster, write.ref).write(write, options);
  }

  async list(cluster: string, query: ListQuery): Promise<List<KubeObject>> {
    return await this.#openTo(cluster, query).list(query);
  }

  stop(): void {
    this.#unlisten();
    for (const { member } of this.#connected.values()) member.stop();
  }

  #openTo(cluster: string, { namespace = "" }: { namespace?: string }): Member {
    const { directory } = this.#options;
    const entry = directory.entries?.get(cluster);
    const member = this.#connected.get(cluster)?.member;
    if (entry && member && admits(entry, namespace)) return member;
    const { message } = entry ? closedTo(entry, namespace) : directory.unknown(cluster);
    throw new ApiError(403, { message });
  }

  #follow(): void {
    const entries = this.#options.directory.entries ?? new Map<string, MemberEntry>();
    for (const [name, { source, member }] of this.#connected) {
      const entry = entries.get(name);
      if (entry && sourceOf(entry) === source) continue;
      member.stop();
      this.#connected.delete(name);
    }
    for (const [name, entry] of entries) {
      if (!this.#connected.has(name))
        this.#connected.set(name, { source: sourceOf(entry), member: this.#connect(entry) });
    }
    for (const { wake } of this.#readers.values()) wake();
  }

  #connect(entry: MemberEntry): Member {
    const { name } = entry;
    const { connect, holds, log } = this.#options;
    return new Member({
      name,
      connect: () => connect(entry),
      holds: () => holds(name),
      onChange: () => {
        for (const { visit, wake } of this.#readers.values()) if (visit.opened.has(name)) wake();
      },
      log: log.child({ cluster: name }),
    });
  }
}

function sourceOf({ kubeconfig }: MemberEntry): string {
  return kubeconfig instanceof Problem ? kubeconfig.message : kubeconfig;
}
