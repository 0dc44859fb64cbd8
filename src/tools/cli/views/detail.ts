import { handleOf, titleOf } from "../../../apis/subject.ts";
import type { ReleaseSummary, Suggestion } from "../../../apis/summary.ts";
import { durationText } from "../../../core/duration.ts";
import type { CheckDetail, Detail, StepDetail } from "../../client/detail.ts";
import type { RevisionDetail } from "../../client/revisions.ts";
import {
  headline,
  podStatusText,
  podsText,
  policyLines,
  policyTitle,
  splitText,
  waitsNowText,
} from "../../client/wording.ts";
import type { LookFlags } from "../looking.ts";
import type { ClusterFlags } from "../options.ts";
import { type Line, type Part, shellWord } from "../terminal.ts";
import { checkName, evidenceLines, queryLines, verdictPart } from "./evidence.ts";
import { logText } from "./lists.ts";
import { bold, dim, phasePart, table } from "./words.ts";

const PODS_SHOWN = 8;
const LOG_SHOWN = 5;

const STEP_MARKS: Record<StepDetail["state"], Part> = {
  done: { text: "✔", tone: "green" },
  skipped: { text: "↷", tone: "yellow" },
  current: { text: "▶", tone: "cyan" },
  stopped: { text: "✖", tone: "red" },
  pending: dim("·"),
};

export function detailLines(detail: Detail, flags: LookFlags, now: number): Line[] {
  const { namespace, phase, actions, release, steps, workloads, revisions, guards, log } = detail;
  const running = release && !release.endedAt ? release : undefined;
  const stepRows = steps.map((step, index) => stepRow(step, index, release?.targets ?? [], now));
  return [
    [bold(titleOf(detail)), dim(` in ${namespace}  `), phasePart(phase)],
    [headline(detail)],
    ...detail.warnings.map((text): Line => [{ text, tone: "yellow" }]),
    ...actions.map(
      (action, index): Line => [
        dim(index === 0 ? "Next: " : "  or: "),
        { text: commandLine(action, detail, flags), tone: index === 0 ? "bold" : undefined },
      ],
    ),
    ...policySection(detail, now),
    ...section(
      `${running ? "Release" : "Last release"} ${release?.sequence}, of revision ${release?.revision}`,
      table(stepRows, "  "),
    ),
    ...section("Traffic", running && steps.some(({ split }) => split) ? [trafficLine(running)] : []),
    ...workloads.flatMap((workload) =>
      section(
        `Pods of ${titleOf(workload)}`,
        podTree(revisions.filter((each) => each.workload === workload.name)),
      ),
    ),
    ...section(`Guards: ${guards.join(", ")}`, guards.length > 0 ? verdictLines(detail, flags.queries) : []),
    ...section("Evidence of past steps", evidenceLines(detail.evidence, flags.queries)),
    ...section(
      "Commands",
      log.slice(-LOG_SHOWN).map((entry) => [dim(`  ${logText(entry)}`)]),
    ),
  ];
}

function policySection({ terms, name, message }: Detail, now: number): Line[] {
  if (!terms) return [];
  const { style, remarks, steps = [] } = terms;
  const stepRows = steps.map((step, index) => stepRow({ ...step, state: "pending" }, index, [name], now));
  return [
    [],
    [bold(policyTitle(terms)), style ? `, in style ${style}` : ""],
    ...policyLines(terms).map((line) => [`  ${line}`]),
    ...remarks
      .filter((remark) => !message.includes(remark))
      .map((remark): Line => [{ text: `  ${remark}`, tone: "yellow" }]),
    ...section("Steps of the next release", table(stepRows, "  ")),
  ];
}

function trafficLine({ split }: ReleaseSummary): Line {
  return [split ? `  ${splitText(split)} to the new pods` : "  the routes are as you wrote them"];
}

function verdictLines({ checks, hooks }: Detail, withQueries = false): Line[] {
  const entries: (Detail["hooks"][number] & Partial<CheckDetail>)[] = [...checks, ...hooks];
  if (entries.length === 0) return [[dim("  no check or hook has run")]];
  const rows = entries.map((entry): Part[] => [
    verdictPart(entry.verdict),
    checkName(entry),
    dim(`step ${entry.step}`),
    entry.message + (entry.secondsLeft ? ` (about ${durationText(entry.secondsLeft * 1000)} left)` : ""),
  ]);
  return table(rows, "  ").flatMap((row, index) => [
    row,
    ...(withQueries ? queryLines(entries[index] ?? {}, "    ") : []),
  ]);
}

function section(heading: string, lines: Line[]): Line[] {
  return lines.length > 0 ? [[], [bold(heading)], ...lines] : [];
}

/** The command to paste. It has `--state`, so if it is run later, it acts only on the state that this view shows. */
function commandLine(action: Suggestion, detail: Detail, flags: ClusterFlags): string {
  const { namespace, release } = detail;
  const running = release && !release.endedAt;
  return [
    "sluice",
    ...(action === "override" ? ["promote", "--skip-checks"] : [action]),
    handleOf(detail),
    "-n",
    namespace,
    ...(flags.context ? ["--context", flags.context] : []),
    ...(flags.kubeconfig ? ["--kubeconfig", flags.kubeconfig] : []),
    ...(running ? ["--state", release.state] : []),
  ]
    .map(shellWord)
    .join(" ");
}

function stepRow(step: StepDetail, index: number, targets: string[], now: number): Part[] {
  const { state, split } = step;
  const cells = [
    String(index + 1),
    podsText(step, targets),
    split ? `traffic ${splitText(split)}` : "",
    step.shortcut ?? waitsNowText(step, now),
  ];
  return [STEP_MARKS[state], ...cells.map((text) => (state === "pending" ? dim(text) : text))];
}

function podTree(revisions: RevisionDetail[]): Line[] {
  return revisions.flatMap(({ revision, role, images, pods }, index) => {
    const last = index === revisions.length - 1;
    // "and 1 more" would take as much room as that pod's own line.
    const room = pods.length === PODS_SHOWN + 1 ? pods.length : PODS_SHOWN;
    const shown = pods.toSorted((a, b) => Number(a.ready) - Number(b.ready)).slice(0, room);
    const rows = shown.map((pod): Part[] => [
      pod.name,
      { text: podStatusText(pod), tone: pod.ready ? "green" : "yellow" },
    ]);
    if (pods.length > shown.length) rows.push([dim(`and ${pods.length - shown.length} more`)]);
    const ready = `${pods.filter((pod) => pod.ready).length}/${pods.length} ready`;
    return [
      [dim(last ? "  └─ " : "  ├─ "), [role, revision, images.join(","), ready].filter(Boolean).join("  ")],
      ...table(rows).map((row, at) => [
        dim(`  ${last ? " " : "│"}  ${at === rows.length - 1 ? "└─" : "├─"} `),
        ...row,
      ]),
    ];
  });
}
