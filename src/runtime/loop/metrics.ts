import { Gauge, Histogram, type Registry } from "prom-client";
import { isStale } from "../kube/errors.ts";

const PASSES = "sluice_pass_duration_seconds";
const DEPTH = "sluice_queue_depth";

/** The metrics of passes and queues. They are registered only while this process leads. */
export class ControllerMetrics {
  readonly #registry: Registry;
  readonly #depths = new Map<string, () => number>();
  readonly #passes: Histogram;

  constructor(registry: Registry) {
    this.#registry = registry;
    this.#passes = new Histogram({
      name: PASSES,
      help: "Time to decide and write once for one object. The result is ok, stale or failed.",
      labelNames: ["controller", "result"],
      registers: [registry],
    });
    const depth: Gauge = new Gauge({
      name: DEPTH,
      help: "Objects that wait for a pass.",
      labelNames: ["controller"],
      registers: [registry],
      collect: () => {
        for (const [controller, read] of this.#depths) depth.set({ controller }, read());
      },
    });
  }

  reportDepth(controller: string, read: () => number): void {
    this.#depths.set(controller, read);
  }

  async timePass(controller: string, run: () => Promise<void>): Promise<void> {
    const end = this.#passes.startTimer({ controller });
    try {
      await run();
      end({ result: "ok" });
    } catch (error) {
      end({ result: isStale(error) ? "stale" : "failed" });
      throw error;
    }
  }

  close(): void {
    for (const name of [PASSES, DEPTH]) this.#registry.removeSingleMetric(name);
  }
}
