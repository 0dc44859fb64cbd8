import { expect, test } from "vitest";
import { secretsOf } from "../../../../src/guards/schema/guard.ts";
import { guardErrors } from "../../../../src/guards/schema/validation.ts";
import { healthCheck } from "../../../support/manifests/guards.ts";

const key = (name) => ({ name, key: "k" });
const hook = (more) => ({ hooks: [{ name: "a", when: "AfterStep", ...more }] });
const job = (pod) => hook({ job: { serviceAccountName: "a", pod } });
const window = (period) => ({ schedule: { windows: [period] } });

test.for<[string, object]>([
  ["rollouts: name", { rollouts: undefined }],
  ["selector: set rollouts or selector", { selector: {} }],
  [
    "selector.matchExpressions[0].values: give",
    { rollouts: undefined, selector: { matchExpressions: [{ key: "a", operator: "In" }] } },
  ],
  ["progressDeadline: must", { progressDeadline: "0s" }],
  ["checks[1].name: health is taken", { checks: [healthCheck("http://a"), healthCheck("http://b")] }],
  ["checks[0].http.url: must", { checks: [healthCheck("ftp://a")] }],
  ["hooks[0].http: set exactly one", hook({})],
  ["hooks[0].steps: has no meaning", hook({ when: "BeforeRelease", steps: [1], http: { url: "http://a" } })],
  ["hooks[0].job.pod.containers", job({ containers: [null] })],
  ["hooks[0].job.pod.serviceAccountName", job({ containers: [{}], serviceAccount: "root" })],
  [
    "notifications[0].urlFrom: a Slack URL is a credential",
    { notifications: [{ name: "a", type: "Slack", url: "http://a" }] },
  ],
  ["notifications[0].signingKey", { notifications: [{ name: "a", type: "Webhook", url: "http://a" }] }],
  ["schedule.timeZone", { schedule: { timeZone: "CEST+1" } }],
  ["schedule.windows[0].cron: Invalid value for hour: 25", window({ cron: "0 25 * * *", duration: "1h" })],
  ["schedule.windows[0].cron: a time of day", window({ cron: "2026-12-25T10:00:00", duration: "1h" })],
  ["schedule.windows[0].cron: set either", window({ cron: "0 9 * * *" })],
  ["schedule.windows[0].to", window({ from: "2026-01-02T00:00:00Z", to: "2026-01-01T00:00:00Z" })],
])("spec.%s", ([start, spec]) => {
  expect(guardErrors({ rollouts: ["shop"], ...spec })).toEqual([expect.stringContaining(`spec.${start}`)]);
});

test("every Secret that a guard names is one that its author is asked about", () => {
  const http = {
    url: "http://a",
    basic: { name: "b" },
    ca: key("c"),
    headers: [{ name: "x", secret: key("d") }],
  };
  const spec: any = {
    checks: [{ prometheus: { bearer: key("a") } }],
    ...hook({ http }),
    notifications: [{ urlFrom: key("e"), signingKey: key("f") }],
  };
  expect(secretsOf(spec)).toEqual(["a", "b", "c", "d", "e", "f"]);
});
