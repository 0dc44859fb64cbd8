// What a check's schema cannot say.

import { parse } from "@bufbuild/cel";
import { at, unless } from "../../core/field-errors.ts";
import { accessErrors, hasVariableHost, secretNames, urlErrors } from "../calls/access.ts";
import { PLACEHOLDER, SIDE_VARIABLES, variableErrors } from "../checks/template.ts";
import { COUNTING, PROVIDERS, providersOf } from "../providers/list.ts";
import type { Provider } from "../providers/provider.ts";
import { type Check, type Compare, DEFAULT_RATIOS, type HttpSource, isAuto, timingOf } from "./check.ts";
import { probeErrors } from "./probe.ts";

/** Each error starts with a path inside the check. */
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
      !preset || !provider || (isAuto(check) ? check.prometheus : provider.presets[preset]),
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
