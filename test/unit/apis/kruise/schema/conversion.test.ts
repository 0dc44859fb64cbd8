import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { convert, V1ALPHA1, V1BETA1 } from "../../../../../src/apis/kruise/schema/conversion.ts";
import { crds } from "../../../../../src/apis/registry.ts";
import {
  ALPHA_FIELDS,
  BETA_FIELDS,
  ROLLING_STYLE,
  TRAFFIC_ROUTING_NAME,
} from "../../../../../src/core/kruise-keys.ts";

const up = (object) => convert(object, V1BETA1);
const down = (object) => convert(object, V1ALPHA1);
const json = (value) => JSON.parse(JSON.stringify(value));

/** Strings that conversion gives a meaning to, and near misses. */
const text = fc.constantFrom(
  "",
  "web",
  "20%",
  "020%",
  "-5%",
  "99999999999%",
  "canary",
  "Canary",
  "partition",
  "Partition",
  "BlueGreen",
);

function schemaOf(kind, apiVersion) {
  const { versions } = crds().find(({ spec }) => spec.names.kind === kind).spec;
  return versions.find(({ name }) => apiVersion.endsWith(name)).schema.openAPIV3Schema;
}

/** Values of a CRD's schema, so that a field added later is covered. Fragments lack required fields. */
function valuesOf(schema, fragments) {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.anyOf) return fc.oneof(text, fc.nat(20));
  if (schema.type === "string") return schema.minLength ? fc.constantFrom("a", "b") : text;
  if (schema.type === "integer") return fc.constantFrom(-5, 0, 1, 20);
  if (schema.type === "boolean") return fc.boolean();
  if (schema.type === "array") return fc.array(valuesOf(schema.items, fragments), { maxLength: 3 });
  if (!schema.properties) return fc.dictionary(text, text, { maxKeys: 2 });
  const fields = Object.entries(schema.properties).map(([key, field]) => {
    const values = valuesOf(field, fragments);
    const required = !fragments && schema.required?.includes(key);
    return [key, required ? values : fc.option(values, { nil: undefined, freq: 4 })];
  });
  return fc.record(Object.fromEntries(fields));
}

function objects(kind, apiVersion, fragments = false) {
  const key = fc.constantFrom(ROLLING_STYLE, TRAFFIC_ROUTING_NAME, "team");
  const annotations = fc.option(fc.dictionary(key, text, { minKeys: 1 }), { nil: undefined });
  return fc
    .tuple(valuesOf(schemaOf(kind, apiVersion), fragments), annotations)
    .map(([object, annotations]) =>
      json({ ...object, apiVersion, kind, metadata: { name: "web", annotations } }),
    );
}

/** The paths in a value that the API server would drop for not being in the schema. */
function pruned(value, schema, path = "") {
  if (Array.isArray(value)) return value.flatMap((item) => pruned(item, schema.items, `${path}[]`));
  if (!schema.properties) return [];
  return Object.entries(value).flatMap(([key, field]) =>
    schema.properties[key] ? pruned(field, schema.properties[key], `${path}.${key}`) : [`${path}.${key}`],
  );
}

/** The three values that v1alpha1 Rollouts always show once they are stored. */
function withDefaults(object) {
  const filled = json(object);
  if (filled.kind !== "Rollout") return filled;
  if (filled.spec.strategy.canary) (filled.metadata.annotations ??= {})[ROLLING_STYLE] ??= "canary";
  if (filled.status?.canaryStatus) {
    filled.status.canaryStatus.nextStepIndex ??= 0;
    filled.status.canaryStatus.finalisingStep ??= "";
  }
  return filled;
}

describe.each(["Rollout", "BatchRelease"])("any %s", (kind) => {
  const check = (arbitrary, assertion) =>
    fc.assert(fc.property(arbitrary, assertion), { numRuns: 300, seed: 1 });
  const [alphaSchema, betaSchema] = [schemaOf(kind, V1ALPHA1), schemaOf(kind, V1BETA1)];
  // Admission refuses a Rollout with both strategies.
  const betas = (fragments) =>
    objects(kind, V1BETA1, fragments).filter(
      ({ spec }) => !(spec?.strategy?.canary && spec.strategy.blueGreen),
    );

  test.each([false, true])("comes back from v1alpha1 as it was (fragments: %s)", (fragments) => {
    check(betas(fragments), (beta) => {
      expect(pruned(down(beta), alphaSchema)).toEqual([]);
      expect(up(down(beta))).toEqual(beta);
    });
  });

  test("comes back from v1beta1 as it was", () => {
    check(objects(kind, V1ALPHA1), (alpha) => {
      expect(pruned(up(alpha), betaSchema)).toEqual([]);
      expect(down(up(alpha))).toEqual(withDefaults(alpha));
    });
  });

  test("reads as what a v1alpha1 client wrote over it", () => {
    check(fc.tuple(betas(false), objects(kind, V1ALPHA1)), ([beta, { spec }]) => {
      // Admission also refuses a step without replicas, which v1alpha1 would take for a weight alone.
      for (const step of beta.spec.strategy?.canary?.steps ?? []) step.replicas ??= 1;
      expect(down(up({ ...down(beta), spec })).spec).toEqual(spec);
    });
  });

  test("keeps its spec when a v1alpha1 client writes the status", () => {
    check(fc.tuple(betas(false), objects(kind, V1ALPHA1)), ([beta, { status }]) => {
      expect(up({ ...down(beta), status }).spec).toEqual(beta.spec);
    });
  });
});

const workloadRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
const object = (apiVersion, kind, spec, annotations) =>
  json({ apiVersion, kind, metadata: { name: "web", annotations }, spec });
const beta = (strategy) => object(V1BETA1, "Rollout", { workloadRef, strategy });
const alpha = (canary, annotations) =>
  object(V1ALPHA1, "Rollout", { objectRef: { workloadRef }, strategy: { canary } }, annotations);
const stepsOf = (rollout) => rollout.spec.strategy.canary.steps;

function editedInAlpha(stored, change) {
  const view = down(stored);
  change(view);
  return up(view);
}

describe("a Rollout", () => {
  test("needs no annotation when both versions can hold it", () => {
    const stored = beta({ canary: { steps: [{ replicas: 1, traffic: "5%" }] } });
    expect(down(stored)).toEqual(
      alpha({ steps: [{ replicas: 1, weight: 5 }] }, { [ROLLING_STYLE]: "partition" }),
    );
    expect(up(down(stored)).metadata.annotations).toBeUndefined();
  });

  test.each([
    [undefined, true],
    ["canary", true],
    ["PARTITION", undefined],
  ])("with the style annotation %s has an extra workload: %s", (style, extra) => {
    expect(up(alpha({}, { [ROLLING_STYLE]: style })).spec.strategy.canary.enableExtraWorkloadForCanary).toBe(
      extra,
    );
  });

  test("has its TrafficRouting in an annotation in v1alpha1", () => {
    const stored = up(alpha({}, { [TRAFFIC_ROUTING_NAME]: "shop" }));
    expect(stored.spec.strategy.canary.trafficRoutingRef).toBe("shop");
    expect(stored.metadata.annotations).toEqual({ [TRAFFIC_ROUTING_NAME]: "shop" });
    expect(
      down(beta({ canary: { trafficRoutingRef: "shop" } })).metadata.annotations[TRAFFIC_ROUTING_NAME],
    ).toBe("shop");
  });

  test("with a weight alone moves pods and traffic together, until v1beta1 parts them", () => {
    const stored = editedInAlpha(
      up(alpha({ steps: [{ weight: 20 }] })),
      (view) => (stepsOf(view)[0].weight = 40),
    );
    expect(stepsOf(stored)).toEqual([{ traffic: "40%", replicas: "40%" }]);
    stepsOf(stored)[0].traffic = "10%";
    expect(stepsOf(down(stored))).toEqual([{ weight: 10, replicas: "40%" }]);
  });

  test("keeps each path with its step when v1alpha1 adds, removes and edits steps", () => {
    const header = (value) => [{ type: "Exact", name: "user", value }];
    const step = (replicas, path, user) => ({
      replicas,
      matches: [{ path: { type: "Exact", value: path }, headers: header(user) }],
    });
    const stored = beta({
      canary: { steps: [step(1, "/a", "ann"), step(2, "/b", "bob"), step(3, "/c", "cy")] },
    });
    const removed = editedInAlpha(stored, (view) => {
      stepsOf(view).shift();
      stepsOf(view)[0].matches[0].headers = header("bea");
      stepsOf(view)[1].replicas = 4;
    });
    expect(stepsOf(removed)).toEqual([step(2, "/b", "bea"), step(4, "/c", "cy")]);
    const added = editedInAlpha(stored, (view) => stepsOf(view).unshift({ replicas: 1, matches: [{}] }));
    expect(stepsOf(added)).toEqual([{ replicas: 1, matches: [{}] }, ...stepsOf(stored)]);
  });

  test("stays blue-green when v1alpha1 pauses it, but not when it writes a canary strategy", () => {
    const blueGreen = { steps: [{ replicas: "100%" }] };
    const paused = editedInAlpha(beta({ blueGreen }), (view) => (view.spec.strategy.paused = true));
    expect(paused.spec.strategy).toEqual({ paused: true, blueGreen });
    const replaced = editedInAlpha(beta({ blueGreen }), (view) => (view.spec.strategy.canary = {}));
    expect(Object.keys(replaced.spec.strategy)).toEqual(["canary"]);
  });

  test.each(["{", "[]", '{"whole":{"spec":{"disabled":"yes"}},"seen":{"spec":{}}}'])(
    "ignores %s in our annotations",
    (text) => {
      const view = alpha({ steps: [{ replicas: 1 }] }, { [ROLLING_STYLE]: "canary" });
      const stored = up(view);
      expect(
        down({ ...stored, metadata: { name: "web", annotations: { [ALPHA_FIELDS]: text } } }).spec,
      ).toEqual(view.spec);
      view.metadata.annotations[BETA_FIELDS] = text;
      expect(up(view)).toEqual(stored);
    },
  );

  test("can still be read when what v1alpha1 cannot show is too large for an annotation", () => {
    const view = down(beta({ blueGreen: { trafficRoutingRef: "x".repeat(300_000) } }));
    expect(view.metadata.annotations).toBeUndefined();
  });
});

test.each([
  ["bluegreen", undefined, "BlueGreen"],
  ["partition", "Canary", "Partition"],
  [undefined, "Canary", "Canary"],
])(
  "a BatchRelease with the annotation %s and the field %s has the style %s",
  (annotation, rollingStyle, style) => {
    const spec = { targetReference: { workloadRef }, releasePlan: { rollingStyle } };
    const stored = up(object(V1ALPHA1, "BatchRelease", spec, { [ROLLING_STYLE]: annotation }));
    expect(stored.spec).toEqual({ workloadRef, releasePlan: { rollingStyle: style } });
  },
);

test("refuses a kind or a version that it does not know", () => {
  expect(() => convert(beta({}), "rollouts.kruise.io/v2")).toThrow("cannot convert Rollout");
  expect(() => down({ ...beta({}), kind: "TrafficRouting" })).toThrow("cannot convert TrafficRouting");
});
