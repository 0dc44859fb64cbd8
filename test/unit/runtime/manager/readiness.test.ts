import { expect, test } from "vitest";
import { ReadyzState } from "../../../../src/runtime/manager/readiness.ts";

/** The seconds at which readiness changes, while every probe fails. */
function changes(readiness, seconds) {
  const found = [];
  for (let second = 0; second <= seconds; second++) {
    readiness.unreachable("connection refused", second * 1000);
    const ready = readiness.obstacle(second * 1000) === undefined;
    if (ready !== (found.length % 2 === 1)) found.push(second);
  }
  return found;
}

test("at a URL, there is no readiness without proof", () => {
  expect(changes(new ReadyzState(false), 200)).toEqual([]);
});

test("behind a Service, an unreached pod offers itself for a minute at a time", () => {
  expect(changes(new ReadyzState(true), 160)).toEqual([3, 63, 93, 153]);
});

test("an offer lasts through the sync, but not through a stop", () => {
  const readiness = new ReadyzState(true);
  changes(readiness, 5);
  readiness.syncing();
  expect(readiness.obstacle(6000)).toBeUndefined();
  readiness.stopping();
  expect(readiness.obstacle(6000)).toBe("stopping");
});
