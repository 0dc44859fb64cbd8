import { describe, expect, test } from "vitest";
import { planOf, routedOf } from "../../../src/apis/kruise/rollout/plan.ts";
import { PATHS } from "../../../src/runtime/admission/endpoint.ts";
import { admissionHandlers } from "../../../src/runtime/admission/handlers.ts";
import { clusterOf } from "../../../src/tools/lint/cluster.ts";
import { lint } from "../../../src/tools/lint/lint.ts";
import { parseManifests } from "../../../src/tools/manifests/parse.ts";
import { onlyScripts, scriptsIn } from "../../../src/traffic/custom/scripts.ts";
import { networkObstacle, steerRoutes } from "../../../src/traffic/network.ts";
import { routerFor } from "../../../src/traffic/routers.ts";
import { header, prefix } from "../../support/manifests/routes.ts";
import { TOOLS } from "../../support/manifests/shop.ts";

const NGINX = { ingress: { name: "web", classType: "nginx" } };
const HTTP = { gateway: { httpRouteName: "web" } };
const GRPC = {
  customNetworkRefs: [{ apiVersion: "gateway.networking.k8s.io/v1", kind: "GRPCRoute", name: "web" }],
};
const query = { queryParams: [{ name: "q", value: "1" }] };

const rolloutOf = (routes, step, canary = {}): any => ({
  apiVersion: "rollouts.kruise.io/v1beta1",
  kind: "Rollout",
  metadata: { namespace: "shop", name: "web" },
  spec: {
    workloadRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
    strategy: {
      canary: {
        steps: [{ replicas: 1, ...step }],
        trafficRoutings: [{ service: "web", ...routes }],
        ...canary,
      },
    },
  },
});

function admit(object, { scripts, oldObject = null }: any = {}) {
  const rollouts = { cached: () => [], current: async () => [] };
  const answers = admissionHandlers(
    { sourceOf: () => rollouts, scripts: async () => scripts },
    {},
    { partitionPercentLimit: 50 },
  );
  return answers[PATHS.rollout]({ namespace: "shop", object, oldObject });
}

function linted(rollout) {
  const stage = clusterOf(parseManifests(JSON.stringify(rollout), "rollout.json"), undefined);
  return lint(stage, TOOLS).filter(({ severity }) => severity === "error");
}

/** What stops a release before its first pod, and what stops a split that was stored. */
function released(rollout) {
  const steered = routedOf(rollout);
  const { service, canaryService, routes } = steered.routing;
  const context = { snapshot: onlyScripts(undefined), stableService: service, canaryService, scripts: {} };
  const routers = routes.map((route) => routerFor(route, context));
  const [{ split }] = planOf(rollout, { id: "web" }, steered).steps;
  return [networkObstacle({ routers }, [split]), steerRoutes(routers, split).pending];
}

describe("admission, lint and the engine refuse with the same cause", () => {
  test.each([
    ["it tests no path", rolloutOf(NGINX, { matches: [{ ...header("a"), ...prefix("/x") }] })],
    ["it tests no query parameter", rolloutOf(NGINX, { matches: [header("a"), query] })],
    ["it tests no query parameter", rolloutOf(GRPC, { matches: [query] })],
    ["no request can meet it", rolloutOf(GRPC, { matches: [prefix("/a/b/c")] })],
    [
      "and not by RegularExpression",
      rolloutOf({ ...HTTP, ...GRPC }, { matches: [{ path: { type: "RegularExpression", value: "/a.*" } }] }),
    ],
    [
      "remove requestHeaderModifier.add",
      rolloutOf(NGINX, { traffic: "5%", requestHeaderModifier: { add: [{ name: "a", value: "b" }] } }),
    ],
    [
      "names the header a twice",
      rolloutOf(HTTP, { matches: [{ headers: [...header("a").headers, ...header("A").headers] }] }),
    ],
    ["between two Services", rolloutOf(HTTP, { traffic: "5%" }, { disableGenerateCanaryService: true })],
    ...["a", "/a//b", "/a/..", "/./a", "/a%2Fb", "/a#b", "/a%2"].map((path) => [
      "path",
      rolloutOf(HTTP, { matches: [prefix(path)] }),
    ]),
  ])("%#: %s", async (words, rollout) => {
    const [cause, pending] = released(rollout);
    expect(cause).toContain(words);
    expect(pending).toBe(cause);
    expect((await admit(rollout)).refusal).toContain(`: ${cause}`);
    expect(linted(rollout).map(({ message }) => message)).toEqual([cause]);
  });
});

describe("admission lets through", () => {
  const byQuery = rolloutOf(NGINX, { matches: [query] });

  test.each([
    [{ ...NGINX, ...HTTP }, { matches: [query] }, "so only the other routes do"],
    [HTTP, { matches: [query], traffic: "5%" }, "the weight has no effect"],
  ])("with a warning, %j with %j", async (routes, step, words) => {
    expect(await admit(rolloutOf(routes, step))).toEqual({ warnings: [expect.stringContaining(words)] });
  });

  test.each([prefix("/a.b/%20c/"), { path: { type: "RegularExpression", value: "^/a//[0-9]+" } }])(
    "%j",
    async (match) => expect(await admit(rolloutOf(HTTP, { matches: [match] }))).toEqual({ warnings: [] }),
  );

  test("whatever a user's script takes on", async () => {
    const scripts = { ...scriptsIn("sluice"), data: { "lua.traffic.routing.ingress.nginx": "return {}" } };
    expect(await admit(byQuery, { scripts })).toEqual({ warnings: [] });
  });

  test("an update of a Rollout that was stored with the fault", async () => {
    const disabled = { ...byQuery, spec: { ...byQuery.spec, disabled: true } };
    expect(await admit(disabled, { oldObject: byQuery })).toEqual({
      warnings: [expect.stringContaining("cannot express")],
    });
  });
});
