import { expect, test } from "vitest";
import { planHash } from "../../../../../src/apis/kruise/schema/plan-hash.ts";
import { safeHash } from "../../../../../src/core/names.ts";

const hashOf = (canary) => planHash({ spec: { strategy: { canary } } });

test("equals the fingerprint that Kruise Rollouts gives, whatever the pauses and the threshold", () => {
  const canary = {
    enableExtraWorkloadForCanary: true,
    failureThreshold: "20%",
    trafficRoutings: [{ ingress: { name: "echoserver" }, service: "echoserver", gracePeriodSeconds: 0 }],
    steps: [
      { replicas: 1, traffic: "5%" },
      { replicas: 2, traffic: "20%", pause: { duration: 5 } },
      { replicas: 6, traffic: "60%", pause: {} },
      { replicas: 10, traffic: "100%" },
    ],
  };
  expect(hashOf(canary)).toBe("75746v7d5z9x59v5c7dff4wd9cv9cc28czf6c2z664w7zbb7vw2bzv76v99z6bd9");
});

test("writes JSON as Go does: field order, no empty values, sorted maps and HTML escapes", () => {
  const canary = {
    disableGenerateCanaryService: false,
    trafficRoutingRef: "",
    patchPodTemplateMetadata: { labels: { b: "", 9: "x", 10: "y" }, annotations: {} },
    trafficRoutings: [
      { gracePeriodSeconds: 3, gateway: { httpRouteName: "r" }, service: "s", customNetworkRefs: [] },
    ],
    steps: [{ replicas: 1, matches: [{ headers: [{ value: "<&>\u2028", name: "h", type: "Exact" }] }] }],
  };
  const json = [
    '{"steps":[{"matches":[{"headers":[{"type":"Exact","name":"h","value":"\\u003c\\u0026\\u003e\\u2028"}]}],',
    '"replicas":1,"pause":{}}],',
    '"trafficRoutings":[{"service":"s","gracePeriodSeconds":3,"gateway":{"httpRouteName":"r"}}],',
    '"patchPodTemplateMetadata":{"labels":{"10":"y","9":"x","b":""}}}',
  ];
  expect(hashOf(canary)).toBe(safeHash(json.join("")));
});
