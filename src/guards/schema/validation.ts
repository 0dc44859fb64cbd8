// What a guard's schema cannot say. Each error starts with the path of its field.

import { millisecondsIn } from "../../core/duration.ts";
import { at, unless } from "../../core/field-errors.ts";
import { bytesOf, excess, LIMITS } from "../../core/limits.ts";
import type { LabelSelector } from "../../core/snapshot.ts";
import { millisecondsOf } from "../../core/time.ts";
import { accessErrors, urlErrors } from "../calls/access.ts";
import { cronFault, isTimeZone } from "../rules/schedule.ts";
import { checkErrors } from "./check-errors.ts";
import type { Check } from "./check.ts";
import {
  borrowerOf,
  type GuardSpec,
  type Hook,
  type Period,
  type Receiver,
  RELEASED_IMAGE,
  type Schedule,
} from "./guard.ts";

export function guardErrors(spec: GuardSpec): string[] {
  const tooLarge = excess(LIMITS.guard, bytesOf(spec));
  if (tooLarge) return at("spec", [tooLarge]);
  const { rollouts, selector, namespaceSelector, progressDeadline, schedule = {} } = spec;
  const isCluster = namespaceSelector !== undefined;
  return under("spec", [
    ...unless(
      rollouts ?? selector ?? namespaceSelector,
      "rollouts: name the Rollouts to guard, or give a selector; selector: {} covers the whole namespace",
    ),
    ...unless(!(rollouts && selector), "selector: set rollouts or selector, not both"),
    ...under("selector", selectorErrors(selector)),
    ...under("namespaceSelector", selectorErrors(namespaceSelector)),
    ...lengthErrors("progressDeadline", progressDeadline),
    ...namedErrors("checks", spec.checks, (check) => [
      ...under("selector", selectorErrors(check.selector)),
      ...checkErrors(check),
      ...(isCluster ? [] : tenantErrors(check)),
    ]),
    ...namedErrors("hooks", spec.hooks, (hook) => hookErrors(hook, isCluster)),
    ...namedErrors("notifications", spec.notifications, receiverErrors),
    ...under("schedule", scheduleErrors(schedule)),
  ]);
}

function tenantErrors(check: Check): string[] {
  const name = borrowerOf(check);
  return unless(
    !name,
    `${name}: a projectedToken is the controller's own, so only a ClusterRolloutGuard may use it: name a Secret`,
  );
}

function wordErrors(field: string, words: string[]): string[] {
  return words.flatMap((word) =>
    unless(
      /^[\w./-]*$/.test(word),
      `${field}: "${word}" cannot be in a label: use letters, digits, -, _ and .`,
    ),
  );
}

export function selectorErrors({ matchLabels = {}, matchExpressions }: LabelSelector = {}): string[] {
  return [
    ...wordErrors("matchLabels", Object.entries(matchLabels).flat()),
    ...listErrors("matchExpressions", matchExpressions, ({ key, operator, values = [] }) => [
      ...wordErrors("key", [key]),
      ...wordErrors("values", values),
      ...(operator.endsWith("In")
        ? unless(values.length > 0, `values: give at least one for ${operator}`)
        : unless(values.length === 0, `values: give none for ${operator}`)),
    ]),
  ];
}

function hookErrors({ when, steps, timeout, http, job }: Hook, isCluster: boolean): string[] {
  return [
    ...unless(!http !== !job, "http: set exactly one of http and job"),
    ...unless(!steps || when.endsWith("Step"), `steps: has no meaning with ${when}: remove it`),
    ...lengthErrors("timeout", timeout),
    ...at("http.url", http ? urlErrors(http.url) : []),
    ...at("http", accessErrors(http ?? {})),
    ...(job ? under("job", jobErrors(job, isCluster)) : []),
  ];
}

function jobErrors({ pod, podMetadata }: NonNullable<Hook["job"]>, isCluster: boolean): string[] {
  const { containers, initContainers = [], serviceAccountName, serviceAccount } = pod;
  const isList = (list: unknown): boolean => Array.isArray(list) && list.every(takesVariables);
  if (!isList(containers) || containers.length === 0)
    return ["pod.containers: give a list of containers, as in a pod"];
  if (!isList(initContainers)) return ["pod.initContainers: give a list of containers, as in a pod"];
  const variable = [...initContainers, ...containers]
    .map(({ image }) => String(image))
    .filter((image) => image.includes("${"));
  return [
    ...unless(
      (serviceAccountName ?? serviceAccount) === undefined,
      "pod.serviceAccountName: name it in job.serviceAccountName only",
    ),
    ...unless(
      variable.every((image) => RELEASED_IMAGE.test(image)),
      "pod: an image with a variable must be just ${image} or ${image:CONTAINER}",
    ),
    ...unless(
      !isCluster || variable.length === 0,
      "pod: a ClusterRolloutGuard's Jobs run in the controller's namespace, and so take no tenant's image",
    ),
    ...wordErrors("podMetadata.labels", Object.entries(podMetadata?.labels ?? {}).flat()),
  ];
}

/** The API server judges the rest of a pod, when the Job is made. */
function takesVariables(container: unknown): boolean {
  return container instanceof Object && (!("env" in container) || Array.isArray(container.env));
}

function receiverErrors({ type, url, urlFrom, signingKey }: Receiver): string[] {
  if (type !== "Webhook") {
    return [
      ...unless(
        urlFrom && url === undefined,
        `urlFrom: a ${type} URL is a credential: put it in a Secret, and name that here`,
      ),
      ...unless(!signingKey, `signingKey: has no meaning with ${type}: remove it`),
    ];
  }
  return [
    ...unless((url === undefined) !== !urlFrom, "url: set exactly one of url and urlFrom"),
    ...at("url", url === undefined ? [] : urlErrors(url)),
    ...unless(signingKey, "signingKey: name the Secret key to sign the body with"),
  ];
}

function scheduleErrors({ timeZone, windows, freezes }: Schedule): string[] {
  return [
    ...unless(
      timeZone === undefined || isTimeZone(timeZone),
      `timeZone: there is no zone "${timeZone}": give an IANA name, such as Europe/Berlin`,
    ),
    ...listErrors("windows", windows, periodErrors),
    ...listErrors("freezes", freezes, periodErrors),
  ];
}

function periodErrors({ cron, duration, from, to }: Period): string[] {
  const given = [cron, duration, from, to].filter((value) => value !== undefined).length;
  if (given === 2 && from && to)
    return unless(millisecondsOf(from) < millisecondsOf(to), "to: must be after from");
  if (given !== 2 || !cron || !duration) return ["cron: set either cron and duration, or from and to"];
  const fault = cronFault(cron);
  return [
    ...unless(!fault, `cron: ${fault}; give five fields, such as "0 9 * * MON-FRI"`),
    ...lengthErrors("duration", duration),
  ];
}

function lengthErrors(field: string, length: string | undefined): string[] {
  return unless(length === undefined || millisecondsIn(length) > 0, `${field}: must be at least 1s`);
}

function namedErrors<T extends { name: string }>(
  field: string,
  items: T[] | undefined,
  errorsOf: (item: T) => string[],
): string[] {
  return listErrors(field, items, (item) => [
    ...unless(
      items?.find(({ name }) => name === item.name) === item,
      `name: ${item.name} is taken: choose another`,
    ),
    ...errorsOf(item),
  ]);
}

function listErrors<T>(field: string, items: T[] | undefined, errorsOf: (item: T) => string[]): string[] {
  return (items ?? []).flatMap((item, index) => under(`${field}[${index}]`, errorsOf(item)));
}

const under = (path: string, errors: string[]): string[] => errors.map((error) => `${path}.${error}`);
