// The annotations by which the AWS Load Balancer Controller gives a backend its action and conditions.

import type { IngressServiceBackend } from "kubernetes-types/networking/v1.d.ts";
import { z } from "zod";
import { isObject, parseJson } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { ALB, type Annotations } from "../matches.ts";

/** A backend with this port names an action, and not a Service. */
export const USE_ANNOTATION = "use-annotation";

/** Each is followed by the name in a backend. */
export const ACTIONS = `${ALB}actions.`;
export const CONDITIONS = `${ALB}conditions.`;
export const TRANSFORMS = `${ALB}transforms.`;

const TargetGroup = z.looseObject({
  serviceName: z.string().nullish(),
  servicePort: z.union([z.string(), z.int()]).nullish(),
  weight: z.int().min(0).nullish(),
});
export type TargetGroup = z.infer<typeof TargetGroup>;

const Forward = z.looseObject({
  targetGroups: z.array(TargetGroup),
  targetGroupStickinessConfig: z.looseObject({ enabled: z.boolean().nullish() }).nullish(),
});
export type Forward = z.infer<typeof Forward>;

const Action = z.looseObject({ type: z.string(), forwardConfig: Forward.nullish() });

const Condition = z.looseObject({ field: z.string() });
export type RuleCondition = z.infer<typeof Condition>;

/** The controller reads keys in any case, and its own docs spell them in two. */
const KEYS = [Action, Forward, TargetGroup, Condition]
  .flatMap(({ shape }) => Object.keys(shape))
  .concat("enabled", "values", "regexValues", "key", "value");

export function actionNamed(name: string): IngressServiceBackend {
  return { name, port: { name: USE_ANNOTATION } };
}

/** A backend for each action that these annotations define. */
export function actionsIn(annotations: Annotations): IngressServiceBackend[] {
  return Object.keys(annotations).flatMap((key) =>
    key.startsWith(ACTIONS) ? actionNamed(key.slice(ACTIONS.length)) : [],
  );
}

/** Where a backend sends requests. Undefined for a redirect, a fixed response, or a lone target group's ARN. */
export function forwardOf(
  { name, port }: IngressServiceBackend,
  annotations: Annotations,
): Forward | undefined {
  if (port?.name !== USE_ANNOTATION)
    return { targetGroups: [{ serviceName: name, servicePort: port?.name ?? port?.number }] };
  const action = read(ACTIONS + name, annotations, Action);
  return (action?.type === "forward" && action.forwardConfig) || undefined;
}

export function conditionsOf(
  backend: IngressServiceBackend | undefined,
  annotations: Annotations,
): RuleCondition[] {
  return (backend && read(CONDITIONS + backend.name, annotations, z.array(Condition))) ?? [];
}

function read<T>(key: string, annotations: Annotations, schema: z.ZodType<T>): T | undefined {
  const text = annotations[key];
  if (text === undefined) return undefined;
  const { data, error } = schema.safeParse(respelled(parseJson(text)));
  if (error) throw new Problem(`its annotation ${key} is not valid; correct it`);
  return data;
}

function respelled(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(respelled);
  if (!isObject(value)) return value;
  const spell = (key: string): string => KEYS.find((each) => each.toLowerCase() === key.toLowerCase()) ?? key;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [spell(key), respelled(item)]));
}
