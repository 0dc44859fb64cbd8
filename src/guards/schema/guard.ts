import type { PodSpec } from "kubernetes-types/core/v1.d.ts";
import { z } from "zod";
import {
  type CustomResourceDefinition,
  duration,
  int32,
  int64,
  openObject,
  stringMap,
  timestamp,
} from "../../core/crd.ts";
import type { WithSpec } from "../../core/kinds.ts";
import { condition, READY_COLUMNS, sluiceCrd } from "../../core/sluice-crd.ts";
import { access, secretKey, secretNames } from "../calls/access.ts";
import { providersOf } from "../providers/list.ts";
import { type Check, check, secretsOfCheck } from "./check.ts";
import { labelSelector } from "./selector.ts";

export const DEFAULTS = { progressDeadline: "10m", rollbackWindow: "24h", hookTimeout: "10m" };

/** A Job container's image that stands for the one under release. It may name the workload's container. */
export const RELEASED_IMAGE = /^\$\{image(?::([a-z0-9-]+))?\}$/;

const name = check.shape.name;

const hook = z.object({
  name,
  when: z.enum(["BeforeRelease", "BeforeStep", "AfterStep", "AfterRelease"]),
  steps: z.array(int32.min(1)).min(1).optional().describe("For BeforeStep and AfterStep. Default: all."),
  timeout: duration.optional().describe("Without a result by then, it fails. Default: 10m."),
  http: access
    .extend({ url: z.string().max(2048) })
    .optional()
    .describe("Gets a POST. 202, 408, 425, 429 and 5xx block, any other 2xx passes, and the rest fail."),
  job: z
    .object({
      serviceAccountName: z.string().min(1),
      pod: (openObject as z.ZodType as z.ZodType<PodSpec>).describe(
        "A pod's spec. In a RolloutGuard, the image ${image} or ${image:CONTAINER} is the one under release.",
      ),
      podMetadata: z
        .object({ labels: stringMap.optional(), annotations: stringMap.optional() })
        .optional()
        .describe("For its pod, such as the label that keeps a mesh's sidecar out."),
    })
    .optional()
    .describe("Runs once, and passes if it completes."),
});

const period = z.object({
  cron: z.string().optional().describe("When it starts, in five fields. It needs a duration."),
  duration: duration.optional(),
  from: timestamp.optional().describe("With `to`, a period that does not recur."),
  to: timestamp.optional(),
  reason: z.string().max(200).optional(),
});

const schedule = z.object({
  timeZone: z.string().optional().describe("The IANA zone of each cron. Default: UTC."),
  windows: z.array(period).max(16).optional().describe("If there are any, releases advance only in them."),
  freezes: z.array(period).max(32).optional().describe("No release advances in these."),
});

export const releaseEvent = z.enum(["Started", "Waiting", "Held", "Degraded", "Succeeded", "Aborted"]);

const receiver = z.object({
  name,
  type: z.enum(["Slack", "Teams", "Webhook"]),
  url: z.string().max(2048).optional().describe("For a Webhook whose URL is no secret."),
  urlFrom: secretKey.optional().describe("The Secret key that holds the URL."),
  signingKey: secretKey.optional().describe("The Secret key that a Webhook's body is signed with."),
  events: z.array(releaseEvent).min(1).optional().describe("Default: all."),
});

/** What a guard does, whatever it covers. A policy can carry these too. */
export const guardSettings = z.object({
  progressDeadline: duration
    .optional()
    .describe("A step fails after this long without progress. Default: 10m."),
  onFailure: z.enum(["Abort", "Pause"]).optional().describe("Default: Abort."),
  watchFor: duration
    .optional()
    .describe(
      "How long to go on watching once the revision has every pod, before it is promoted. Default: 0s.",
    ),
  checks: z.array(check).max(16).optional(),
  hooks: z.array(hook).max(16).optional(),
  schedule: schedule.optional(),
  rollbackWindow: duration
    .optional()
    .describe("A revision that was stable this recently skips the schedule and the checks. Default: 24h."),
  allowHotfix: z.boolean().optional().describe("A revision marked as a hotfix skips them too."),
  notifications: z.array(receiver).max(8).optional(),
});

const rules = z.object({
  selector: labelSelector.optional().describe("Covers the Rollouts with these labels."),
  ...guardSettings.shape,
});

const namespacedSpec = rules.extend({
  rollouts: z.array(z.string().min(1)).min(1).optional().describe("Covers the Rollouts of these names."),
});

const clusterSpec = rules.extend({
  namespaceSelector: labelSelector.describe("Covers the namespaces with these labels. {} covers all."),
});

const guardStatus = z.object({
  observedGeneration: int64.optional(),
  covered: int32.describe("How many Rollouts the guard covers."),
  rollouts: z.array(z.string()).optional().describe("The first 50 of them."),
  conditions: z.array(condition).optional(),
});

export type GuardSpec = z.infer<typeof namespacedSpec> & Partial<z.infer<typeof clusterSpec>>;
export type Guard = WithSpec<GuardSpec, z.infer<typeof guardStatus>>;
export type Hook = z.infer<typeof hook>;
export type Period = z.infer<typeof period>;
export type Schedule = z.infer<typeof schedule>;
export type Receiver = z.infer<typeof receiver>;
export type ReleaseEvent = z.infer<typeof releaseEvent>;

/** The names of the Secrets that a guard reads. */
export function secretsOf({ checks = [], hooks = [], notifications = [] }: GuardSpec): string[] {
  const names = [
    ...checks.flatMap(secretsOfCheck),
    ...hooks.flatMap(({ http }) => secretNames(http ?? {})),
    ...notifications.flatMap(({ urlFrom, signingKey }) =>
      [urlFrom?.name ?? [], signingKey?.name ?? []].flat(),
    ),
  ];
  return [...new Set(names)];
}

/** The name of the check's provider, if that logs in as the controller's ServiceAccount. */
export function borrowerOf(check: Check): string | undefined {
  return providersOf(check).find(({ provider, settings }) => provider.usesProjectedToken(settings))?.name;
}

export const guardCrd = (): CustomResourceDefinition => crdOf("RolloutGuard", "Namespaced", namespacedSpec);
export const clusterGuardCrd = (): CustomResourceDefinition =>
  crdOf("ClusterRolloutGuard", "Cluster", clusterSpec);

function crdOf(kind: string, scope: "Namespaced" | "Cluster", spec: z.ZodObject): CustomResourceDefinition {
  return sluiceCrd({
    kind,
    scope,
    schema: z
      .object({ spec, status: guardStatus.optional() })
      .describe("Makes the releases that it covers advance on evidence, and abort on evidence."),
    columns: READY_COLUMNS,
  });
}
