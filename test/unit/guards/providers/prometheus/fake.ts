import { result, scraped } from "../../../../support/memory/check-runs.ts";
import type { Fake } from "../fake.ts";

export const fake: Fake = {
  settings: {
    address: "http://prometheus.test/hunter2",
    bearer: { name: "login", key: "token" },
    headers: [{ name: "X-Scope-OrgID", value: "hunter2" }],
  },
  invalid: { address: "prometheus.test" },
  compare: { events: 'errors{pod=~"${pods}"}', total: 'requests{pod=~"${pods}"}' },
  query: 'up{revision="${revision}"}',
  revisionIn: (query) => JSON.parse(query.slice("up{revision=".length, -1)),
  counting: (failing) =>
    scraped((selector) => {
      const side = selector.includes("new-1") ? "canary" : "stable";
      const rate = selector.startsWith("errors") ? 100 * failing[side] : 100;
      return [[{ instance: side }, (at) => Math.round(at * rate)]];
    }),
  answering: (values) => () =>
    result(
      "vector",
      values.map((value, pod) => ({ metric: { pod: String(pod) }, value: [0, String(value)] })),
    ),
};
