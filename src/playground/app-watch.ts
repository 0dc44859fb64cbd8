import { EventEmitter, once } from "node:events";
import type { Rollout } from "../apis/kruise/schema/rollout.ts";
import { type Pod, POD, RELEASE, ROLLOUT } from "../core/kinds.ts";
import { isDeleting } from "../core/objects.ts";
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
  rollouts: Rollout[];
  pods: PodState[];
  /** The newest, where Releases are watched. */
  release?: Release;
}

/** Whether the application has exactly this many pods, all ready and of one version, besides those that leave. */
export function runsOnly({ pods }: AppState, version: string, replicas: number): boolean {
  const staying = pods.filter(({ state }) => state !== "leaving");
  return (
    staying.length === replicas && staying.every((pod) => pod.version === version && pod.state === "ready")
  );
}

/** The Rollouts and pods of one application, or of a whole namespace, kept current until the sandbox closes. */
export class AppWatch {
  private readonly changes = new EventEmitter();
  private readonly stopping = new AbortController();
  private readonly rollouts: Informer;
  private readonly pods: Informer;
  private readonly releases: Informer | undefined;

  constructor(
    sandbox: Sandbox,
    client: KubeClient,
    { namespace, name, releases }: { namespace: string; name?: string; releases?: boolean },
  ) {
    const follow = (query: ListQuery): Informer => {
      const onChange = (): boolean => this.changes.emit("change");
      const informer = new Informer(client, { query, onChange, log: sandbox.logger("watch") });
      informer.start();
      sandbox.defer(() => informer.stop());
      return informer;
    };
    this.rollouts = follow({ ...ROLLOUT, namespace, fieldSelector: name && `metadata.name=${name}` });
    this.pods = follow({ ...POD, namespace, selector: name ? { matchLabels: { app: name } } : undefined });
    this.releases = releases ? follow({ ...RELEASE, namespace }) : undefined;
    sandbox.defer(() => this.stopping.abort());
  }

  get state(): AppState {
    const rollouts = this.rollouts.store.list() as Rollout[];
    const releases = (this.releases?.store.list() ?? []) as Release[];
    return {
      rollouts,
      release: releases
        .filter(({ spec }) => spec.owner.uid === rollouts[0]?.metadata.uid)
        .sort((a, b) => b.spec.sequence - a.spec.sequence)[0],
      pods: (this.pods.store.list() as Pod[]).map(podState),
    };
  }

  /** Waits until `holds`. The error after ten minutes says `what` was awaited, and what the Rollout says. */
  async until(what: string, holds: (state: AppState) => boolean): Promise<void> {
    const deadline = performance.now() + TIMEOUT_MS;
    const wake = setTimeout(() => this.changes.emit("change"), TIMEOUT_MS + 100);
    try {
      while (!holds(this.state)) {
        if (performance.now() > deadline) {
          const { status } = this.state.rollouts.find(({ status }) => status?.phase !== "Healthy") ?? {};
          const message = status?.message;
          throw new Error(`Gave up waiting for ${what}${message ? `. The Rollout says: ${message}` : ""}`);
        }
        await once(this.changes, "change", { signal: this.stopping.signal });
      }
    } finally {
      clearTimeout(wake);
    }
  }
}

function podState(pod: Pod): PodState {
  const state = isDeleting(pod) ? "leaving" : isReady(pod) ? "ready" : "starting";
  return { version: tagOf(pod.spec?.containers[0]?.image), state };
}
