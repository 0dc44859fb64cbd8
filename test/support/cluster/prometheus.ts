import { afterAll, beforeAll, inject } from "vitest";
import { startPrometheus } from "../../../src/playground/cluster/prometheus.ts";
import { errorCheck } from "../../../src/playground/manifests.ts";
import { Sandbox } from "../../../src/playground/sandbox.ts";

/** Runs a Prometheus for the calling file's tests, and hands over a check of errors that reads it. */
export function withErrorCheck(use: (check: ReturnType<typeof errorCheck>) => void): void {
  let sandbox: Sandbox;
  beforeAll(async () => {
    const { programs, metricsPorts } = inject("shared");
    sandbox = new Sandbox();
    use(errorCheck((await startPrometheus(sandbox, programs.prometheus, metricsPorts)).address));
  });
  afterAll(() => sandbox.close());
}
