import { counted } from "../../../core/plural.ts";
import type { Preview } from "../../../rehearsal/preview.ts";
import type { PlannedWrite } from "../../../rehearsal/writes.ts";
import { foundLines } from "../../../traffic/discovery/wording.ts";
import type { GuardOutline, PolicyPlan, PolicyTerms } from "../../client/policy-plan.ts";
import { splitText, waitsText } from "../../client/wording.ts";
import type { LintFinding } from "../../lint/finding.ts";
import { placeText } from "../../manifests/manifest.ts";
import type { Line, Part } from "../terminal.ts";
import { bold, dim, table } from "./words.ts";

const VALUE_LENGTH = 70;
const BUILT_IN_CHECKS = "And a check of errors and latency, if the controller has been given a Prometheus";
const DOINGS: Record<Preview["style"], [verb: string, manner: string]> = {
  partition: ["releases", ", in partition style"],
  canary: ["releases", ", in canary style"],
  blueGreen: ["releases", ", in blue-green style"],
  handover: ["hands over from", ""],
  scaling: ["scales", " at the start"],
};

export function findingLines(findings: LintFinding[]): Line[] {
  return findings.flatMap(({ severity, rule, object, field, message, ...place }): Line[] => [
    [
      bold(`${placeText(place)}: `),
      { text: severity, tone: severity === "error" ? "red" : "yellow" },
      `: ${[object, field].filter(Boolean).join(", ")}: ${message} `,
      dim(`[${rule}]`),
    ],
  ]);
}

/** `detailed` says which steps get their writes shown. The finish counts as the step after the last. */
export function planLines(plan: Preview | PolicyPlan, detailed: (step: number) => boolean): Line[] {
  const heading = "holds" in plan ? policyLines(plan) : [ownerLine(plan)];
  return plan.steps ? [...heading, ...stepLines(plan, detailed)] : heading;
}

function ownerLine({ kind, rollout, workload, style, replicas }: Preview): Line {
  const [verb, manner] = DOINGS[style];
  return [bold(`${kind} ${rollout}`), ` ${verb} ${workload}, with ${counted(replicas, "pod")}${manner}`];
}

function policyLines(plan: PolicyPlan): Line[] {
  const { namespace, workload, policy, holds, exemption } = plan;
  const size = plan.steps ? `, with ${counted(plan.replicas, "pod")}` : "";
  const held = holds.map((text): Part => ({ text, tone: "red" }));
  return [
    [bold(workload), ` in namespace ${namespace}${size}`],
    ...table(
      [
        ...(policy ? termRows(policy) : []),
        ...under("Held", held),
        ...under("Steps", exemption ? [`None, since ${exemption}`] : []),
      ],
      "  ",
    ),
  ];
}

function termRows(policy: PolicyTerms): Part[][] {
  const { kind, name, by, isBuiltIn, style, styleReason, services, guards } = policy;
  const title = isBuiltIn ? `${name}, which is built in` : `${kind} ${name}`;
  const found = services ? foundLines(policy) : ["Requests follow the pods, so no route is steered"];
  return [
    ["Policy", by === "selector" ? `${title}, which selects it` : title],
    ["Style", `${style}, since ${styleReason}`],
    ...under("Found", found.length > 0 ? found : ["No Service"]),
    ...under("Guards", [...guards.map(guardText), ...(isBuiltIn ? [BUILT_IN_CHECKS] : [])]),
  ];
}

function guardText({ name, progressDeadline, checks, hooks, hasSchedule }: GuardOutline): string {
  const parts = [
    "failing pods",
    `a deadline of ${progressDeadline}`,
    ...checks.map((check) => `check ${check}`),
    ...hooks.map((hook) => `hook ${hook}`),
    ...(hasSchedule ? ["a schedule"] : []),
  ];
  return `${name}: ${parts.join(", ")}`;
}

/** One row for each, with the heading on the first. */
function under(heading: string, cells: Part[]): Part[][] {
  return cells.map((cell, index) => [index === 0 ? heading : "", cell]);
}

function stepLines(preview: Preview, detailed: (step: number) => boolean): Line[] {
  const { style, assumed, steps, finish } = preview;
  const section = (heading: string, writes: PlannedWrite[] | undefined): Line[] =>
    writes ? [[], [bold(heading)], ...writeLines(writes)] : [];
  return [
    ...(assumed ? [[dim("Its manifest gives no number of pods: set one with --replicas.")]] : []),
    [],
    ...table(style === "scaling" ? sizeRows(preview) : stepRows(preview)),
    ...steps
      .filter(({ step }) => detailed(step))
      .flatMap(({ step, writes, rollback }) => [
        ...section(`Step ${step}`, writes),
        ...section(`Rollback from step ${step}`, rollback),
      ]),
    ...section("Finish", detailed(steps.length + 1) ? finish.writes : undefined),
  ];
}

function stepRows({ steps, finish }: Preview): string[][] {
  const cells = ({ newPods, stablePods, traffic, routed, matches }: Preview["finish"]): string[] => [
    String(newPods),
    String(stablePods),
    splitText({ matches, weight: matches && traffic === 0 ? undefined : traffic }) +
      (routed || stablePods === 0 ? "" : ", by pod count"),
  ];
  return [
    ["STEP", "NEW PODS", "STABLE PODS", "REQUESTS TO NEW PODS", "THEN"],
    ...steps.map((step) => [String(step.step), ...cells(step), waitsText(step)]),
    ["end", ...cells(finish), ""],
  ];
}

function sizeRows({ steps }: Preview): string[][] {
  return [
    ["STEP", "PODS", "THEN"],
    ...steps.map((step) => [String(step.step), String(step.stablePods), waitsText(step)]),
  ];
}

function writeLines(writes: PlannedWrite[]): Line[] {
  const groups: PlannedWrite[][] = [];
  for (const write of writes.filter(({ bookkeeping }) => !bookkeeping)) {
    const [first] = groups.at(-1) ?? [];
    const alike =
      write.kind === "Pod" && JSON.stringify({ ...first, name: write.name }) === JSON.stringify(write);
    if (alike) groups.at(-1)?.push(write);
    else groups.push([write]);
  }
  const records = writes.filter(({ bookkeeping }) => bookkeeping).length;
  return [
    ...groups.flatMap((group): Line[] => {
      const [{ verb, kind, name, changes = [] }] = group as [PlannedWrite];
      return [
        [
          "  ",
          { text: verb, tone: verb === "create" ? "green" : verb === "patch" ? "cyan" : "red" },
          group.length > 1 ? ` ${group.length} ${kind}s` : ` ${kind} ${name}`,
        ],
        ...changes.map(({ field, from, to }) => {
          if (to === undefined) return [dim(`    - ${field}`)];
          return [
            dim(
              from === undefined
                ? `    + ${field}: ${brief(to)}`
                : `    ~ ${field}: ${brief(from)} → ${brief(to)}`,
            ),
          ];
        }),
      ];
    }),
    [dim(`  ${groups.length > 0 ? "and " : ""}${counted(records, "write")} of records and status`)],
  ];
}

function brief(value: unknown): string {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length > VALUE_LENGTH ? `${text.slice(0, VALUE_LENGTH - 1)}…` : text;
}
