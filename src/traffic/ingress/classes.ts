// The Ingress controllers that split by a second, canary Ingress, which they merge with the user's.

import { attempt, Problem } from "../../core/problem.ts";
import type { RequestMatch, Split } from "../../core/split.ts";
import { type Abilities, ANY_CHANGE, ANY_VALUE, ownMatches } from "../abilities.ts";
import { headerControl } from "./header-control.ts";
import { ALB, aliyunMatches, type Annotations, higressMatches, MSE, NGINX, nginxMatches } from "./matches.ts";
import { aliyunObstacle, nginxObstacle, type Obstacle, unpairable } from "./obstacles.ts";

/** How one Ingress controller is told about a canary. */
export interface CanaryClass {
  prefix: string;
  abilities: Abilities;
  matches: (matches: RequestMatch[]) => Annotations;
  more?: (stable: Annotations, split: Split) => Annotations;
  obstacle: Obstacle;
}

type Traits = Omit<CanaryClass, "abilities"> & { limits: string; abilities?: Partial<Abilities> };

export const CLASSES = new Map<string, CanaryClass>([
  canaryClass("nginx", {
    prefix: NGINX,
    matches: nginxMatches,
    obstacle: nginxObstacle,
    limits: "One header, with any number of values, and one cookie",
    abilities: {
      weightBesideMatches: true,
      // It syncs at most every 3.3 s, and its workers poll for the result once a second.
      lagSeconds: 4.4,
      triedWith: "Traefik's nginx provider",
      leaves: ({ headers }) => !headers,
    },
  }),
  canaryClass("higress", {
    prefix: NGINX,
    matches: higressMatches,
    more: (stable, split) => headerControl("higress.io/", stable, split.requestHeaderModifier),
    obstacle: unpairable,
    limits: "One header, with any number of values, or one cookie",
    abilities: { headerModifier: ANY_CHANGE },
  }),
  canaryClass("mse", {
    prefix: NGINX,
    matches: higressMatches,
    more: (stable, split) => ({
      ...(`${MSE}service-subset` in stable && { [`${MSE}service-subset`]: "gray" }),
      ...headerControl(MSE, stable, split.requestHeaderModifier),
    }),
    obstacle: unpairable,
    limits: "One header, query parameter or cookie; or one match with a header and a query parameter",
    abilities: {
      queryParams: ANY_VALUE,
      headerModifier: ANY_CHANGE,
      leaves: ({ headers, queryParams }) => !headers && !queryParams,
    },
  }),
  canaryClass("aliyun-alb", {
    prefix: ALB,
    matches: aliyunMatches,
    more: () => ({ [`${ALB}order`]: "1" }),
    obstacle: aliyunObstacle,
    limits: "One header or one cookie",
    abilities: { headers: ["Exact"], alternatives: false },
  }),
]);

/** A class's limits are found by trying to write the step's annotations, so the two cannot disagree. */
function canaryClass(name: string, { limits, abilities, ...traits }: Traits): [string, CanaryClass] {
  const faultOf = (split: Split): string | undefined => {
    const outcome = attempt(() => [traits.matches(split.matches ?? []), traits.more?.({}, split)]);
    return outcome instanceof Problem ? outcome.message : undefined;
  };
  const common: Abilities = {
    name: `Ingress class ${name}`,
    weights: true,
    headers: ANY_VALUE,
    queryParams: [],
    paths: [],
    alternatives: true,
    headerModifier: [],
    weightBesideMatches: false,
    limits: { summary: limits, faultOf },
  };
  return [name, { ...traits, abilities: { ...common, ...abilities } }];
}

/** True for an annotation that bears on which requests a canary gets, such as `canary-weight-total`. */
export function isCanaryKey(key: string): boolean {
  return [NGINX, ALB, MSE, "higress.io/"].some((prefix) => key.startsWith(`${prefix}canary`));
}

export function canaryAnnotations(
  { prefix, abilities, matches, more }: CanaryClass,
  stable: Annotations,
  split: Split,
): Annotations {
  // Given both a weight and a match, Alibaba Cloud's ALB would follow neither.
  const weight = split.matches && !abilities.weightBesideMatches ? undefined : split.weight;
  return {
    ...Object.fromEntries(Object.entries(stable).filter(([key]) => !isCanaryKey(key))),
    [`${prefix}canary`]: "true",
    ...(weight !== undefined && { [`${prefix}canary-weight`]: String(weight) }),
    ...matches(ownMatches(abilities, split)),
    ...more?.(stable, split),
  };
}
