import { EventEmitter, once } from "node:events";
import { summarize } from "../apis/summary.ts";
import { RELEASE_OWNER } from "../core/keys.ts";
import { type Pod, POD, RELEASE, ROLLOUT } from "../core/kinds.ts";
import { isDeleting, type KubeObject } from "../core/objects.ts";
import type { Release } from "../release/schema.ts";
import type { KubeClient, ListQuery } from "../runtime/kube/client.ts";
import { Informer } from "../runtime/kube/cache/informer.ts";
import { isReady } from "../workloads/pods/readiness.ts";
import { tagOf } from "./nodes/behaviour.ts";
import type { Sandbox } from "./sandbox.ts";

const TIMEOUT_MS = 600_000;

export interface PodState {
  version: string;
  state: "ready" | "starting" | "leaving";
}

export interface AppState {
  pods: PodState[];
  /** The newest. */
  release?: Release;
  /** What it waits for, or how it ended. */
  message?: string;
}

/** Whether the application has exactly this many pods, all ready and of one version, besides those that leave. */
export function runsOnly({ pods }: AppState, version: string, replicas: number): boolean {
  const staying = pods.filter(({ state }) => state !== "leaving");
  return (
    staying.length === replicas && staying.every((pod) => pod.version === version && pod.state === "ready")
  );
}

/** The releases and pods of one application, kept current until the sandbox closes. */
export class AppWatch {
  private readonly changes = new EventEmitter();
  private readonly stopping = new AbortController();
  private readonly rollouts: Informer;
  private readonly pods: Informer;
  private readonly releases: Informer;

  constructor(
    sandbox: Sandbox,
    client: KubeClient,
    { namespace, name }: { namespace: string; name: string },
  ) {
    const follow = (query: ListQuery): Informer => {
      const onChange = (): boolean => this.changes.emit("change");
      const informer = new Informer(client, { query, onChange, log: sandbox.logger("watch") });
      informer.start();
      sandbox.defer(() => informer.stop());
      return informer;
    };
    this.rollouts = follow({ ...ROLLOUT, namespace, fieldSelector: `metadata.name=${name}` });
    this.pods = follow({ ...POD, namespace, selector: { matchLabels: { app: name } } });
    this.releases = follow({ ...RELEASE, namespace, selector: { matchLabels: { [RELEASE_OWNER]: name } } });
    sandbox.defer(() => this.stopping.abort());
  }

  get state(): AppState {
    const pods = (this.pods.store.list() as Pod[]).map(podState);
    const release = (this.releases.store.list() as Release[]).toSorted(byCreation).at(-1);
    if (!release) return { pods };
    const { owner } = release.spec;
    // A Rollout has the message in its own status.
    const object = this.rollouts.store.list().find(({ metadata }) => metadata.uid === owner.uid);
    const { message } = summarize({ ref: { ...owner, namespace: "" }, object, releases: [release] });
    return { pods, release, message };
  }

  /** Waits until `holds`. The error after ten minutes says `what` was awaited, and what the release says. */
  async until(what: string, holds: (state: AppState) => boolean): Promise<void> {
    const deadline = performance.now() + TIMEOUT_MS;
    const wake = setTimeout(() => this.changes.emit("change"), TIMEOUT_MS + 100);
    try {
      while (!holds(this.state)) {
        if (performance.now() > deadline) {
          const { message } = this.state;
          throw new Error(`Gave up waiting for ${what}${message ? `. The release says: ${message}` : ""}`);
        }
        await once(this.changes, "change", { signal: this.stopping.signal });
      }
    } finally {
      clearTimeout(wake);
    }
  }
}

/** Sequences start again when the application gets another owner. */
function byCreation(a: Release, b: Release): number {
  const created = ({ metadata }: KubeObject): string => metadata.creationTimestamp ?? "";
  return created(a).localeCompare(created(b)) || a.spec.sequence - b.spec.sequence;
}

function podState(pod: Pod): PodState {
  const state = isDeleting(pod) ? "leaving" : isReady(pod) ? "ready" : "starting";
  return { version: tagOf(pod.spec?.containers[0]?.image), state };
}
