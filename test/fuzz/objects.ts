// What users write in files and in objects.

import assert from "node:assert/strict";
import fc from "fast-check";
import { convert, V1ALPHA1, V1BETA1 } from "../../src/apis/kruise/schema/conversion.ts";
import { duration } from "../../src/core/crd.ts";
import { millisecondsIn } from "../../src/core/duration.ts";
import * as keys from "../../src/core/kruise-keys.ts";
import { podsFor } from "../../src/engine/amounts.ts";
import { labelSelectorText, nameSelector } from "../../src/runtime/kube/selectors.ts";
import { runInSandbox } from "../../src/runtime/lua/sandbox.ts";
import { clusterOf } from "../../src/tools/lint/cluster.ts";
import { lint } from "../../src/tools/lint/lint.ts";
import { ManifestError } from "../../src/tools/manifests/manifest.ts";
import { parseManifests } from "../../src/tools/manifests/parse.ts";
import { toYaml } from "../../src/tools/manifests/write.ts";
import { limitsOf, readBatchStrategy } from "../../src/workloads/deployment/strategy.ts";
import { ORIGINAL_PARTITION, readOriginals } from "../../src/workloads/drivers/partition/settings.ts";
import { DEPLOYMENT_SETTINGS, userSettings } from "../../src/workloads/drivers/surge/settings.ts";
import { claimantOf } from "../../src/workloads/holding/claim.ts";
import { APP, ROLLOUT_TEXT, TOOLS } from "../support/manifests/shop.ts";
import { asJson, nearJson, nearJsonText, nearText, outcomeOf, resultOf, target, text } from "./inputs.ts";

const [ROLLOUT] = parseManifests(ROLLOUT_TEXT, "f").map(({ object }) => object as any);
const ANCHORED = "- &a {apiVersion: v1, kind: Pod, metadata: {name: a}}\n- <<: *a\n  spec: |\n    text\n";
const named = (apiVersion: string, kind: string, fields: object) => ({
  apiVersion,
  kind,
  metadata: { name: "shop" },
  ...fields,
});
const annotated = (annotations: object): any => ({ metadata: { name: "shop", annotations }, spec: {} });

const GUARD = named("sluice.dev/v1alpha1", "RolloutGuard", {
  spec: {
    selector: { matchExpressions: [{ key: "app", operator: "In", values: ["shop"] }] },
    checks: [{ name: "a", http: { url: "http://judge.test/${revision}" }, condition: "result.ok" }],
    hooks: [
      { name: "a", when: "AfterStep", job: { serviceAccountName: "a", pod: { containers: [{ env: [] }] } } },
    ],
    schedule: { timeZone: "Asia/Tokyo", windows: [{ cron: "0 9 * * 1-5", duration: "8h" }] },
  },
});
const RUN = named("rollout.kusionstack.io/v1alpha1", "RolloutRun", {
  spec: {
    targetType: { apiVersion: "apps/v1", kind: "StatefulSet" },
    batch: { batches: [{ targets: [{ name: "a", replicas: "50%" }] }] },
    webhooks: [{ name: "a", hookTypes: ["PreBatchStepHook"], clientConfig: { url: "http://hook.test" } }],
  },
});

/** JSON as both YAML and Lua keep it: with no null, and for Lua nothing empty. */
function solid(minLength: number) {
  const number = fc.oneof(fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }));
  const key = text.filter((name) => name !== "<<");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      number,
      fc.boolean(),
      fc.array(tie("value"), { minLength, maxLength: 3 }),
      fc.dictionary(key, tie("value"), { minKeys: minLength, maxKeys: 3 }),
    ),
  }));
  return value.map(asJson);
}

const withPath = asJson(ROLLOUT);
withPath.spec.strategy.canary.steps[0].matches = [{ path: { type: "Exact", value: "/new" } }];
const ALPHA = convert(withPath, V1ALPHA1) as any;

export const OBJECT_TARGETS = {
  manifests: target(
    150,
    fc.property(nearText(APP, ROLLOUT_TEXT, ANCHORED, JSON.stringify(ROLLOUT)), (source) => {
      for (const { object, locate } of outcomeOf(() => parseManifests(source, "f"), ManifestError) ?? []) {
        assert.ok(object.apiVersion && object.kind && locate(["spec", "strategy"]).line >= 1);
      }
    }),
  ),

  "manifests, written and read": target(
    150,
    fc.property(solid(0), (spec) => {
      const object = named("v1", "Pod", { spec });
      assert.deepEqual(resultOf(() => parseManifests(toYaml(object), "f"))[0].object, object);
    }),
  ),

  "schemas and validation": target(
    100,
    fc.property(nearJson(ROLLOUT, ALPHA, GUARD, RUN), (object) => {
      const manifests = outcomeOf(() => parseManifests(JSON.stringify(object), "f"), ManifestError) ?? [];
      for (const { message } of resultOf(() => lint(clusterOf(manifests, undefined), TOOLS)))
        assert.ok(message);
    }),
  ),

  conversion: target(
    100,
    fc.property(
      nearJsonText(JSON.parse(ALPHA.metadata.annotations[keys.BETA_FIELDS])),
      nearJsonText({ rolloutID: "a", weightOnly: [0, 1] }),
      (stash, noted) => {
        const alpha = { ...ALPHA, ...annotated({ [keys.BETA_FIELDS]: stash }), spec: ALPHA.spec };
        const beta = resultOf(() => convert(alpha, V1BETA1));
        assert.deepEqual((convert(beta, V1ALPHA1) as any).spec.objectRef, ALPHA.spec.objectRef);
        const stored = { ...withPath, metadata: annotated({ [keys.ALPHA_FIELDS]: noted }).metadata };
        assert.deepEqual(resultOf(() => convert(convert(stored, V1ALPHA1), V1BETA1)).spec, stored.spec);
      },
    ),
  ),

  "JSON annotations": target(
    200,
    fc.property(
      nearJsonText(
        { partition: "20%", rollingUpdate: { maxSurge: 1, maxUnavailable: "25%" } },
        { name: "a", uid: "1" },
      ),
      (json) => {
        const names = [
          keys.DEPLOYMENT_STRATEGY,
          keys.CONTROL_INFO,
          keys.ORIGINAL_DEPLOYMENT_STRATEGY,
          ORIGINAL_PARTITION,
        ];
        const workload = annotated(Object.fromEntries(names.map((name) => [name, json])));
        const { surge, unavailable } = resultOf(() =>
          limitsOf(readBatchStrategy(workload)?.rollingUpdate, 10),
        );
        assert.ok(Number.isSafeInteger(surge) && surge + unavailable > 0);
        assert.equal(typeof (claimantOf(workload)?.uid ?? ""), "string");
        // What is read is written back, so it must not overflow the stack then.
        assert.match(
          JSON.stringify([userSettings(workload, DEPLOYMENT_SETTINGS), readOriginals(workload)]),
          /^\[\{/,
        );
      },
    ),
  ),

  amounts: target(
    300,
    fc.property(
      fc.oneof(nearText("20%", "100%"), fc.integer()),
      fc.nat(),
      fc.boolean(),
      (amount, replicas, sparesOne) => {
        const pods = podsFor(amount, { replicas, sparesOne });
        assert.ok(Number.isInteger(pods) && pods >= 0 && pods <= replicas);
      },
    ),
  ),

  durations: target(
    300,
    fc.property(nearText("1h30m", "999999h59s"), fc.nat(999_999), fc.nat(59), (source, hours, seconds) => {
      assert.equal(millisecondsIn(`${hours}h${seconds}s`), (hours * 3600 + seconds) * 1000);
      if (duration.safeParse(source).success) assert.ok(new Date(-millisecondsIn(source)).getFullYear() > 0);
    }),
  ),

  selectors: target(
    300,
    fc.property(
      nearText("app", "a.io/b"),
      nearText("web"),
      nearText("In", "NotIn", "Exists"),
      (key, value, operator) => {
        const selector = {
          matchLabels: { [key]: value },
          matchExpressions: [{ key, operator, values: [value] }],
        };
        const written = outcomeOf(() => labelSelectorText(selector));
        if (written !== undefined) assert.equal(written.split(",").length, 2);
        const [, name] = /^metadata\.name=((?:[^\\,=]|\\.)*)$/s.exec(nameSelector(value)) ?? [];
        assert.equal(name.replace(/\\(.)/gs, "$1"), value);
      },
    ),
  ),

  "Lua values": target(
    5,
    fc.asyncProperty(fc.array(solid(1), { minLength: 20, maxLength: 20 }), async (values) => {
      const outcome = await runInSandbox({
        source: "return json.decode(json.encode(obj))",
        input: JSON.stringify(values),
      });
      assert.deepEqual("output" in outcome ? JSON.parse(outcome.output) : outcome, values);
    }),
  ),

  "Lua scripts": target(
    10,
    fc.asyncProperty(
      nearText('local t = json.decode("[1]") return { a = obj.a, [1] = t, ("%d"):format(2) }'),
      async (source) => {
        const outcome = await runInSandbox({ source, input: '{"a":1}' });
        if ("output" in outcome) JSON.parse(outcome.output);
        else assert.doesNotMatch(outcome.error, /crashed/);
      },
    ),
  ),
};
