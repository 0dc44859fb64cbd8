import jsonPatch from "fast-json-patch";
import { expect, test } from "vitest";
import { refOf } from "../../../../src/core/objects.ts";
import { MemoryCluster } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { deliverNotifications } from "../../../../src/release/notifications/deliver.ts";
import { payloadOf } from "../../../../src/release/notifications/payloads.ts";
import { GuardedRelease, json, START } from "../../../support/memory/guarded-release.ts";
import { healthCheck } from "../../../support/manifests/guards.ts";

const notifications = [{ name: "chat", type: "Slack", urlFrom: { name: "slack", key: "url" } }] as const;
const told = (spec = {}) => new GuardedRelease({ notifications: [...notifications], ...spec }).after(0);
const events = ({ guarding }) => guarding.outbox.map(({ event, step }) => `${event} ${step}`);

test("each turn of a release is announced once", () => {
  const release = told()
    .after(60)
    .after(0, { type: "approve", step: 1 })
    .after(0, { type: "approve", step: 2 });
  expect(events(release)).toEqual(["Started 1", "Waiting 1", "Waiting 2", "Succeeded 2"]);
  expect(events(told().after(0, { type: "abort", cause: "no" }).after(60))).toEqual([
    "Started 1",
    "Waiting 1",
    "Aborted 1",
  ]);
});

test("a breakpoint asks for approval, though its step's checks have yet to start", () => {
  const checks = [healthCheck("http://a", { interval: "10s" })];
  const steps = [2, 4].map((shop) => ({ pods: { shop }, pauseSeconds: 0, breakpoint: shop === 4 }));
  const release = new GuardedRelease({ notifications: [...notifications], checks }, steps);
  expect(events(release.after(0).after(10).after(60))).toEqual(["Started 1", "Waiting 2"]);
  expect(release.guarding.outbox[1].message).toBe("waits for approval to begin step 2 of 2");
});

test("an inconclusive check calls for a person, and not for an approval", () => {
  const release = told({
    checks: [healthCheck("http://a", { interval: "20s", timeout: "1m", passAfter: 100 })],
  });
  expect(events(release.after(60).after(60))).toEqual(["Started 1", "Held 1"]);
});

test("users' text is not markup", () => {
  const { release, guarding } = told().after(0, {
    type: "abort",
    cause: `<!channel> [a](b) ${"&".repeat(1000)}`,
  });
  const [slack, teams]: any[] = (["Slack", "Teams"] as const).map((type) =>
    payloadOf(type, guarding.outbox.at(-1), release),
  );
  expect(slack.text).toMatch(/^web\/shop: revision v2 was aborted: &lt;!channel&gt; \[a\]\(b\) (&amp;)+$/);
  expect(slack.blocks).toMatchObject([{ text: { type: "plain_text", text: slack.text } }]);
  expect(slack.text.length).toBeLessThanOrEqual(3000);
  expect(teams.attachments[0].content.body).toMatchObject([
    { inlines: [{ type: "TextRun", text: expect.stringContaining("[a](b)") }] },
  ]);
});

/** Runs the reconciler until the outbox is empty. */
function drain(answer) {
  const { release } = told();
  const snapshot = new MemoryCluster([release]);
  const log = { texts: [] as string[], notices: [] as string[] };
  const ask = ({ body }) => answer(log.texts.push(JSON.parse(body).text));
  for (let now = START, passes = 0; passes < 100; passes++) {
    const {
      record = [],
      notices = [],
      wakeAt = now,
      done,
    } = deliverNotifications({ namespace: "web", name: "shop-5" }, {
      snapshot,
      now,
      ask,
      settings: {},
    } as any);
    if (done) return log;
    for (const write of record)
      snapshot.update(refOf(release), (draft) => jsonPatch.applyPatch(draft, (write as any).operations));
    log.notices.push(...notices.map(({ message }) => message));
    now = wakeAt;
  }
  throw new Error("The outbox never empties");
}

test("a letter is repeated until it arrives, and the next waits for it", () => {
  const { texts, notices } = drain((call) =>
    call < 3 ? { ok: false, status: 503, error: "busy" } : json({}),
  );
  expect(texts.map((text) => /started|waits/.exec(text)[0])).toEqual([
    "started",
    "started",
    "started",
    "waits",
  ]);
  expect(notices).toEqual([]);
});

test.for([
  [404, 2],
  [undefined, 24],
])("a receiver that answers %s is given up after %i calls, with an event", ([status, calls]) => {
  const { texts, notices } = drain(() => ({ ok: false, status, error: "gone" }));
  expect(texts).toHaveLength(calls);
  expect(notices[0]).toBe("RolloutGuard/shop: receiver chat did not get the Started notification: gone");
});
