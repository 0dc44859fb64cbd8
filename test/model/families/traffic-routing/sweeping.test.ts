// A StatefulSet whose update is held, and whose Rollout goes before there is a Release.

import { expect, test } from "vitest";
import { explain } from "../../search.ts";
import { simulate } from "../../simulate.ts";
import { trafficRouting } from "./family.ts";

test.each(
  Object.entries({
    "while its status lags": [
      ["rest", "delayStatus", "StatefulSet", 5000],
      [0, "deploy", "v3", "a"],
      [500, "remove", "rollout-a"],
      [1000, "outage", 5],
    ],
    "by force, in an outage": [
      ["rest", "deploy", "v3", "a"],
      [0, "outage", 5],
      [15, "remove", "rollout-a", "force"],
    ],
  }),
)("it is handed back when the Rollout is removed %s", (_title, events) => {
  const scenario: any = {
    ...trafficRouting.plain,
    kind: "StatefulSet",
    events: [["rest", "rollBack"], ...events],
  };
  const failure = simulate(trafficRouting, scenario);
  expect(failure && explain(failure)).toBeUndefined();
});
