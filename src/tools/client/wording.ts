// Amounts in words, for the terminal and the browser alike. Pure.

import type { Summary } from "../../apis/summary.ts";
import { durationText } from "../../core/duration.ts";
import { counted } from "../../core/plural.ts";
import type { RequestMatch, Split } from "../../core/split.ts";
import type { Amount } from "../../engine/amounts.ts";
import type { Step } from "../../engine/plan.ts";
import type { Detail, StepDetail } from "./detail.ts";
import type { PolicyDetail } from "./policy-detail.ts";
import type { PodDetail } from "./revisions.ts";

/** The message without the evidence, for a view that shows each check's and hook's beside it. */
export function headline({ message, checks, hooks }: Pick<Detail, "message" | "checks" | "hooks">): string {
  return [...checks, ...hooks]
    .filter((entry) => entry.message)
    .reduce((text, entry) => text.replace(`: ${entry.message}`, ""), message);
}

export function needsPerson({ actions, problem }: Summary): boolean {
  return actions.length > 0 || problem !== undefined;
}

export function policyTitle({ kind = "Policy", name, enforced }: PolicyDetail): string {
  return `${kind} ${name}${enforced ? " (enforced)" : ""}`;
}

export function policyLines({ requiredGuards, found }: PolicyDetail): string[] {
  return [...requiredGuards.map((name) => `Requires guard ${name}`), ...found];
}

export function splitText({ weight, matches = [] }: Split): string {
  const weighted = weight === undefined ? [] : [`${weight}%`];
  return [...matches.map(matchText), ...weighted].join(" or ") || "shared routing";
}

export function trafficText({ split }: Pick<Step, "split">): string | undefined {
  return split && splitText(split) + (split.weight === undefined ? "" : " of traffic");
}

/** "Deployment web is", or "StatefulSet a and StatefulSet b are". */
export function namesAre(names: string[]): string {
  return `${names.join(" and ")} ${names.length === 1 ? "is" : "are"}`;
}

/** `targets` are all of the release's. They are named only if the step treats them differently. */
export function podsText({ pods, inCopy }: Pick<Step, "pods" | "inCopy">, targets: string[]): string {
  const amountText = (amount: Amount): string =>
    typeof amount === "number" ? counted(amount, "pod") : `${amount} of pods`;
  const amounts = Object.entries(pods);
  const [[, first] = []] = amounts;
  if (first === undefined) return "no more pods";
  const alike = amounts.length === targets.length && amounts.every(([, amount]) => amount === first);
  const text = alike
    ? amountText(first) + (targets.length > 1 ? " each" : "")
    : amounts.map(([id, amount]) => `${id}: ${amountText(amount)}`).join(", ");
  return inCopy ? `${text}, in a copy` : text;
}

/** What the step waits for, before and after its pods. */
export function waitsText(step: Pick<Step, "breakpoint" | "pauseSeconds" | "minSeconds">): string {
  const { breakpoint, pauseSeconds, minSeconds } = step;
  if (minSeconds) return `approval and ${pauseText(minSeconds)}`;
  if (!breakpoint) return pauseText(pauseSeconds);
  return pauseSeconds === 0 ? "approval to begin" : `approval to begin, ${pauseText(pauseSeconds)}`;
}

/** With the time that is left of a pause that is running. */
export function waitsNowText(step: StepDetail, now: number): string {
  const left = step.pauseEndsAt ? Date.parse(step.pauseEndsAt) - now : undefined;
  if (left === undefined) return waitsText(step);
  return `${waitsText(step)}, ${left <= 0 && step.minSeconds ? "which is over" : `${durationText(left)} left`}`;
}

export function podStatusText({ status, restarts }: PodDetail): string {
  return restarts > 0 ? `${status}, ${counted(restarts, "restart")}` : status;
}

function pauseText(seconds: number | undefined): string {
  return seconds === undefined
    ? "approval"
    : seconds === 0
      ? "no pause"
      : `pause ${durationText(seconds * 1000)}`;
}

function matchText({ path, headers = [], queryParams = [] }: RequestMatch): string {
  const sign = (type: string | undefined): string => (type === "RegularExpression" ? "~" : "=");
  return [
    ...(path ? [`path ${path.value ?? "/"}`] : []),
    ...headers.map(({ type, name, value }) => `header ${name}${sign(type)}${value}`),
    ...queryParams.map(({ type, name, value }) => `query ${name}${sign(type)}${value}`),
  ].join(" and ");
}
