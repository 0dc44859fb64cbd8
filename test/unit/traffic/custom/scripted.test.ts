import { expect, test } from "vitest";
import { ORIGINAL_SPEC } from "../../../../src/core/kruise-keys.ts";
import { header, proxy, PROXY_SCRIPT, RouteBench } from "../../../support/manifests/routes.ts";

const [KEY] = Object.keys(PROXY_SCRIPT);
const spec = { routes: [{ path: "/", to: [{ service: "web", weight: 1 }] }] };
const withScript = (source) => new RouteBench(proxy(spec), { scripts: { [KEY]: source } });

test("without a script, the Problem names its key", async () => {
  await expect(new RouteBench(proxy(spec)).check()).rejects.toThrow(
    `${KEY} of ConfigMap sluice/kruise-rollout-configuration`,
  );
});

test("an unset weight is -1 and 101, and empty parts are nil", async () => {
  const route = withScript(
    "return { spec = { seen = { obj.canaryWeight, obj.stableWeight, obj.data.labels == nil } } }",
  );
  await route.steer({ matches: [header("a")] });
  expect(route.content.spec).toEqual({ seen: [-1, 101, true] });
  await route.steer(undefined);
  expect(route.content).toEqual({ spec });
});

test.each([
  ["return obj.data.spec", "must return a table with a spec"],
  ["obj.data.labels = { a = true } return obj.data", 'labels in which "a" is not a string'],
  ["\nreturn obj.nothing.here", "failed at line 2"],
])("%j is refused", async (source, message) => {
  await expect(withScript(source).decide({ weight: 5 })).rejects.toThrow(message);
});

test("converges beside the API server's defaults, and hands back without the script", async () => {
  const route = withScript(PROXY_SCRIPT[KEY]);
  route.cluster.admit = (object) => object.spec?.routes.forEach((each) => (each.path ??= "/"));
  await route.steer({ matches: [header("a")] });
  expect(route.content.spec.routes[0]).toMatchObject({ path: "/", to: [{ service: "web-canary" }] });
  route.cluster.delete({
    apiVersion: "v1",
    kind: "ConfigMap",
    namespace: "sluice",
    name: "kruise-rollout-configuration",
  });
  await route.steer(undefined);
  expect(route.content).toEqual({ spec });
});

test("a removed item comes back beside the user's new one", async () => {
  const route = withScript('obj.data.spec.routes = { { to = "gray" } } return obj.data');
  await route.steer({ weight: 5 });
  route.edit((draft) => draft.spec.routes.push({ host: "new" }));
  await route.steer(undefined);
  expect(route.content.spec.routes).toEqual([...spec.routes, { host: "new" }]);
});

test("takes over from Kruise Rollouts", async () => {
  const route = new RouteBench(
    proxy({ routes: "steered" }, { annotations: { [ORIGINAL_SPEC]: JSON.stringify({ spec }) } }),
  );
  await route.steer(undefined);
  expect(route.content).toEqual({ spec });
});
