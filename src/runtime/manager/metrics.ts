import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { CacheStats } from "../kube/cache/cache.ts";
import type { RequestInfo } from "../kube/client.ts";

/** The process's own metrics. Admission and the controllers add theirs to `registry`. */
export class ProcessMetrics {
  readonly registry = new Registry();

  readonly leader = new Gauge({
    name: "sluice_leader",
    help: "1 while this process runs the controllers.",
    registers: [this.registry],
  });

  readonly #requests = new Counter({
    name: "sluice_kube_requests_total",
    help: "Requests to the API server. The code is 0 when no answer came.",
    labelNames: ["verb", "kind", "code"],
    registers: [this.registry],
  });

  readonly #latency = new Histogram({
    name: "sluice_kube_request_duration_seconds",
    help: "Time until the API server answered.",
    labelNames: ["verb"],
    registers: [this.registry],
  });

  constructor() {
    // The default samples the event loop every 10 ms, which is most of an idle controller's work.
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 200 });
  }

  countRequest({ verb, kind, status, seconds }: RequestInfo): void {
    this.#requests.inc({ verb, kind, code: status });
    this.#latency.observe({ verb }, seconds);
  }

  reportCache(stats: () => CacheStats | undefined): void {
    const report = (stat: keyof CacheStats, help: string): Gauge =>
      new Gauge({
        name: `sluice_cache_${stat}`,
        help,
        registers: [this.registry],
        collect() {
          this.set(stats()?.[stat] ?? 0);
        },
      });
    report("informers", "Watches that the cache holds open.");
    report("objects", "Objects in the cache.");
  }
}
