// What a guard's schema cannot say. Each error starts with the path of its field.

import { at, unless } from "../api/errors.ts";
import { bytesOf, excess, LIMITS } from "../api/limits.ts";
import { accessErrors, urlErrors } from "../api/sluice/access.ts";
import { checkErrors } from "../api/sluice/check.ts";
import { millisecondsIn } from "../api/sluice/duration.ts";
import type { GuardSpec, Hook, Period, Receiver, Schedule } from "../api/sluice/guard.ts";
import type { LabelSelector } from "../api/snapshot.ts";
import { millisecondsOf } from "../api/time.ts";
import { cronFault, isTimeZone } from "./schedule.ts";

export function guardErrors(spec: GuardSpec): string[] {
  const tooLarge = excess(LIMITS.guard, bytesOf(spec));
  if (tooLarge) return at("spec", [tooLarge]);
  const { rollouts, selector, namespaceSelector, progressDeadline, schedule = {} } = spec;
  return under("spec", [
    ...unless(
      rollouts ?? selector ?? namespaceSelector,
      "rollouts: name the Rollouts to guard, or give a selector; selector: {} covers the whole namespace",
    ),
    ...unless(!(rollouts && selector), "selector: set rollouts or selector, not both"),
    ...under("selector", selectorErrors(selector)),
    ...under("namespaceSelector", selectorErrors(namespaceSelector)),
    ...lengthErrors("progressDeadline", progressDeadline),
    ...namedErrors("checks", spec.checks, checkErrors),
    ...namedErrors("hooks", spec.hooks, hookErrors),
    ...namedErrors("notifications", spec.notifications, receiverErrors),
    ...under("schedule", scheduleErrors(schedule)),
  ]);
}

function selectorErrors({ matchLabels = {}, matchExpressions }: LabelSelector = {}): string[] {
  const wordErrors = (field: string, words: string[]): string[] =>
    words.flatMap((word) =>
      unless(
        /^[\w./-]*$/.test(word),
        `${field}: "${word}" cannot be in a label: use letters, digits, -, _ and .`,
      ),
    );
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

function hookErrors({ when, steps, timeout, http, job }: Hook): string[] {
  const { containers, serviceAccountName, serviceAccount } = job?.pod ?? {};
  return [
    ...unless(!http !== !job, "http: set exactly one of http and job"),
    ...unless(!steps || when.endsWith("Step"), `steps: has no meaning with ${when}: remove it`),
    ...lengthErrors("timeout", timeout),
    ...at("http.url", http ? urlErrors(http.url) : []),
    ...at("http", accessErrors(http ?? {})),
    ...unless(
      !job || (Array.isArray(containers) && containers.length > 0 && containers.every(takesVariables)),
      "job.pod.containers: give a list of containers, as in a pod",
    ),
    ...unless(
      (serviceAccountName ?? serviceAccount) === undefined,
      "job.pod.serviceAccountName: name it in job.serviceAccountName only",
    ),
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
