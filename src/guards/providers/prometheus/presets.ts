import { Problem } from "../../../core/problem.ts";
import type { Compare, PresetSource } from "../../schema/check.ts";
import type { CheckContext } from "../../checks/context.ts";
import type { CountQuery } from "../provider.ts";

type Matcher = [label: string, operator: "=" | "=~" | "!~", value: string];

interface Subject {
  arm: "canary" | "stable";
  /** Other names for labels. */
  labels?: Record<string, string>;
  context: CheckContext;
}

interface Preset {
  requests: string;
  /** The kinds of failed request. No series is of two. */
  failures: Matcher[][];
  buckets: string;
  arm(subject: Subject): Matcher[];
}

const HTTP_FAILURES = "5..";
/** UNKNOWN, DEADLINE_EXCEEDED, UNIMPLEMENTED, INTERNAL, UNAVAILABLE and DATA_LOSS. The rest are the caller's doing. */
const GRPC_FAILURES = "2|4|12|13|14|15";
/** Traefik names a backend `NAMESPACE-SERVICE-PORT`, with its protocol for a route, and from 3.7.6 after its rule. */
const TRAEFIK_SERVICE =
  "((http|grpc)route-.+-svc-)?${namespace}-${service}-(http-)?[0-9]+(-grpc)?@kubernetes.*";

const PRESETS: Record<PresetSource, Preset> = {
  // A canary's requests are counted under the stable Ingress and Service, with its upstream in `canary`.
  "ingress-nginx": {
    requests: "nginx_ingress_controller_requests",
    failures: [[["status", "=~", HTTP_FAILURES]]],
    buckets: "nginx_ingress_controller_request_duration_seconds_bucket",
    arm: ({ arm }) =>
      arm === "canary"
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
    arm: () => [["service", "=~", TRAEFIK_SERVICE]],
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
    arm: () => [
      ["reporter", "=", "destination"],
      ["destination_workload_namespace", "=", "${namespace}"],
      ["pod", "=~", "${pods}"],
    ],
  },
  opentelemetry: {
    requests: "http_server_request_duration_seconds_count",
    failures: [[["http_response_status_code", "=~", HTTP_FAILURES]]],
    buckets: "http_server_request_duration_seconds_bucket",
    arm: () => [
      ["k8s_namespace_name", "=", "${namespace}"],
      ["k8s_pod_name", "=~", "${pods}"],
    ],
  },
};

/** The preset's selectors for one arm, with `${...}` still in them. */
export function presetQuery(name: NonNullable<Compare["preset"]>, subject: Subject): CountQuery {
  const [source, measure] = name.split("/") as [PresetSource, "errors" | "latency"];
  if (!(source in PRESETS)) throw new Problem(`there is no preset ${name}`);
  const preset = PRESETS[source];
  const select = (metric: string, ...more: Matcher[]): string => {
    const matchers = [...preset.arm(subject), ...more].map(
      ([label, operator, value]) => `${subject.labels?.[label] ?? label}${operator}"${value}"`,
    );
    return `${metric}{${matchers.join(",")}}`;
  };
  if (measure === "latency") return { histogram: select(preset.buckets) };
  const events = preset.failures.map((matchers) => select(preset.requests, ...matchers)).join(" or ");
  return { events, total: select(preset.requests) };
}
