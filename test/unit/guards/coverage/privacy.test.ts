import { expect, test } from "vitest";
import { CLUSTER_ROLLOUT_GUARD, RELEASE } from "../../../../src/core/kinds.ts";
import { asStored, remove } from "../../../../src/core/writes.ts";
import { applyingGuards } from "../../../../src/guards/coverage/matching.ts";
import { concealed } from "../../../../src/guards/coverage/privacy.ts";
import { deliverNotifications } from "../../../../src/release/notifications/deliver.ts";
import { scrubRelease } from "../../../../src/release/migration/scrub.ts";
import { firstFormat, GuardedRelease } from "../../../support/memory/guarded-release.ts";

const headers = [{ name: "Authorization", value: "Bearer hunter2" }];
const env = [{ name: "TOKEN", value: "hunter2" }];
const spec: any = {
  namespaceSelector: {},
  checks: [
    { name: "a", http: { url: "http://a/hunter2", headers, body: '"hunter2"' }, condition: "result.healthy" },
    {
      name: "b",
      prometheus: { address: "http://hunter2.test", headers },
      query: "up",
      condition: "result > 0",
    },
  ],
  hooks: [
    { name: "c", when: "AfterRelease", http: { url: "http://c?token=hunter2", headers } },
    { name: "d", when: "AfterRelease", job: { serviceAccountName: "d", pod: { containers: [{ env }] } } },
  ],
  notifications: [
    { name: "e", type: "Webhook", url: "http://e/hunter2", signingKey: { name: "e", key: "e" } },
  ],
};

/** The harness stores guards as they are, as the first version did. */
function exposed() {
  const it = new GuardedRelease();
  it.cluster.add({ ...CLUSTER_ROLLOUT_GUARD, metadata: { name: "fleet" }, spec });
  const { release, cluster } = it.after(0).after(45);
  const sealed = (key) => ({ ...release, status: concealed(release.status, key) });
  const deleteGuard = () => cluster.apply(remove(cluster.list(CLUSTER_ROLLOUT_GUARD)[0]));
  return { it, release, cluster, sealed, deleteGuard };
}

test("a Release holds none of a cluster guard's credentials, and the guard still applies once it is deleted", () => {
  const { cluster, sealed, deleteGuard } = exposed();
  expect(JSON.stringify(sealed("key"))).not.toContain("hunter2");
  expect(sealed("key")).toEqual(sealed("key"));
  deleteGuard();
  expect(applyingGuards(sealed("key"), cluster, "sluice", { sealingKey: "key" })).toEqual([
    { id: "ClusterRolloutGuard/fleet", namespace: "sluice", spec },
  ]);
});

test("with another key the guard is copied again or, if it is gone, holds the release", () => {
  const { cluster, sealed, deleteGuard } = exposed();
  const applied = () => applyingGuards(sealed("old"), cluster, "sluice", { sealingKey: "new" })[0];
  expect(applied()).toEqual({ id: "ClusterRolloutGuard/fleet", namespace: "sluice", spec });
  deleteGuard();
  expect(applied().problem).toContain("create it again");
});

test("its calls are the operator's, notifications included", () => {
  const { it, sealed } = exposed();
  const ask = (request) => void it.requests.push(request);
  const snapshot = { get: () => sealed("key") };
  deliverNotifications({ namespace: "web", name: "shop-5" }, {
    snapshot,
    ask,
    now: it.now,
    settings: { sealingKey: "key" },
  } as any);
  expect(it.requests.map(({ url }) => url)).toEqual(
    expect.arrayContaining(["http://a/hunter2", "http://hunter2.test/api/v1/query", "http://e/hunter2"]),
  );
  for (const request of it.requests) expect(request).toMatchObject({ operator: true, confidential: true });
});

test("a Release that ended with them in plain sight is cleared of them", () => {
  const { release, cluster } = exposed();
  const { guarding, progress } = release.status;
  Object.assign(guarding.checks[0], { query: "http://a/hunter2", message: "a: no token hunter2" });
  Object.assign(progress, { outcome: "Aborted", endedAt: 1, rejection: "hunter2.test answered 403" });
  cluster.add({
    ...release,
    status: { ...release.status, stateVersion: 1, guarding: firstFormat(guarding) },
  });
  const environment: any = { snapshot: cluster, settings: { sealingKey: "key" } };
  for (const write of scrubRelease(release.metadata, environment).record) cluster.apply(write);
  expect(JSON.stringify(cluster.list(RELEASE).map(asStored))).not.toContain("hunter2");
  expect(scrubRelease(release.metadata, environment)).toEqual({ done: true });
});
