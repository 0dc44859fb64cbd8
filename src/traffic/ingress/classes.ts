import type { Split, ValueMatch } from "../../api/split.ts";
import { type Abilities, ANY_VALUE, ownMatches } from "../abilities.ts";

export type Annotations = Record<string, string>;

/** How one Ingress controller is told about a canary. */
interface IngressClass {
  prefix: string;
  abilities: Abilities;
  more?(stable: Annotations, split: Split): Annotations;
}

const NGINX = "nginx.ingress.kubernetes.io/";
const ALB = "alb.ingress.kubernetes.io/";
const MSE = "mse.ingress.kubernetes.io/";

/** A header of this name stands for the cookie that its value names. */
const COOKIE = "canary-by-cookie";

/** The annotations have room for one header, one cookie and one query parameter. */
const BY_ANNOTATIONS = {
  weights: true,
  headers: ANY_VALUE,
  queryParams: [],
  paths: [],
  alternatives: true,
  headerModifier: [],
  weightBesideMatches: true,
  limits: { summary: "One header, one cookie and one query parameter in a step", faultOf: roomFault },
} satisfies Partial<Abilities>;

const NGINX_ABILITIES: Abilities = {
  ...BY_ANNOTATIONS,
  name: "Ingress class nginx",
  // It syncs at most every 3.3 s, and its workers poll for the result once a second.
  lagSeconds: 4.4,
  triedWith: "Traefik's nginx provider",
  leaves: ({ headers }) => !headers,
};

const MSE_ABILITIES: Abilities = {
  ...BY_ANNOTATIONS,
  name: "Ingress class mse",
  queryParams: ANY_VALUE,
  headerModifier: ["set"],
  leaves: ({ headers, queryParams }) => !headers && !queryParams,
};

export const CLASSES = new Map<string, IngressClass>([
  ["nginx", { prefix: NGINX, abilities: NGINX_ABILITIES }],
  ["higress", { prefix: NGINX, abilities: { ...BY_ANNOTATIONS, name: "Ingress class higress" } }],
  [
    "aliyun-alb",
    {
      prefix: ALB,
      abilities: { ...BY_ANNOTATIONS, name: "Ingress class aliyun-alb" },
      more: () => ({ [`${ALB}order`]: "1" }),
    },
  ],
  ["mse", { prefix: NGINX, abilities: MSE_ABILITIES, more: mseAnnotations }],
]);

function mseAnnotations(stable: Annotations, { requestHeaderModifier }: Split): Annotations {
  const updates = (requestHeaderModifier?.set ?? []).map(({ name, value }) => `${name} ${value}`);
  return {
    ...(`${MSE}service-subset` in stable && { [`${MSE}service-subset`]: "gray" }),
    ...(updates.length > 0 && { [`${MSE}request-header-control-update`]: updates.join("\n") }),
  };
}

/** True for an annotation that bears on which requests a canary gets, such as `canary-weight-total`. */
export function isCanaryKey(key: string): boolean {
  return [NGINX, ALB, MSE].some((prefix) => key.startsWith(`${prefix}canary`));
}

export function canaryAnnotations(
  ingressClass: IngressClass,
  stable: Annotations,
  split: Split,
): Annotations {
  const matches = ownMatches(ingressClass.abilities, split);
  const headers = matches.flatMap((match) => match.headers ?? []);
  const settings = {
    canary: "true",
    "canary-weight": split.weight?.toString(),
    [COOKIE]: headers.findLast((header) => header.name === COOKIE)?.value,
    ...valueTest(
      "header",
      headers.findLast((header) => header.name !== COOKIE),
    ),
    ...valueTest("query", matches.flatMap((match) => match.queryParams ?? []).at(-1)),
  };
  const annotations = Object.fromEntries(Object.entries(stable).filter(([key]) => !isCanaryKey(key)));
  for (const [key, value] of Object.entries(settings)) {
    if (value !== undefined) annotations[ingressClass.prefix + key] = value;
  }
  return { ...annotations, ...ingressClass.more?.(stable, split) };
}

function valueTest(subject: "header" | "query", match: ValueMatch | undefined): Annotations {
  if (!match) return {};
  const how = match.type === "RegularExpression" ? "pattern" : "value";
  return { [`canary-by-${subject}`]: match.name, [`canary-by-${subject}-${how}`]: match.value };
}

function roomFault({ matches = [] }: Split): string | undefined {
  if (matches.some(({ headers = [], queryParams = [] }) => headers.length + queryParams.length === 0))
    return "a match has to test a header or a query parameter";
  if (matches.some(({ headers = [] }) => headers.length > 1))
    return "a match can test one header; test fewer, or use an HTTPRoute";
  const subjects = matches.flatMap(({ headers = [], queryParams = [] }) => [
    ...headers.map(({ name }) => (name === COOKIE ? "cookie" : "header")),
    ...queryParams.map(() => "query parameter"),
  ]);
  const twice = subjects.find((subject, index) => subjects.indexOf(subject) < index);
  return twice && `it has room for one ${twice}; give each a step, or use an HTTPRoute`;
}
