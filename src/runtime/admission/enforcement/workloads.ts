// What only someone who may override can do to a workload that a ClusterRolloutPolicy selects.
// These rules see the object as every webhook has left it. So they ask for the outcome, a held template, and need not
// know why a hold is missing.

import type * as registration from "kubernetes-types/admissionregistration/v1.d.ts";
import { DETACH, HELD_FROM, POLICY, UNAPPROVED } from "../../../core/keys.ts";
import { IN_PROGRESSING, WORKLOAD_TYPE } from "../../../core/kruise-keys.ts";
import { CLASS } from "../../../core/shard.ts";
import { all, annotation, any, at, changed, had, has, IN_OUR_NAME, label, not } from "../cel.ts";
import { HELD_BY_POLICY } from "../workloads/hold-policy/receipt.ts";
import { IS_SELECTABLE, isController, isOurs, isSelected, matches, restricts } from "./selectors.ts";

/** A request of which `when` is true needs the right to override. `what` ends "..., so". */
export interface Restriction {
  when: string;
  what: string;
  /** What someone without that right can do. */
  advice?: string;
}

const IS_NEW = "oldObject == null";
const onCreation = (...conditions: string[]): string => all(IS_NEW, ...conditions);
const onUpdate = (...conditions: string[]): string => all(not(IS_NEW), ...conditions);

/** `namespace` is the controller's own. */
export function workloadConditions(namespace: string): registration.MatchCondition[] {
  const isSluice = all(`request.namespace == '${namespace}'`, isController("object"));
  return [{ name: "selectable", expression: all(IS_SELECTABLE, not(isSluice)) }];
}

export const WORKLOAD_VARIABLES: registration.Variable[] = [
  { name: "inScope", expression: matches("namespaceSelector", "namespaceObject") },
  { name: "selected", expression: all("variables.inScope", isSelected("object")) },
  { name: "wasSelected", expression: onUpdate("variables.inScope", isSelected("oldObject")) },
  { name: "newTemplate", expression: onUpdate(changed(at("spec.template"))) },
];

const [SELECTED, NEW_TEMPLATE] = ["variables.selected", "variables.newTemplate"];

/** A webhook that may not be skipped has seen the update, and has put back any mark that it tried to change. */
const IS_REVIEWED = all(NEW_TEMPLATE, has(label(WORKLOAD_TYPE)), not(has(annotation(DETACH))));

/**
 * The webhook that labels a selected workload is skipped while we are down, since most workloads have nothing to do
 * with us. This binds those who may override too: a GitOps tool often has every right, and means to use none.
 */
export const NEEDS_ANSWER: registration.Validation = {
  expression: not(
    all(
      SELECTED,
      NEW_TEMPLATE,
      not(any(...[label(WORKLOAD_TYPE), label(POLICY), annotation(DETACH)].map(has))),
    ),
  ),
  messageExpression: `'ClusterRolloutPolicy ' + params.metadata.name + ' selects this workload, and Sluice did not answer to hold its new template. Try again when Sluice runs. With the verb override, the annotation ${DETACH} lets it through without steps'`,
  reason: "Forbidden",
};

const status = (path: string): string => `oldObject${at(`status.${path}`)}`;

/** It wants pods, and can have none. A new template may be the only fix, and replaces nothing. */
const CANNOT_RUN = all(
  `${status("observedGeneration")} == oldObject.metadata.?generation`,
  any(
    `${status("desiredNumberScheduled")} == optional.of(0)`,
    all(
      `${status("replicas")}.orValue(0) == 0`,
      `${status("conditions")}.orValue([]).exists(each, each.type == 'ReplicaFailure' && each.status == 'True')`,
    ),
  ),
);

const FORGES_MARKS = any(
  onCreation(
    any(...[IN_PROGRESSING, HELD_FROM, UNAPPROVED].map(annotation).map(has)),
    not(has(label(WORKLOAD_TYPE))),
  ),
  onUpdate(changed(annotation(UNAPPROVED))),
  onUpdate(had(annotation(IN_PROGRESSING)), had(label(WORKLOAD_TYPE)), not(has(label(WORKLOAD_TYPE)))),
  onUpdate(has(annotation(IN_PROGRESSING)), not(had(annotation(IN_PROGRESSING))), not(IS_REVIEWED)),
  onUpdate(changed(annotation(HELD_FROM)), any(not(IS_REVIEWED), HELD_BY_POLICY)),
  // The webhooks take such a write for the controller's, if its author may delete Releases.
  IN_OUR_NAME,
);

const adds = (path: string): string => all(has(path), any(IS_NEW, changed(path)));

/** The API server reports the first that a request breaks. */
export const WORKLOAD_RESTRICTIONS: Restriction[] = [
  {
    when: all("variables.wasSelected", not(SELECTED)),
    what: "changing its labels so that it is not selected",
  },
  {
    when: all(SELECTED, has(annotation(DETACH)), any(adds(annotation(DETACH)), NEW_TEMPLATE)),
    what: `the annotation ${DETACH}`,
  },
  {
    // No webhook is called for a class that has no controller.
    when: all(SELECTED, adds(label(CLASS)), not(restricts(CLASS))),
    what: `the label ${CLASS}`,
    advice: "A policy whose selector lists the classes lets anyone use those",
  },
  { when: all(SELECTED, FORGES_MARKS), what: "writing Sluice's own marks" },
  {
    when: all(SELECTED, NEW_TEMPLATE, not(has(annotation(IN_PROGRESSING))), not(CANNOT_RUN)),
    what: "a new template that gets no steps",
    advice: "To be held, a workload needs replicas before and after the update, and a strategy that rolls",
  },
  {
    // A copy does not have its workload's labels, so the namespace alone decides.
    when: all(
      "variables.inScope",
      any(
        onCreation(isOurs("object")),
        onUpdate(any(isOurs("object"), isOurs("oldObject")), changed(at("spec"))),
      ),
    ),
    what: "writing a canary copy, or a workload that is labelled as Sluice's own,",
  },
];
