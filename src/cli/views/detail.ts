import type { CheckDetail, Detail, StepDetail } from "../../client/detail.ts";
import type { RevisionDetail } from "../../client/revisions.ts";
import { handleOf, titleOf } from "../../client/subject.ts";
import type { Action } from "../../client/summary.ts";
import type { ClusterFlags } from "../options.ts";
import type { Line, Part, Tone } from "../terminal.ts";
import { logText } from "./lists.ts";
import { counted, headline, podsText, span, splitText, waitsText } from "../../client/wording.ts";
import { bold, dim, phasePart, table } from "./words.ts";

const PODS_SHOWN = 8;
const LOG_SHOWN = 5;

const STEP_MARKS: Record<StepDetail["state"], Part> = {
  done: { text: "✔", tone: "green" },
  current: { text: "▶", tone: "cyan" },
  stopped: { text: "✖", tone: "red" },
  pending: dim("·"),
};

const VERDICT_TONES: Record<CheckDetail["verdict"], Tone> = {
  Running: "cyan",
  Passed: "green",
  Failed: "red",
  Inconclusive: "yellow",
  Skipped: "dim",
};

export function detailLines(detail: Detail, flags: ClusterFlags, now: number): Line[] {
  const { namespace, phase, release, steps, revisions, guards, checks, hooks, log } = detail;
  const running = release && !release.endedAt ? release : undefined;
  const evidence = [...checks, ...hooks];
  const routed = steps.some(({ split }) => split);
  const verdicts = (entries: (CheckDetail | Detail["hooks"][number])[]): Line[] =>
    table(
      entries.map((entry) => [
        { text: entry.verdict, tone: VERDICT_TONES[entry.verdict] },
        entry.name + ("dryRun" in entry && entry.dryRun ? " (dry run)" : ""),
        dim(`step ${entry.step}`),
        entry.message +
          ("secondsLeft" in entry && entry.secondsLeft
            ? ` (about ${span(entry.secondsLeft * 1000)} left)`
            : ""),
      ]),
      "  ",
    );
  return [
    [bold(titleOf(detail)), dim(` in ${namespace}  `), phasePart(phase)],
    [headline(detail)],
    ...detail.actions.map(
      (action, index): Line => [
        dim(index === 0 ? "Next: " : "  or: "),
        { text: commandLine(action, detail, flags), tone: index === 0 ? "bold" : undefined },
      ],
    ),
    ...section(
      `${running ? "Release" : "Last release"} ${release?.sequence}, of revision ${release?.revision}`,
      table(
        steps.map((step, index) => stepRow(step, index, release?.targets ?? [], now)),
        "  ",
      ),
    ),
    ...section(
      "Traffic",
      running && routed
        ? [
            [
              `  ${running.split ? `${splitText(running.split)} to the new pods` : "the routes are as you wrote them"}`,
            ],
          ]
        : [],
    ),
    ...detail.workloads.flatMap((workload) =>
      section(
        `Pods of ${titleOf(workload)}`,
        podTree(revisions.filter((each) => each.workload === workload.name)),
      ),
    ),
    ...section(
      `Guards: ${guards.join(", ")}`,
      guards.length === 0
        ? []
        : evidence.length > 0
          ? verdicts(evidence)
          : [[dim("  no check or hook has run")]],
    ),
    ...section(
      "Commands",
      log.slice(-LOG_SHOWN).map((entry) => [dim(`  ${logText(entry)}`)]),
    ),
  ];
}

function section(heading: string, lines: Line[]): Line[] {
  return lines.length > 0 ? [[], [bold(heading)], ...lines] : [];
}

/** Pasted later, it moves nothing but what this view shows. */
function commandLine(action: Action, detail: Detail, flags: ClusterFlags): string {
  const { namespace, release } = detail;
  const running = release && !release.endedAt;
  const advances = action === "approve" || action === "override";
  return [
    "sluice",
    ...(action === "override" ? ["promote", "--skip-checks"] : [action]),
    handleOf(detail),
    "-n",
    namespace,
    ...(flags.context ? ["--context", flags.context] : []),
    ...(flags.kubeconfig ? ["--kubeconfig", flags.kubeconfig] : []),
    ...(running ? ["--revision", release.revision] : []),
    ...(running && advances ? ["--step", String(release.step)] : []),
  ]
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

function stepRow(step: StepDetail, index: number, targets: string[], now: number): Part[] {
  const { state, split, pauseEndsAt } = step;
  const left = pauseEndsAt ? `, ${span(Date.parse(pauseEndsAt) - now)} left` : "";
  const cells = [
    String(index + 1),
    podsText(step, targets),
    split ? `traffic ${splitText(split)}` : "",
    waitsText(step) + left,
  ];
  return [STEP_MARKS[state], ...cells.map((text) => (state === "pending" ? dim(text) : text))];
}

function podTree(revisions: RevisionDetail[]): Line[] {
  return revisions.flatMap(({ revision, role, images, pods }, index) => {
    const last = index === revisions.length - 1;
    // The line that counts the rest has room for one more pod.
    const room = pods.length === PODS_SHOWN + 1 ? pods.length : PODS_SHOWN;
    const shown = pods.toSorted((a, b) => Number(a.ready) - Number(b.ready)).slice(0, room);
    const rows = shown.map(({ name, ready, status, restarts }): Part[] => [
      name,
      {
        text: status + (restarts > 0 ? `, ${counted(restarts, "restart")}` : ""),
        tone: ready ? "green" : "yellow",
      },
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
