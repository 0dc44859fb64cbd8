import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { answers, LOOPBACK, reservePort } from "../../src/playground/ports.ts";
import type { Child, Sandbox } from "../../src/playground/sandbox.ts";
import { eventually } from "../support/wait.ts";

/** How long a Service goes on giving new connections to a pod that was told to stop. */
const ENDPOINT_LAG_MS = 1000;

/** One controller process. */
export class Replica {
  /** The webhook Service sends to it. */
  published = false;
  ended = false;
  #dismissed = false;

  constructor(
    readonly child: Child,
    readonly webhookPort: number,
    private readonly probePort: number,
  ) {
    void child.exited.then(() => Object.assign(this, { ended: true, published: false }));
  }

  get name(): string {
    return this.child.name;
  }

  get crashed(): boolean {
    return this.ended && !this.#dismissed;
  }

  async ready(): Promise<this> {
    await this.child.ready(() => answers(this.probePort, "/readyz"));
    this.published = true;
    return this;
  }

  /** Waits for a line of the log, and gives its time. */
  logged(message: RegExp): Promise<number> {
    return eventually(() => {
      const lines = readFileSync(this.child.logFile, "utf8").split("\n");
      const line = lines.find((text) => message.test(text));
      if (!line) throw new Error(`${this.name} has not logged ${message}`);
      return Date.parse(JSON.parse(line).time);
    });
  }

  /** Returns how the process ended. */
  stop(signal: "SIGTERM" | "SIGKILL"): Promise<string> {
    this.#dismissed = true;
    void sleep(ENDPOINT_LAG_MS).then(() => (this.published = false));
    return this.child.kill(signal);
  }

  freeze(): void {
    this.child.process.kill("SIGSTOP");
    this.published = false;
  }

  wake(): void {
    this.child.process.kill("SIGCONT");
  }
}

export interface ReplicaOptions {
  /** True unless said otherwise. */
  leaderElect?: boolean;
  /** Goes to the API server itself, not through the proxy. */
  direct?: boolean;
}

/** Starts controllers as a cluster's pods are started: behind a Service, and not `--local`. */
export class Replicas {
  readonly all: Replica[] = [];
  #launched = 0;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly setting: { bundle: string; kubeconfig: string; proxyUrl: string },
  ) {}

  get readyPorts(): number[] {
    return this.all.filter(({ published }) => published).map(({ webhookPort }) => webhookPort);
  }

  async start(options?: ReplicaOptions): Promise<Replica> {
    return (await this.launch(options)).ready();
  }

  /** Does not wait until it is ready. */
  async launch({ leaderElect = true, direct = false }: ReplicaOptions = {}): Promise<Replica> {
    const { sandbox, setting } = this;
    const name = `replica-${++this.#launched}`;
    const [webhookPort, probePort] = await Promise.all([reservePort(sandbox), reservePort(sandbox)]);
    const child = sandbox.spawn(name, {
      command: process.execPath,
      args: [
        setting.bundle,
        "controller",
        `--leader-elect=${leaderElect}`,
        `--webhook-bind-host=${LOOPBACK}`,
        `--health-probe-bind-address=${LOOPBACK}:${probePort}`,
        "--metrics-bind-address=0",
        "--v=5",
      ],
      env: { WEBHOOK_PORT: `${webhookPort}`, KUBECONFIG: direct ? setting.kubeconfig : this.#proxied(name) },
    });
    const replica = new Replica(child, webhookPort, probePort);
    // A lone replica would wait some seconds before it offers itself, at each of many restarts.
    replica.published = this.all.every(({ ended }) => ended);
    this.all.push(replica);
    return replica;
  }

  /** Leaves no replica, and throws if one has ended by itself. */
  async clear(): Promise<void> {
    const replicas = this.all.splice(0);
    const crashed = replicas.find((replica) => replica.crashed)?.child;
    await Promise.all(replicas.map((replica) => replica.stop("SIGKILL")));
    await crashed?.crashed();
  }

  #proxied(name: string): string {
    const config = JSON.parse(readFileSync(this.setting.kubeconfig, "utf8"));
    config.clusters[0].cluster.server = `${this.setting.proxyUrl}/${name}`;
    const file = this.sandbox.path(`kubeconfig-${name}`);
    writeFileSync(file, JSON.stringify(config), { mode: 0o600 });
    return file;
  }
}
