import { isWorkloadOwner } from "../../../apis/holders.ts";
import { OWNER_KINDS } from "../../../apis/registry.ts";
import { namesKind, parseSubject, titleOf } from "../../../apis/subject.ts";
import { POLICY } from "../../../core/keys.ts";
import type { KubeObject } from "../../../core/objects.ts";
import { counted } from "../../../core/plural.ts";
import type { Objects } from "../../../rehearsal/cluster/memory-cluster.ts";
import { preview } from "../../../rehearsal/preview.ts";
import { sizePath } from "../../../rehearsal/setup.ts";
import { defaultSettings, type Tools } from "../../../release/environment.ts";
import { ScriptHost } from "../../../runtime/lua/host.ts";
import { layoutOf } from "../../../workloads/profiles/known.ts";
import { writeField } from "../../../workloads/profiles/profile.ts";
import { policyPlan } from "../../client/policy-plan.ts";
import { clusterOf, ownersIn } from "../../lint/cluster.ts";
import { lint } from "../../lint/lint.ts";
import { readManifests } from "../../manifests/read.ts";
import type { OfflineFlags } from "../setup.ts";
import { note, printData, render, say, show } from "../terminal.ts";
import { findingLines, planLines } from "../views/plan.ts";

export async function lintFiles(flags: OfflineFlags): Promise<void> {
  const manifests = await readManifests(flags.filename, flags);
  const cluster = clusterOf(manifests, flags.namespace);
  const findings = await withTools(flags, (tools) => lint(cluster, tools));
  const errors = findings.filter(({ severity }) => severity === "error").length;
  if (flags.output) await printData({ items: findings }, flags.output);
  else {
    show(findingLines(findings));
    say(
      `${counted(manifests.length, "object")}, ${counted(errors, "error")}, ${counted(findings.length - errors, "warning")}`,
    );
  }
  if (errors > 0 || (flags.strict && findings.length > 0)) process.exitCode = 2;
}

export async function planFiles(name: string | undefined, flags: OfflineFlags): Promise<void> {
  const cluster = clusterOf(await readManifests(flags.filename, flags), flags.namespace);
  const { replicas } = flags;
  // A policy's style and steps depend on the workload's size, so lint has to see it too.
  if (replicas !== undefined) resizeUnderPolicies(cluster.objects, replicas);
  const findings = await withTools(flags, (tools) => lint(cluster, tools));
  // What would hold one workload is a part of its plan, and the others still get theirs.
  const general = findings.filter(({ holds }) => !holds);
  for (const line of findingLines(general)) note(render(line));
  if (general.some(({ severity }) => severity === "error"))
    throw new Error("there is no plan until those errors are put right");

  const owners = ownersCalled(name, cluster.objects);
  const detailed = (step: number): boolean => !flags.summary && (flags.step ?? step) === step;
  const options = { replicas, rollsBack: detailed };
  const items = await withTools(flags, (tools) =>
    owners.map((owner) =>
      isWorkloadOwner(owner)
        ? policyPlan(owner, { cluster, findings }, options, tools)
        : preview(cluster.objects, owner, options, tools),
    ),
  );
  const held = items.filter((item) => !item.steps && item.holds.length > 0).map(({ workload }) => workload);
  const most = Math.max(...items.map(({ steps = [] }) => steps.length));
  if (most > 0 && (flags.step ?? 1) > most)
    throw new Error(`there is no step ${flags.step}: give 1 to ${most}`);
  if (flags.output) await printData({ items }, flags.output);
  else show(items.flatMap((item, index) => [...(index > 0 ? [[]] : []), ...planLines(item, detailed)]));
  if (held.length > 0) throw new Error(`going by these files, ${held.join(" and ")} would be held`);
}

function resizeUnderPolicies(objects: Objects, replicas: number): void {
  for (const workload of ownersIn(objects).filter(isWorkloadOwner)) {
    const object = structuredClone(workload);
    writeField(object, sizePath(layoutOf(object, objects)), replicas);
    objects.put({ object, gone: false });
  }
}

function ownersCalled(wanted: string | undefined, objects: Objects): KubeObject[] {
  const all = ownersIn(objects);
  if (all.length === 0) {
    const kinds = new Set(OWNER_KINDS.map(({ kind }) => kind));
    throw new Error(
      `these files have nothing that releases: give a workload the label ${POLICY}, or add a ${[...kinds].join(" or ")}`,
    );
  }
  if (wanted === undefined) return all;
  const { name, kind } = parseSubject(wanted, "");
  const owners = all.filter((each) => each.metadata.name === name && (!kind || namesKind(kind, each)));
  if (owners.length > 0) return owners;
  const others = all.map((each) => titleOf({ kind: each.kind, name: each.metadata.name }));
  throw new Error(`these files have no ${wanted}, only ${others.join(", ")}`);
}

/** `decide` runs again for each result of a user's script that it needs. */
export async function withTools<T>(
  { controllerNamespace }: Pick<OfflineFlags, "controllerNamespace">,
  decide: (tools: Tools) => T | Promise<T>,
): Promise<T> {
  const scripts = new ScriptHost();
  try {
    return await scripts.resolve(async (runScript) =>
      decide({ runScript, settings: defaultSettings(controllerNamespace) }),
    );
  } finally {
    await scripts.close();
  }
}
