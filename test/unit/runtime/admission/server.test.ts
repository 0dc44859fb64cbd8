import { pino } from "pino";
import { Registry } from "prom-client";
import { expect, test } from "vitest";
import { ROLLOUT } from "../../../../src/core/kinds.ts";
import { PATHS } from "../../../../src/runtime/admission/endpoint.ts";
import { webhookApp } from "../../../../src/runtime/admission/server.ts";

const hooks = {
  "/broken": () => Promise.reject(new Error("cannot list Rollouts")),
  "/wordy": () => ({ refusal: Array(5000).fill("wrong").join("\n") }),
};
const app = webhookApp(hooks, new Registry(), pino({ level: "silent" }));
const post = (path, body) => app.request(path, { method: "POST", body });

test.each([
  ["is not JSON", "{", 400, "not a JSON review"],
  ["has no request", "null", 400, "not a JSON review"],
  ["is too large", " ".repeat(8 * 2 ** 20), 413, "over the limit of 7 MiB"],
  ["makes its hook fail", '{"request":{"uid":"1"}}', 500, "cannot list Rollouts"],
])("a review that %s gets an error, and is never allowed", async (_what, body, status, cause) => {
  const response = await post("/broken", body);
  expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(cause)]);
});

test("of many errors, the first are told", async () => {
  const { response } = await (await post("/wordy", '{"request":{"uid":"1"}}')).json();
  expect(response).toMatchObject({
    allowed: false,
    status: { message: `${"wrong\n".repeat(20)}and 4980 more` },
  });
});

test("a conversion that cannot be made fails with its cause", async () => {
  const objects = [{ ...ROLLOUT, metadata: { name: "shop" } }];
  const request = { uid: "1", desiredAPIVersion: "rollouts.kruise.io/v9", objects };
  const { response } = await (await post(PATHS.convert, JSON.stringify({ request }))).json();
  expect(response).toEqual({
    uid: "1",
    result: { status: "Failure", message: expect.stringContaining("v9") },
  });
});
