import { parseSubject, titleOf } from "../../../apis/subject.ts";
import {
  CLUSTER_ROLLOUT_GUARD,
  CLUSTER_ROLLOUT_POLICY,
  ROLLOUT_GUARD,
  ROLLOUT_POLICY,
} from "../../../core/kinds.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { Tools } from "../../../release/environment.ts";
import type { Means } from "../../client/check/clock.ts";
import { reachAs } from "../../client/check/reach.ts";
import { type Outcome, type Report, worstOf } from "../../client/check/report.ts";
import { type Setting, settingsOf, type Unfit } from "../../client/check/setting.ts";
import { tryOnRelease, tryOnStable } from "../../client/check/try.ts";
import { readOnce } from "../../client/live.ts";
import { clusterOf } from "../../lint/cluster.ts";
import { lint } from "../../lint/lint.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { readManifests } from "../../manifests/read.ts";
import type { CheckFlags } from "../check.ts";
import { withCluster } from "../connect.ts";
import { note, printData, render, show, warn } from "../terminal.ts";
import { reportLines } from "../views/check.ts";
import { findingLines } from "../views/plan.ts";
import { NOT_YET } from "./exit.ts";
import { withTools } from "./offline.ts";

const EXIT_CODES: Record<Outcome, number> = {
  Passed: 0,
  Failed: 2,
  Held: 2,
  Undecided: NOT_YET,
  Untried: NOT_YET,
  Skipped: NOT_YET,
};

export async function check(name: string | undefined, flags: CheckFlags): Promise<void> {
  if (flags.release && name === undefined)
    throw new Error("--release needs the name of a workload or a Rollout");
  const manifests = flags.filename && (await readManifests(flags.filename, flags));
  await withCluster(flags, async (client, own) => {
    const namespace = flags.namespace || namespaceOf(manifests ?? [], own);
    const files = manifests && (await withTools(flags, (tools) => validFiles(manifests, namespace, tools)));
    const subject = name === undefined ? undefined : parseSubject(name, namespace);
    const settings = await withTools(flags, (given) => {
      const tools = { ...given, settings: { ...given.settings, prometheusAddress: flags.prometheusAddress } };
      return readOnce(client, (cluster) => settingsOf(cluster, { namespace, subject, files, tools }));
    });
    if (settings.some((setting) => "hidden" in setting && setting.hidden))
      warn("you may not read the guards and policies of the cluster, so none of them is tried");

    const reach = reachAs(client, namespace, flags.forward ?? []);
    const items: Report[] = [];
    // A closed pipe ends the process, and that must not pass for a success.
    process.exitCode = NOT_YET;
    for (const setting of settings) {
      for await (const report of reportsOn(setting, flags, {
        reach,
        now: Date.now(),
        span: flags.since,
        probeFor: flags.probeFor,
      })) {
        if (!flags.output) show([...(items.length > 0 ? [[]] : []), ...reportLines(report)]);
        items.push(report);
      }
    }
    const outcome = worstOf(items.map((item) => item.outcome));
    process.exitCode = EXIT_CODES[outcome];
    if (flags.output) await printData({ outcome, items }, flags.output);
  });
}

/** The one that the files name, or else the context's. */
function namespaceOf(manifests: Manifest[], own: string): string {
  const [only = own, other] = new Set(manifests.flatMap(({ object }) => object.metadata.namespace || []));
  if (other) throw new Error(`these files have objects in ${only} and in ${other}: choose one with -n`);
  return only;
}

function validFiles(manifests: Manifest[], namespace: string, tools: Tools): Snapshot {
  const cluster = clusterOf(manifests, namespace);
  const errors = lint(cluster, tools).filter(({ severity }) => severity === "error");
  for (const line of findingLines(errors)) note(render(line));
  if (errors.length > 0) throw new Error("nothing is tried until those errors are put right");
  const { objects } = cluster;
  const kinds = [ROLLOUT_GUARD, CLUSTER_ROLLOUT_GUARD, ROLLOUT_POLICY, CLUSTER_ROLLOUT_POLICY];
  if (kinds.some((kind) => objects.list(kind).length > 0)) return objects;
  throw new Error("these files have no guard and no policy");
}

async function* reportsOn(setting: Setting | Unfit, flags: CheckFlags, means: Means): AsyncGenerator<Report> {
  const untried = (message: string): Report => ({
    ...setting.owner,
    outcome: "Untried",
    message,
    checks: [],
  });
  if ("reason" in setting) return yield untried(setting.reason);
  if (!flags.history && !flags.release) return yield tryOnStable(setting, means);
  const { releases, owner } = setting;
  const numbered = (number: number) => {
    const release = releases.find(({ spec }) => spec.sequence === number);
    if (release) return release;
    throw new Error(`${titleOf(owner)} has no release ${number}: see "sluice history"`);
  };
  if (releases.length === 0 && !flags.release) yield untried("it has had no release yet");
  for (const release of flags.release?.map(numbered) ?? releases) yield tryOnRelease(setting, release, means);
}
