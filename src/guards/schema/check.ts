import { z } from "zod";
import { duration, int32, stringMap } from "../../core/crd.ts";
import { millisecondsIn } from "../../core/duration.ts";
import { access, secretNames } from "../calls/access.ts";
import { PRESET_NAMES, providerFields, providersOf } from "../providers/list.ts";
import { probeRequest } from "./probe.ts";
import { labelSelector } from "./selector.ts";

export const DEFAULT_RATIOS = { tolerate: 1.2, reject: 2 };
const AUTO = "auto";
const DEFAULT_TIMEOUT = 30 * 60_000;

const query = z.string().min(1).max(2048);

const compare = z.object({
  preset: z
    .enum([AUTO, ...PRESET_NAMES])
    .optional()
    .describe("Ready-made selectors. auto takes those that have series for the workload."),
  labels: stringMap.optional().describe("Other names for the preset's labels, if the store renames them."),
  events: query.optional().describe("Selects the raw counters of failed requests."),
  total: query.optional().describe("Selects the raw counters of all requests."),
  histogram: query.optional().describe("Selects the _bucket series of a latency histogram."),
  perPod: query
    .optional()
    .describe("A query with one value for each pod, such as its memory or its jobs a second."),
  worse: z.enum(["Higher", "Lower"]).optional().describe("With perPod: which way a worse pod differs."),
  edges: z
    .array(z.number())
    .min(1)
    .max(3)
    .optional()
    .describe("The bucket edges above which a request is slow. Default: near stable's p50, p90 and p99."),
  tolerate: z.number().min(1).optional().describe("The canary may be this many times worse. Default: 1.2."),
  reject: z.number().min(1).optional().describe("A canary this many times worse must not pass. Default: 2."),
  negligible: z
    .number()
    .min(0.000001)
    .max(0.5)
    .optional()
    .describe("A share of requests that is always acceptable. Default: 0.001 failed, 0.01 slow."),
});

const probe = probeRequest.extend(compare.pick({ tolerate: true, reject: true, negligible: true }).shape);

const http = access.extend({
  url: z.string().max(2048),
  body: z.string().max(8192).optional().describe("JSON to POST. Without it, the request is a GET."),
});

export const check = z.object({
  name: z
    .string()
    .max(63)
    .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/),
  selector: labelSelector.optional().describe("Judges only the workloads with these labels. Default: all."),
  steps: z.array(int32.min(1)).min(1).optional().describe("The steps to check, from 1. Default: all."),
  interval: duration.optional().describe("The time between looks. Default: 30s."),
  warmup: duration.optional().describe("How much of a step's start to leave out. Default: 0s."),
  timeout: duration
    .optional()
    .describe(
      "Without a verdict by then, a step is inconclusive. Default: 30m, or twice decideWithin if that is more.",
    ),
  decideWithin: duration
    .optional()
    .describe("A comparison settles on the evidence that it has after this long, over all steps together."),
  onInconclusive: z.enum(["Pause", "Abort", "Advance"]).optional().describe("Default: Pause."),
  onNoSeries: z
    .enum(["Pause", "Waive"])
    .optional()
    .describe("If `preset: auto` finds no requests to the stable revision. Default: Pause."),
  dryRun: z.boolean().optional().describe("Report, and decide nothing."),
  ...providerFields,
  compare: compare.optional().describe("Judges the canary against stable."),
  probe: probe.optional().describe("Sends requests to the pods of both revisions, and compares the answers."),
  query: query
    .optional()
    .describe("A query of the provider, for the canary. Each of its values must meet the condition."),
  http: http.optional().describe("An endpoint whose JSON must meet the condition."),
  condition: z.string().max(1024).optional().describe("CEL about `result`, which is true if all is well."),
  passAfter: int32.min(1).optional().describe("Looks in a row that must meet the condition. Default: 3."),
  failAfter: int32.min(1).optional().describe("Looks in a row that must miss it. Default: 2."),
});

export type Check = z.infer<typeof check>;
export type Compare = z.infer<typeof compare>;
export type Probe = z.infer<typeof probe>;
export type HttpSource = z.infer<typeof http>;

interface Timing {
  interval: number;
  warmup: number;
  timeout: number;
  decideWithin?: number;
}

export function timingOf(check: Check): Timing {
  const { interval = "30s", warmup = "0s", timeout } = check;
  const decideWithin = check.decideWithin === undefined ? undefined : millisecondsIn(check.decideWithin);
  return {
    interval: millisecondsIn(interval),
    warmup: millisecondsIn(warmup),
    timeout:
      timeout === undefined ? Math.max(DEFAULT_TIMEOUT, 2 * (decideWithin ?? 0)) : millisecondsIn(timeout),
    decideWithin,
  };
}

export function isAuto({ compare }: Check): boolean {
  return compare?.preset === AUTO;
}

/** The names of the Secrets that the check reads. */
export function secretsOfCheck(check: Check): string[] {
  return [
    ...providersOf(check).flatMap(({ provider, settings }) => provider.secretNames(settings)),
    ...secretNames(check.http ?? {}),
  ];
}
