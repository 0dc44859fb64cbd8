import { expect, test } from "vitest";
import { execute, type Task } from "../../../src/core/execute.ts";

const write = (name: string, more = {}): any => ({ verb: "delete", ref: { name }, ...more });
const seen = { metadata: { uid: "a", generation: 1 } };
const assumes = { query: { apiVersion: "apps/v1", kind: "ReplicaSet" }, objects: [seen] };
const PASS = {
  record: [write("first"), write("second")],
  writes: [write("label", { optional: true }), write("move", { assumes })],
  lazy: [write("status")],
};

/** Returns the tasks in words, and then the result. */
function run(actions, { fails = "", listed = [seen] as any[] } = {}): string[] {
  const wordsOf = (task: Task) =>
    task.type === "write" ? task.writes.map(({ ref }) => ref.name).join("+") : task.type;
  const [execution, log] = [execute(actions), [] as string[]];
  let step = execution.next();
  while (step.done !== true) {
    const task = step.value;
    log.push(wordsOf(task));
    step = execution.next(task.type === "list" ? task.accepts(listed) : wordsOf(task) !== fails);
  }
  return [...log, step.value];
}

test("assumptions are checked first, then the record is stored, and only then is anything else done", () => {
  expect(run(PASS)).toEqual(["list", "first", "second", "call", "move+status", "label", "wrote"]);
});

test("nothing is written if the cache was behind, not even the record", () => {
  const listed = [{ metadata: { uid: "a", generation: 2 } }];
  expect(run(PASS, { listed })).toEqual(["list", "outdated"]);
});

test("a record that fails stops every call and move", () => {
  expect(run(PASS, { fails: "first" })).toEqual(["list", "first", "failed"]);
});

test("a pass that only reports asks for no other", () => {
  expect(run({ lazy: PASS.lazy })).toEqual(["call", "status", "settled"]);
});
