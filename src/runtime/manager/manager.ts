import { randomUUID } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import type { Server } from "node:http";
import { hostname } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import type { Logger } from "pino";
import { isOn } from "../../apis/groups.ts";
import { NAMESPACE, RELEASE, ROLLOUT } from "../../core/kinds.ts";
import { KUSIONSTACK_ROLLOUT } from "../../core/kusionstack-keys.ts";
import type { Kind, KubeObject } from "../../core/objects.ts";
import { scriptsIn } from "../../traffic/custom/scripts.ts";
import { type Endpoint, originOf } from "../admission/endpoint.ts";
import { selectionSource } from "../admission/enforcement/source.ts";
import { reviewGuard } from "../admission/guards.ts";
import { admissionHandlers } from "../admission/handlers.ts";
import { RolloutIndex, rolloutSource, type RolloutSource } from "../admission/owners/rollout-source.ts";
import { probe } from "../admission/probe.ts";
import { Registration } from "../admission/registration.ts";
import type { UserInfo } from "../admission/review.ts";
import { webhookServer } from "../admission/server.ts";
import { currentProfile } from "../admission/workloads/profiles.ts";
import { memberHandlers } from "../clusters/admission.ts";
import { Directory } from "../clusters/directory.ts";
import { connectMembers } from "../clusters/hub.ts";
import { ObjectCache } from "../kube/cache/cache.ts";
import { trim } from "../kube/cache/trim.ts";
import { KubeClient } from "../kube/client.ts";
import { backoff, sleep } from "../kube/delay.ts";
import { lead, type Leadership } from "../kube/election/leader.ts";
import { isStale } from "../kube/errors.ts";
import type { Login } from "../kube/login/login.ts";
import { bareHost } from "../kube/loopback.ts";
import { runControllers, sharedKinds } from "../loop/run.ts";
import { leaseName } from "../names.ts";
import { close, listen, shedConnections } from "./listen.ts";
import { ProcessMetrics } from "./metrics.ts";
import { metricsServer, probeServer } from "./monitoring.ts";
import type { Address, Options } from "./options.ts";
import { ReadyzState } from "./readiness.ts";

/** A Service goes on sending requests to a pod for a moment after the pod is told to stop. */
const DRAIN_MS = 5000;
/**
 * The API server takes a moment to load new webhook configurations, so the first failed probes are not logged as
 * warnings.
 */
const QUIET_PROBES = 8;

/** Starts the parts of the controller in order, and stops them in reverse. */
export class Manager {
  readonly #options: Options;
  readonly #log: Logger;
  readonly #metrics = new ProcessMetrics();
  readonly #client: KubeClient;
  readonly #directory: Directory;
  readonly #readiness: ReadyzState;
  readonly #index = new RolloutIndex();
  readonly #servers: Server[] = [];
  /** Its port is filled in once the webhook server listens. */
  readonly #endpoint: Endpoint;
  #cache: ObjectCache | undefined;

  constructor(options: Options, login: Login, log: Logger) {
    this.#options = options;
    this.#log = log;
    this.#endpoint = { ...options.webhook.endpoint };
    this.#readiness = new ReadyzState(this.#endpoint.type === "service");
    this.#client = new KubeClient(login, {
      qps: options.qps,
      onRequest: (request) => this.#metrics.countRequest(request),
    });
    this.#directory = new Directory(this.#client, options.controllers.namespace, log);
    this.#metrics.reportCache(() => this.#cache?.stats());
  }

  async run(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    setMaxListeners(0, signal);
    const closing = new AbortController();
    signal.addEventListener("abort", () => {
      this.#readiness.stopping();
      this.#servers.forEach(shedConnections);
    });
    try {
      const cache = await unlessAborted(this.#start(closing.signal), signal);
      if (cache) await this.#act(cache, signal);
      if (cache && this.#endpoint.type === "service") await delay(DRAIN_MS);
    } finally {
      closing.abort();
      await Promise.all(this.#servers.map(close));
      this.#cache?.stop();
      this.#directory.stop();
      this.#client.close();
    }
  }

  /** The webhooks start first, since even listing Rollouts may need our conversion webhook. */
  async #start(signal: AbortSignal): Promise<ObjectCache> {
    const { probes, metrics, local } = this.#options;
    if (probes !== "off") {
      await this.#serve(
        probeServer(() => this.#readiness.obstacle(performance.now())),
        probes,
        "probes",
      );
    }
    if (metrics !== "off") await this.#serve(metricsServer(this.#metrics.registry), metrics, "metrics");
    if (local) await this.#createNamespace();

    this.#directory.start();
    const registration = await this.#serveWebhooks();
    await registration.install();
    void registration.maintain(signal);
    await this.#untilReached(signal);

    this.#readiness.syncing();
    const { controllers } = this.#options;
    const shared = sharedKinds(controllers);
    this.#cache = new ObjectCache(this.#client, { shared, trim, log: this.#log });
    if (isOn(ROLLOUT, controllers.groupsOff)) this.#cache.watch(ROLLOUT, this.#index.follow);
    await this.#cache.start();
    signal.throwIfAborted();
    this.#readiness.ready();
    this.#log.info("ready");
    return this.#cache;
  }

  async #serve(server: Server, address: Address, serves: string): Promise<number> {
    this.#servers.push(server);
    return listen(server, address, serves, this.#log);
  }

  async #createNamespace(): Promise<void> {
    const name = this.#options.controllers.namespace;
    if (await this.#client.get({ ...NAMESPACE, name })) return;
    await this.#client.create({ ...NAMESPACE, metadata: { name } }).catch((error: unknown) => {
      if (!isStale(error)) throw error;
    });
  }

  async #serveWebhooks(): Promise<Registration> {
    const { webhook, validation, controllers, hub } = this.#options;
    const [client, endpoint, log] = [this.#client, this.#endpoint, this.#log];
    const { groupsOff, shard } = controllers;
    const source = <T extends KubeObject>(kind: Kind): RolloutSource<T> =>
      rolloutSource(kind, controllers, client, () => this.#cache?.snapshot);
    const answers = admissionHandlers(
      {
        sourceOf: source,
        index: this.#index,
        selection: selectionSource(client, () => this.#cache?.snapshot),
        shard,
        client,
        profiles: (kind) => currentProfile(client, kind),
        scripts: () => client.get(scriptsIn(controllers.namespace), { urgent: true }),
      },
      endpoint,
      validation,
      (request) => reviewGuard(request, controllers.namespace, client),
    );
    const members = memberHandlers({
      directory: this.#directory,
      rollouts: source(KUSIONSTACK_ROLLOUT),
      releases: source(RELEASE),
      shard,
      client,
      settings: hub,
    });
    const server = webhookServer({ ...answers, ...members }, this.#metrics.registry, log);
    const port = await this.#serve(server, webhook.listen, "webhooks");
    if (endpoint.type === "url") endpoint.port = port;
    return new Registration({
      client,
      log,
      endpoint,
      namespace: controllers.namespace,
      groupsOff,
      shard,
      user: await this.#ownUser(),
      secretName: webhook.secretName,
      otherHosts: hub.url === undefined ? [] : [bareHost(new URL(hub.url))],
      serve: (pair) => server.setSecureContext(pair),
    });
  }

  async #ownUser(): Promise<string> {
    const path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
    const { status } = await this.#client.request<{ status: { userInfo: UserInfo } }>("POST", path, {});
    return status.userInfo.username;
  }

  async #untilReached(signal: AbortSignal): Promise<void> {
    for (let misses = 0; ; misses++) {
      const { controllers } = this.#options;
      const cause = await probe(this.#client, controllers.namespace, this.#endpoint, controllers);
      signal.throwIfAborted();
      if (cause === undefined) return;
      this.#readiness.unreachable(cause, performance.now());
      this.#log[misses < QUIET_PROBES ? "debug" : "warn"](
        { cause },
        "the API server does not reach the webhooks",
      );
      await sleep(backoff(misses, 25, 2000), signal);
    }
  }

  /** Every replica serves admission. Only the leader runs the controllers. */
  #act(cache: ObjectCache, signal: AbortSignal): Promise<void> {
    const { leaderElect, controllers: settings, hub, local, qps } = this.#options;
    const [client, log] = [this.#client, this.#log];
    const { registry, leader } = this.#metrics;
    const whileLeading = async (lease: Leadership): Promise<void> => {
      leader.set(1);
      const url =
        hub.url ?? (local && settings.shard.name === undefined ? originOf(this.#endpoint) : undefined);
      const members = connectMembers({
        settings: { ...hub, url },
        directory: this.#directory,
        cache,
        qps,
        log,
      });
      try {
        await runControllers({
          client,
          cache,
          members,
          log,
          registry,
          settings,
          lease,
        });
      } finally {
        members.stop();
        leader.set(0);
      }
    };
    if (!leaderElect) return whileLeading({ signal, held: () => true });
    const identity = `${hostname()}_${randomUUID()}`;
    return lead(
      { client, namespace: settings.namespace, name: leaseName(settings.shard), identity, log, signal },
      whileLeading,
    );
  }
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return Promise.race([work, once(signal, "abort").then(() => undefined)]);
}
