import { expect, test } from "vitest";
import {
  BATCH_RELEASE,
  CLUSTER_ROLLOUT_GUARD,
  NAMESPACE,
  ROLLOUT,
  ROLLOUT_GUARD,
} from "../../../../src/core/kinds.ts";
import { applyingGuards } from "../../../../src/guards/coverage/matching.ts";
import { GuardedRelease } from "../../../support/memory/guarded-release.ts";

const team = (value) => ({ matchLabels: { team: value } });

test.for([ROLLOUT, BATCH_RELEASE])(
  "guards match a $kind by its name, its labels and its namespace's",
  (kind) => {
    const { cluster, release } = new GuardedRelease();
    Object.assign(release.spec.owner, kind);
    cluster.add({ ...kind, metadata: { namespace: "web", name: "shop", labels: { team: "a" } } });
    cluster.add({ ...NAMESPACE, metadata: { name: "web", labels: { team: "a" } } });
    const add = (name, namespace, spec) =>
      cluster.add({
        ...(namespace ? ROLLOUT_GUARD : CLUSTER_ROLLOUT_GUARD),
        metadata: { namespace, name },
        spec,
      });
    add("named", "web", { rollouts: ["shop"] });
    add("labelled", "web", { selector: team("a") });
    add("fleet", undefined, { namespaceSelector: team("a") });
    add("other-name", "web", { rollouts: ["cart"] });
    add("other-label", "web", { selector: team("b") });
    add("other-namespace", "api", { rollouts: ["shop"] });
    add("other-fleet", undefined, { namespaceSelector: team("b") });
    add("other-part-of-fleet", undefined, { namespaceSelector: {}, selector: team("b") });
    expect(applyingGuards(release, cluster, "sluice")).toMatchObject([
      { id: "ClusterRolloutGuard/fleet", namespace: "sluice" },
      { id: "RolloutGuard/labelled", namespace: "web" },
      { id: "RolloutGuard/named", namespace: "web" },
    ]);
  },
);

test("a release follows an edit, and keeps a guard that stops matching or goes", () => {
  const release = new GuardedRelease({}).after(0);
  const ref = { ...ROLLOUT_GUARD, namespace: "web", name: "shop" };
  const kept = [{ spec: { rollouts: ["shop"], onFailure: "Pause" } }];
  release.cluster.update(ref, ({ spec }) => (spec.onFailure = "Pause"));
  expect(release.after(0).guarding.guards).toMatchObject(kept);
  release.cluster.update(ref, ({ spec }) => (spec.rollouts = ["cart"]));
  expect(release.after(0).guarding.guards).toMatchObject(kept);
  release.cluster.delete(ref);
  expect(release.after(0).guarding.guards).toMatchObject(kept);
});

test("a guard that the Release has no room for holds it, until that guard goes", () => {
  const release = new GuardedRelease({}).after(0);
  release.addGuard("huge", { rollouts: ["shop", "x".repeat(70_000)] });
  release.after(0, { type: "approve", step: 1 });
  expect(release.reason).toContain("with RolloutGuard/huge, size of a guard: 70,024 bytes is over the limit");
  expect(JSON.stringify(release.release).length).toBeLessThan(2000);
  release.cluster.delete({ ...ROLLOUT_GUARD, namespace: "web", name: "huge" });
  expect(release.after(0).progress.step).toBe(2);
});
