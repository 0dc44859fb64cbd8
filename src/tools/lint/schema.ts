// Checks an object as the API server would, and fills in its defaults.

import { closestMatch } from "leven";
import { z } from "zod";
import { crds } from "../../apis/registry.ts";
import {
  type CustomResourceDefinition,
  duration,
  intOrString,
  type JsonSchema,
  stringMap,
} from "../../core/crd.ts";
import { DEPLOYMENT, GRPC_ROUTE, HTTP_ROUTE, INGRESS, RELEASE, ROLLOUT, SERVICE } from "../../core/kinds.ts";
import { overLimit } from "../../core/limits.ts";
import { groupOf, type Kind, type KubeObject, sameKind } from "../../core/objects.ts";
import { PROFILES } from "../../workloads/profiles/built-in.ts";
import type { Profile } from "../../workloads/profiles/profile.ts";
import { OBJECT_NAME } from "../manifests/manifest.ts";
import type { Remark } from "./finding.ts";

const { looseObject: some } = z;
const list = (shape: z.ZodRawShape): z.ZodOptional => z.array(some(shape)).optional();
const metadata = some({ labels: stringMap.optional(), annotations: stringMap.optional() });
const namedMetadata = metadata.extend({
  name: z.string().regex(OBJECT_NAME, "is not a valid name; use a-z and 0-9, with - and . between"),
});
const limits = some({ maxSurge: intOrString.default("25%"), maxUnavailable: intOrString.default("25%") });

// Of other APIs' kinds, only what a release reads.
const count = z.int().min(0).optional();
const selector = some({
  matchLabels: stringMap.optional(),
  matchExpressions: list({ key: z.string(), operator: z.string(), values: z.array(z.string()).optional() }),
});
const template = some({
  metadata,
  spec: some({ containers: z.array(some({ image: z.string().optional() })).min(1) }),
});
const workload = some({ replicas: count, minReadySeconds: count, selector, template });
const deployment = workload.extend({
  progressDeadlineSeconds: z.int().default(600),
  strategy: some({
    type: z.enum(["RollingUpdate", "Recreate"]).default("RollingUpdate"),
    rollingUpdate: limits.optional(),
  })
    .prefault({})
    .transform((given) =>
      given.type === "Recreate"
        ? given
        : { ...given, rollingUpdate: limits.parse(given.rollingUpdate ?? {}) },
    ),
});
const backend = some({ service: some({ name: z.string() }).optional() });
const route = some({
  parentRefs: list({}),
  rules: list({
    matches: list({ headers: list({ name: z.string() }), queryParams: list({ name: z.string() }) }),
    filters: list({}),
    backendRefs: list({ name: z.string(), weight: z.int().optional() }),
  }),
});
const OTHER_SPECS: [Kind, z.ZodType][] = [
  [DEPLOYMENT, deployment],
  [SERVICE, some({ selector: stringMap.optional(), ports: list({}) })],
  [
    INGRESS,
    some({
      ingressClassName: z.string().optional(),
      defaultBackend: backend.optional(),
      rules: list({ http: some({ paths: z.array(some({ backend })) }).optional() }),
    }),
  ],
  [HTTP_ROUTE, route],
  [GRPC_ROUTE, route],
];

const OWN = crds([]);
/** The groups in which an unknown kind is an error. Other groups may have kinds that we do not serve. */
const COMPLETE_GROUPS = [ROLLOUT, RELEASE].map(groupOf);
const DURATION_PATTERN = z.toJSONSchema(duration).pattern;
const validators = new Map<JsonSchema, z.ZodType>();

type Checked = { object: KubeObject; remarks?: undefined } | { object?: undefined; remarks: Remark[] };

/** Undefined for a kind that is not ours. */
export function definitionOf(kind: Kind): CustomResourceDefinition | undefined {
  return OWN.find(({ spec }) => spec.group === groupOf(kind) && spec.names.kind === kind.kind);
}

/** A workload comes with its `profile`. */
export function checkSchema(given: KubeObject, profile: Profile | undefined): Checked {
  const { status: _status, ...object } = given;
  const versions = definitionOf(object)?.spec.versions;
  const own = versions?.find(({ name }) => object.apiVersion.endsWith(`/${name}`))?.schema.openAPIV3Schema;
  const unknown = own ? undefined : (unserved(object) ?? misspeltGroup(object) ?? misspeltKind(object));
  if (unknown) return { remarks: [unknown] };
  const other = OTHER_SPECS.find(([kind]) => sameKind(kind, object))?.[1];
  const spec = other ?? (profile && specOf(profile));
  const shape = { metadata: own || spec ? namedMetadata : metadata, ...(spec && { spec }) };
  const outer = some(shape).safeParse(object, { reportInput: true });
  const result = own && outer.success ? validatorOf(own).safeParse(object, { reportInput: true }) : outer;
  if (result.success) return { object: result.data as KubeObject };
  return { remarks: result.error.issues.flatMap((issue) => remarksOn(issue, own)) };
}

/** For an object that none of our schemas fits, though its kind or its group is ours. */
function unserved(given: Kind): Remark | undefined {
  const versions = definitionOf(given)?.spec.versions.map(({ name }) => name);
  if (versions) return noSuchKind(given, "apiVersion", versions.join(" or "));
  if (!COMPLETE_GROUPS.includes(groupOf(given))) return undefined;
  const family = OWN.filter(({ spec }) => spec.group === groupOf(given));
  return noSuchKind(given, "kind", family.map(({ spec }) => spec.names.kind).join(" or "));
}

/** A kind that differs from one that a release reads only in case, width or punctuation. */
function misspeltKind(given: Kind): Remark | undefined {
  const letters = ({ kind }: Kind): string =>
    kind
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^a-z]/g, "");
  const known = [...OTHER_SPECS.map(([kind]) => kind), ...PROFILES];
  const meant = known.find(
    (each) =>
      groupOf(each) === groupOf(given) && each.kind !== given.kind && letters(each) === letters(given),
  );
  return meant && noSuchKind(given, "kind", meant.kind);
}

/** A kind of ours in a group that is nearly its own. In any other, it may be another project's. */
function misspeltGroup(given: Kind): Remark | undefined {
  const groups = OWN.filter(({ spec }) => spec.names.kind === given.kind).map(({ spec }) => spec.group);
  const meant = closestMatch(groupOf(given), groups, { maxDistance: 3 });
  return meant ? noSuchKind(given, "apiVersion", `the group ${meant}`) : undefined;
}

function noSuchKind({ apiVersion, kind }: Kind, field: keyof Kind, instead: string): Remark {
  return error([field], `there is no ${kind} in ${apiVersion}; use ${instead}`);
}

function specOf(profile: Profile): z.ZodType {
  // A kind that only adds to other workloads' pods, such as a PodDecoration, has no complete template.
  const fields = {
    [profile.replicas]: count,
    [profile.selector]: selector,
    [profile.template]: profile.podOwner ? some({}) : template,
  };
  const inSpec = Object.entries(fields).filter(([path]) => path.startsWith("spec."));
  return nested(inSpec.map(([path, type]) => [path.split(".").slice(1), type])).extend({
    minReadySeconds: count,
  });
}

function nested(fields: [names: string[], type: z.ZodType][]): z.ZodObject {
  const shape = fields.map(([[name = "", ...rest], type]) => {
    const below = fields.filter(([names]) => names[0] === name && names.length > 1);
    return [
      name,
      rest.length > 0 ? nested(below.map(([names, each]) => [names.slice(1), each])).prefault({}) : type,
    ];
  });
  return some(Object.fromEntries(shape));
}

function validatorOf(schema: JsonSchema): z.ZodType {
  const validator =
    validators.get(schema) ?? z.fromJSONSchema(strict(schema), { defaultTarget: "openapi-3.0" });
  validators.set(schema, validator);
  return validator;
}

/** The API server would drop an unknown field, and kubectl refuses it. */
function strict(schema: JsonSchema): JsonSchema {
  const { properties, items } = schema;
  if (items) return { ...schema, items: strict(items as JsonSchema) };
  if (!properties || schema["x-kubernetes-preserve-unknown-fields"]) return schema;
  const fields = Object.entries(properties).map(([name, field]) => [name, strict(field as JsonSchema)]);
  return { ...schema, properties: Object.fromEntries(fields), additionalProperties: false };
}

function remarksOn(issue: z.core.$ZodIssue, schema: JsonSchema | undefined): Remark[] {
  const path = issue.path as Remark["path"];
  const node = path.reduce<JsonSchema | undefined>(
    (parent, key) =>
      (typeof key === "number" ? parent?.items : parent?.properties?.[key]) as JsonSchema | undefined,
    schema,
  );
  if (issue.code === "unrecognized_keys") {
    const known = Object.keys(node?.properties ?? {});
    return issue.keys.map((key) => {
      const near = nearestTo(key, known);
      return error(
        [...path, key],
        `is not a known field; ${near ? `did you mean ${near}?` : `use one of ${known.join(", ")}`}`,
      );
    });
  }
  const { input } = issue;
  if (issue.code === "too_big" && Array.isArray(input))
    return [error(path, overLimit({ name: "items", most: Number(issue.maximum) }, input.length))];
  if (input !== undefined && node?.pattern === DURATION_PATTERN)
    return [error(path, `${JSON.stringify(input)} is not a duration; give one such as 90s, 10m or 1h30m`)];
  const about = node?.description ? ` (${node.description})` : "";
  if (input === undefined) return [error(path, `is required; add it${about}`)];
  if (issue.code === "invalid_type" && issue.expected === "string" && !(input instanceof Object) && !about)
    return [error(path, `is read as ${JSON.stringify(input)}, not as text; put it in quotes`)];
  const fault = issue.code === "invalid_union" ? "expected a whole number or a percentage" : issue.message;
  return [error(path, fault.replace(/^Invalid \w+: /, "") + about)];
}

/** The known field that a misspelt one most likely means. */
function nearestTo(given: string, known: string[]): string | undefined {
  const lower = known.map((name) => name.toLowerCase());
  const nearest = closestMatch(given.toLowerCase(), lower, { maxDistance: 2 });
  return known.find((name) => name.toLowerCase() === nearest);
}

function error(path: Remark["path"], message: string): Remark {
  return { severity: "error", rule: "schema", path, message };
}
