// A first policy for a workload, and the label that names it. Pure.

import { fullTitleOf, type Subject } from "../../apis/subject.ts";
import { DEFAULT_POLICY } from "../../apis/sluice/policy/lookup.ts";
import type { Policy, PolicyStep, PolicyStyle } from "../../apis/sluice/policy/schema.ts";
import { mechanismIn } from "../../apis/sluice/policy/style.ts";
import { termsOf } from "../../apis/sluice/policy/terms.ts";
import { POLICY } from "../../core/keys.ts";
import { CLUSTER_ROLLOUT_POLICY, ROLLOUT_POLICY } from "../../core/kinds.ts";
import { labelValue } from "../../core/names.ts";
import { type KubeObject, nameOf, refOf } from "../../core/objects.ts";
import { attempt, Problem, readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { defaultSettings } from "../../release/environment.ts";
import { foundLines } from "../../traffic/discovery/wording.ts";
import { OBJECT_NAME } from "../manifests/manifest.ts";
import {
  caveats,
  checksOn,
  guardNote,
  requireUnheld,
  type Scaffold,
  type ScaffoldOptions,
} from "./scaffold.ts";
import { workloadNamed } from "./workloads.ts";

const STYLES = { partition: "Partition", canary: "Canary", "blue-green": "BlueGreen" } as const;

export function policyScaffold(
  snapshot: Snapshot,
  subject: Subject,
  name: string,
  options: ScaffoldOptions,
): Scaffold {
  const workload = workloadNamed(snapshot, subject);
  const { namespace } = subject;
  if (!OBJECT_NAME.test(name) || labelValue(name) !== name)
    throw new Problem("--policy takes a name of up to 63 lower-case letters, digits, dashes and dots");
  requireUnheld(snapshot, workload);
  // Applying a part of the workload would delete its other fields, so the label is not among the objects.
  const labelling = `kubectl label -n ${namespace} ${fullTitleOf(refOf(workload))} ${POLICY}=${name}`;
  if (exists(name, namespace, snapshot))
    throw new Problem(`policy ${name} exists already, so only the label is missing: ${labelling}`);

  const style = options.style && STYLES[options.style];
  if (style) mechanismIn(style, workload);
  const checks = checksOn(options.prometheus);
  const policy: Policy = {
    ...ROLLOUT_POLICY,
    metadata: { name, namespace },
    spec: { style, steps: stepsIn(style), guard: checks && { checks } },
  };
  return {
    objects: [policy],
    notes: [
      ...outlookNotes(policy, workload, snapshot),
      guardNote(workload, options.prometheus),
      `Apply the policy, and put the label "${POLICY}: ${name}" in the metadata of ${nameOf(workload)}, or run:`,
      `  ${labelling}`,
    ],
  };
}

function exists(name: string, namespace: string, snapshot: Snapshot): boolean {
  const refs = [
    { ...ROLLOUT_POLICY, namespace, name },
    { ...CLUSTER_ROLLOUT_POLICY, name },
  ];
  return name === DEFAULT_POLICY.metadata.name || refs.some((ref) => readable(() => snapshot.get(ref)));
}

/** They fit any workload: the first step waits for a person, and the next for five minutes. */
function stepsIn(style: PolicyStyle | undefined): PolicyStep[] {
  return [
    { traffic: "10%", approval: true },
    { traffic: style === "BlueGreen" ? "100%" : "50%", pause: "5m" },
  ];
}

function outlookNotes(policy: Policy, workload: KubeObject, snapshot: Snapshot): string[] {
  const environment = { snapshot, now: 0, settings: defaultSettings(""), runScript: () => undefined };
  const terms = attempt(() => termsOf(policy, workload, undefined, environment));
  if (terms instanceof Problem)
    return [`The controller will look for its Services and routes. From here: ${terms.message}`];
  const {
    style,
    routed: { routing },
    policy: { services, problem },
  } = terms;
  return [
    `${nameOf(workload)} will be released in style ${style}.`,
    ...foundLines({ services, routing }).map((line) => `  ${line}`),
    ...(problem === undefined ? [] : [`As it is, its releases would be held: ${problem}.`]),
    ...caveats(snapshot, workload, style === "Partition"),
  ];
}
