// Ingresses behind real Traefik, which serves the class `nginx` as ingress-nginx would, and `traefik` in its own way.
import fc from "fast-check";
import { INGRESS, ROLLOUT } from "../../src/core/kinds.ts";
import { eventually, expect, shareOf, test } from "../support/cluster/fixtures.ts";
import { ingressClass, TRAEFIK } from "../support/manifests/ingress-classes.ts";
import { BY_WEIGHT, refTo, release } from "../support/cluster/routed-release.ts";
import { ingressPath } from "../support/manifests/routes.ts";
import { AWS_INGRESSES, PORTABLE_NGINX_INGRESSES } from "../traffic/ingresses.ts";
import { expectReaderAgrees, steeredCases } from "../traffic/real-proxy.ts";

const user = (value) => ({ headers: [{ name: "user", value }] });

const ingressOf = (name, host, paths, ingressClassName = "nginx") => ({
  ...INGRESS,
  metadata: { name },
  spec: { ingressClassName, rules: [{ host, http: { paths } }] },
});

test("an Ingress of Traefik's own is refused before any pod starts", async ({ app, client }) => {
  await client.apply(ingressClass("traefik", TRAEFIK));
  const routes = [ingressOf("shop", app.host, [ingressPath("/", "shop")], "traefik")];
  const routing = { ingress: { name: "shop", classType: "nginx" } };
  const { expectUntouched } = await release(app, { routes, routing, steps: [BY_WEIGHT] });

  const { message } = await eventually(async () => {
    const { status } = await app.get(ROLLOUT);
    return (status.currentStepState === "StepPaused" || status.message.includes("traefik.io")) && status;
  });
  await app.serving();
  expect((await app.sample(40)).versions).toEqual({ v1: 40 });
  expect(message).toMatch(/served by traefik.io\/ingress-controller.*use an HTTPRoute/);
  expect(await app.versions()).toEqual({ v1: 1 });
  await expectUntouched();
});

test("two Ingresses send the canary each tester, and no request of another Service", async ({ app }) => {
  const blog = app.sibling("blog");
  await blog.apply(blog.deployment({ replicas: 1, version: "blog" }), blog.service());
  const hosts = [app.host, `second.${app.host}`];
  const routes = [
    ingressOf("shop", hosts[0], [ingressPath("/", "shop")]),
    ingressOf("second", hosts[1], [ingressPath("/shop", "shop", { name: "http" }), ingressPath("/", "blog")]),
  ];
  const testers = ["ann@example.com", "cn=bob, o=shop"];
  const { expectEnd } = await release(app, {
    routes,
    routing: { ingress: { name: "shop" }, customNetworkRefs: [refTo(routes[1])] },
    steps: [{ replicas: 1, matches: testers.map(user) }, BY_WEIGHT],
  });
  const ours = hosts.map((host) => ({ host, path: "/shop" }));
  const versionsFor = async (request, value) =>
    Object.keys((await app.sample(10, { ...request, headers: { user: value } })).versions);

  await app.step(1);
  for (const request of ours) {
    for (const value of testers) await app.serving("v2", { ...request, headers: { user: value } });
    for (const value of ["ann@example-com", "xann@example.com", "cn=bob", "always"])
      expect(await versionsFor(request, value), value).toEqual(["v1"]);
  }
  await app.serving("blog", { host: hosts[1] });
  expect(await versionsFor({ host: hosts[1] }, testers[0])).toEqual(["blog"]);
  await app.approve();

  await app.step(2);
  for (const request of ours)
    await eventually(async () =>
      expect(Math.abs(shareOf(await app.sample(50, request), "v2") - 20)).toBeLessThan(5),
    );
  await app.approve();
  await expectEnd("v2");
  expect((await app.list(INGRESS)).map(({ metadata }) => metadata.name)).toEqual(["second", "shop"]);
});

test("Traefik sends requests where the reader of ingress-nginx says", async ({ app }) => {
  const { reader, requests } = PORTABLE_NGINX_INGRESSES;
  const cases = structuredClone(steeredCases(PORTABLE_NGINX_INGRESSES, 8));
  // A canary joins every path of the namespace that has the same Service and port, so each case has its own ports.
  const portOf = (index, named) => ({
    name: `p${index}-${named}`,
    port: 100 + 2 * index + Number(named),
    targetPort: 8080,
  });
  for (const [index, objects] of cases.entries()) {
    for (const { backend } of objects.flatMap(({ spec }) => spec.rules.flatMap(({ http }) => http.paths))) {
      const { name, port } = portOf(index, "name" in backend.service.port);
      backend.service.port = "name" in backend.service.port ? { name } : { number: port };
    }
  }
  const ports = cases.flatMap((_, index) => [false, true].map((named) => portOf(index, named)));
  await expectReaderAgrees(app, {
    reader,
    cases,
    ports,
    requests: fc.sample(requests, { numRuns: 25, seed: 1 }),
  });
});

test("the API server accepts what is written for AWS", async ({ app }) => {
  const ingresses = steeredCases(AWS_INGRESSES, 12).flat();
  expect(JSON.stringify(ingresses)).toMatch(/(?=.*-match-)(?=.*-port-)(?=.*-action-)/);
  for (const [index, { metadata, spec }] of ingresses.entries()) {
    const { annotations } = metadata;
    await app.apply({
      ...INGRESS,
      metadata: { name: `aws-${index}`, annotations },
      spec: { ...spec, ingressClassName: "aws" },
    });
  }
});
