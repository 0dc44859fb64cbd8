// Ready-made selectors for the metrics of common proxies and libraries.

import type { Side } from "../../checks/context.ts";
import type { Preset } from "../provider.ts";

type Matcher = [label: string, operator: "=" | "=~" | "!~", value: string];

interface Source {
  requests: string;
  /** The kinds of failed request. No series is of two. */
  failures: Matcher[][];
  buckets: string;
  matchers: (side: Side) => Matcher[];
}

const HTTP_FAILURES = "5..";
/** UNKNOWN, DEADLINE_EXCEEDED, UNIMPLEMENTED, INTERNAL, UNAVAILABLE and DATA_LOSS. The rest are the caller's doing. */
const GRPC_FAILURES = "2|4|12|13|14|15";
/** Traefik names a backend `NAMESPACE-SERVICE-PORT`, with its protocol for a route, and from 3.7.6 after its rule. */
const TRAEFIK_SERVICE =
  "((http|grpc)route-.+-svc-)?${namespace}-${service}-(http-)?[0-9]+(-grpc)?@kubernetes.*";

const SOURCES = {
  // A canary's requests are counted under the stable Ingress and Service, with its upstream in `canary`.
  "ingress-nginx": {
    requests: "nginx_ingress_controller_requests",
    failures: [[["status", "=~", HTTP_FAILURES]]],
    buckets: "nginx_ingress_controller_request_duration_seconds_bucket",
    matchers: (side) =>
      side === "canary"
        ? [
            ["namespace", "=", "${namespace}"],
            ["canary", "=~", "${namespace}-${service}-.+"],
          ]
        : [
            ["namespace", "=", "${namespace}"],
            ["service", "=", "${service}"],
            ["canary", "=~", "-?"],
          ],
  },
  traefik: {
    requests: "traefik_service_requests_total",
    failures: [[["code", "=~", `${HTTP_FAILURES}|${GRPC_FAILURES}`]]],
    buckets: "traefik_service_request_duration_seconds_bucket",
    matchers: () => [["service", "=~", TRAEFIK_SERVICE]],
  },
  istio: {
    requests: "istio_requests_total",
    failures: [
      [["response_code", "=~", HTTP_FAILURES]],
      [
        ["response_code", "!~", HTTP_FAILURES],
        ["grpc_response_status", "=~", GRPC_FAILURES],
      ],
    ],
    buckets: "istio_request_duration_milliseconds_bucket",
    matchers: () => [
      ["reporter", "=", "destination"],
      ["destination_workload_namespace", "=", "${namespace}"],
      ["pod", "=~", "${pods}"],
    ],
  },
  opentelemetry: {
    requests: "http_server_request_duration_seconds_count",
    failures: [[["http_response_status_code", "=~", HTTP_FAILURES]]],
    buckets: "http_server_request_duration_seconds_bucket",
    matchers: () => [
      ["k8s_namespace_name", "=", "${namespace}"],
      ["k8s_pod_name", "=~", "${pods}"],
    ],
  },
} satisfies Record<string, Source>;

export type PresetSource = keyof typeof SOURCES;

export const PRESETS: Record<string, Preset> = Object.fromEntries(
  Object.entries<Source>(SOURCES).flatMap(([name, source]) => [
    [`${name}/errors`, errorsPreset(source)],
    [`${name}/latency`, latencyPreset(source)],
  ]),
);

function errorsPreset({ requests, failures, matchers }: Source): Preset {
  return (side, labels) => {
    const select = (more: Matcher[]): string => selector(requests, [...matchers(side), ...more], labels);
    return { events: failures.map(select).join(" or "), total: select([]) };
  };
}

function latencyPreset({ buckets, matchers }: Source): Preset {
  return (side, labels) => ({ histogram: selector(buckets, matchers(side), labels) });
}

function selector(metric: string, matchers: Matcher[], labels: Record<string, string> = {}): string {
  const parts = matchers.map(([label, operator, value]) => `${labels[label] ?? label}${operator}"${value}"`);
  return `${metric}{${parts.join(",")}}`;
}
