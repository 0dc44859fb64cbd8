import { parse } from "@bufbuild/cel";
import { z } from "zod";
import { duration, int32, stringMap } from "../../core/crd.ts";
import { millisecondsIn } from "../../core/duration.ts";
import { at, unless } from "../../core/field-errors.ts";
import { access, accessErrors, hasVariableHost, secretNames, urlErrors } from "../calls/access.ts";
import { PLACEHOLDER, SIDE_VARIABLES, variableErrors } from "../checks/template.ts";
import { COUNTING, PRESET_NAMES, providerFields, PROVIDERS, providersOf } from "../providers/list.ts";
import type { Provider } from "../providers/provider.ts";
import { probeErrors, probeRequest } from "./probe.ts";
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

/** What the schema cannot say. Each error starts with a path inside the check. */
export function checkErrors(check: Check): string[] {
  const { compare, probe, query, http } = check;
  if ([compare, probe, query, http].filter(Boolean).length !== 1) {
    return ["compare: set exactly one of compare, probe, query and http"];
  }
  const { interval, timeout } = timingOf(check);
  return [
    ...unless(interval > 0, "interval: must be at least 1s"),
    ...unless(timeout > interval, "timeout: must be longer than the interval"),
    ...at("decideWithin", deadlineErrors(check)),
    ...unless(!check.onNoSeries || isAuto(check), "onNoSeries: has no meaning without preset: auto"),
    ...providerErrors(check),
    ...(compare ? compareErrors(check, compare) : []),
    ...(probe ? [...probeErrors(probe, interval), ...comparisonErrors(check, "probe")] : []),
    ...((query ?? http) ? conditionErrors(check) : []),
    ...at("query", queryErrors(query, check)),
    ...(http ? httpErrors(http) : []),
  ];
}

function deadlineErrors(check: Check): string[] {
  const { interval, timeout, decideWithin } = timingOf(check);
  if (decideWithin === undefined) return [];
  if (check.query ?? check.http) return ["has no meaning with a condition: set passAfter"];
  return [
    ...unless(decideWithin >= interval, "must be at least the interval"),
    ...unless(timeout >= decideWithin + 2 * interval, "must end two intervals before the timeout, or sooner"),
    ...unless(
      check.onInconclusive !== "Advance",
      "with onInconclusive: Advance, it would pass a canary that the evidence speaks against: remove one",
    ),
  ];
}

function providerErrors(check: Check): string[] {
  const named = providersOf(check);
  const names = named.map(({ name }) => name);
  const ownSource = (["http", "probe"] as const).find((field) => check[field]);
  if (ownSource) return names.map((name) => `${name}: has no meaning with ${ownSource}`);
  const [usual, ...others] = Object.keys(PROVIDERS);
  if (named.length === 0)
    return [`${usual}: is required with compare and query, or else one of ${others.join(", ")}`];
  if (named.length > 1) return [`${names[0]}: set only one of ${names.join(" and ")}`];
  return named.flatMap(({ name, provider, settings }) => provider.errors(settings, name));
}

function compareErrors(check: Check, compare: Compare): string[] {
  const { name, provider } = providersOf(check)[0] ?? {};
  const { preset, events, total, histogram, labels, edges } = compare;
  if ((preset ?? events ?? histogram) && provider && !provider.selectorErrors)
    return [
      `compare: ${name} gives no exact counts: use query with a condition, or one of ${COUNTING.join(", ")}`,
    ];
  const isClear =
    [preset, events, histogram, compare.perPod].filter(Boolean).length === 1 && !events === !total;
  const renamed = Object.values(labels ?? {});
  return [
    ...unless(isClear, "compare: set exactly one of preset, histogram, perPod, and events with total"),
    ...Object.entries({ events, total, histogram }).flatMap(([field, selector]) =>
      selector ? at(`compare.${field}`, selectorErrors(selector, provider)) : [],
    ),
    ...unless(
      !preset || !provider || (preset === AUTO ? check.prometheus : provider.presets[preset]),
      `compare.preset: the provider has no ${preset}`,
    ),
    ...perPodErrors(compare, check),
    ...unless(!events || events !== total, "compare.events: must select only a part of total"),
    ...unless(!labels || preset, "compare.labels: has no meaning without a preset"),
    ...renamed.flatMap((label) =>
      unless(/^[a-zA-Z_]\w*$/.test(label), `compare.labels: ${label} is no label`),
    ),
    ...unless(!edges || histogram || preset?.endsWith("/latency"), "compare.edges: needs a histogram"),
    ...unless(
      edges ?? !(histogram && provider?.needsEdges),
      `compare.edges: is required with ${name}: give up to three times above which a request is slow`,
    ),
    ...comparisonErrors(check, "compare"),
  ];
}

function comparisonErrors(check: Check, kind: "compare" | "probe"): string[] {
  const { tolerate, reject } = { ...DEFAULT_RATIOS, ...check[kind] };
  return [
    ...unless(reject > tolerate, `${kind}.reject: must be above tolerate, which is ${tolerate}`),
    ...(["condition", "passAfter", "failAfter"] as const).flatMap((field) =>
      unless(check[field] === undefined, `${field}: has no meaning with ${kind}`),
    ),
  ];
}

function queryErrors(query: string | undefined, check: Check): string[] {
  if (query === undefined) return [];
  const unknown = variableErrors(query);
  return unknown.length > 0 ? unknown : (providersOf(check)[0]?.provider.queryErrors?.(query) ?? []);
}

function perPodErrors({ perPod, worse, negligible }: Compare, check: Check): string[] {
  if (!perPod) return unless(!worse, "compare.worse: has no meaning without perPod");
  return [
    ...at("compare.perPod", queryErrors(perPod, check)),
    ...unless(
      worse,
      "compare.worse: is required with perPod: Higher, as for memory, or Lower, as for jobs done",
    ),
    ...unless(negligible === undefined, "compare.negligible: has no meaning with perPod"),
  ];
}

function selectorErrors(selector: string, provider: Provider | undefined): string[] {
  const tellsApart = SIDE_VARIABLES.some((name) => selector.includes(`\${${name}}`));
  return [
    ...(provider?.selectorErrors?.(selector) ?? []),
    ...unless(tellsApart, "reads the same series for both revisions: use ${pods}, ${revision} or ${service}"),
    ...variableErrors(selector),
  ];
}

function httpErrors(http: HttpSource): string[] {
  return [
    ...at("http.url", [...urlErrors(http.url.replace(PLACEHOLDER, "x")), ...variableErrors(http.url)]),
    // With `${service}` in the host, whoever names a Service would choose where the credentials go.
    ...unless(
      !hasVariableHost(http.url) || secretNames(http).length === 0,
      "http.url: with Secrets, the host must be fixed",
    ),
    ...unless(
      !hasVariableHost(http.url.replace(/\$\{(?!label:)[^}]*\}/g, "x")),
      "http.url: a label must not choose the host: use ${service} or ${workload}",
    ),
    ...at("http.body", variableErrors(http.body)),
    ...at("http", accessErrors(http)),
  ];
}

function conditionErrors({ condition }: Check): string[] {
  if (!condition) return ["condition: is required with query and http"];
  try {
    parse(condition);
  } catch (error) {
    return [`condition: is not CEL: ${error instanceof Error ? error.message : String(error)}`];
  }
  return unless(/\bresult\b/.test(condition), "condition: must be about `result`");
}
