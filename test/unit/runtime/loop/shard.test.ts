import { expect, test } from "vitest";
import { reportsOn } from "../../../../src/apis/sluice/guard-status.ts";
import { DEPLOYMENT, RELEASE, SERVICE, WORKLOAD_PROFILE } from "../../../../src/core/kinds.ts";
import { refOf, sameKind } from "../../../../src/core/objects.ts";
import { CLASS, overlap } from "../../../../src/core/shard.ts";
import { create } from "../../../../src/core/writes.ts";
import { withinShard } from "../../../../src/runtime/loop/shard.ts";

const GAME = { apiVersion: "example.com/v1", kind: "Game" };
const object = (kind, name, label?: string, namespace = "a") => ({
  ...kind,
  metadata: { namespace, name, labels: label ? { [CLASS]: label } : {} },
});
const [gold, plain, game] = [
  object(DEPLOYMENT, "gold", "gold"),
  object(DEPLOYMENT, "plain"),
  object(GAME, "game"),
];
const service = object(SERVICE, "shop");
const releases = ["a", "b", "c"].map((namespace) => object(RELEASE, namespace, "gold", namespace));
const all = [gold, plain, game, service, ...releases, { ...object(WORKLOAD_PROFILE, "games"), spec: GAME }];

const list = (query) =>
  all.filter(
    (each) =>
      sameKind(each, query) && (query.namespace ?? each.metadata.namespace) === each.metadata.namespace,
  );
const whole = { list, get: (ref) => list(ref).find(({ metadata }) => metadata.name === ref.name) };
const snapshot = { ...whole, members: { names: () => ["far"], open: () => whole } };

function run(decide, ignoresOtherClasses?) {
  const settings = { shard: { class: "gold", namespaces: ["a", "b"] } };
  return withinShard({
    name: "test",
    reconcile: (_key, environment) => decide(environment.snapshot),
    ignoresOtherClasses,
  })({}, { snapshot, settings });
}

test("a decision sees the workloads of its class, here and in members, and whatever has no class", () => {
  expect(() => run((seen) => seen.get(refOf(plain)))).toThrow(
    "Deployment plain has no class, and this object has class gold",
  );
  expect(() => run((seen) => seen.get(refOf(game)))).toThrow(`label it ${CLASS}=gold`);
  const read = (seen) => ({
    lazy: [
      seen.get(refOf(plain)),
      seen.get(refOf(service)),
      seen.list(DEPLOYMENT),
      seen.members.open("far").list(DEPLOYMENT),
      seen.list(RELEASE),
    ],
  });
  expect(run(read, true).lazy).toEqual([undefined, service, [gold], [gold], releases.slice(0, 2)]);
});

test("records and copies of workloads get the class", () => {
  const { writes } = run(() => ({ writes: [object(RELEASE, "new"), plain, game, service].map(create) }));
  expect(writes.map((write) => write.object.metadata.labels[CLASS])).toEqual([
    "gold",
    "gold",
    "gold",
    undefined,
  ]);
});

test("one controller writes a guard's status", () => {
  const shards = [{}, { name: "gold", class: "gold" }];
  const writers = (guard) => shards.map((shard) => reportsOn(guard, shard));
  expect([plain, gold, object(GAME, "cluster-wide", "gold", "")].map(writers)).toEqual([
    [true, false],
    [false, true],
    [true, false],
  ]);
});

test.each([
  [{}, { namespaces: ["a"] }, true],
  [{}, { class: "gold" }, false],
  [{ excluded: ["a"] }, { namespaces: ["a"] }, false],
  [{ excluded: ["a"] }, { namespaces: ["a", "b"] }, true],
  [{ excluded: ["a"] }, { excluded: ["b"] }, true],
  [{ namespaces: ["a"] }, { namespaces: ["b"] }, false],
])("%j and %j overlap: %s", (a, b, expected) => {
  expect([overlap(a, b), overlap(b, a)]).toEqual([expected, expected]);
});
