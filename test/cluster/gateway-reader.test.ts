import fc from "fast-check";
import { test } from "../support/cluster/fixtures.ts";
import { HTTP_ROUTES_ON_TRAEFIK as subject } from "../traffic/gateway-routes.ts";
import { expectReaderAgrees, steeredCases } from "../traffic/real-proxy.ts";

test("Traefik sends requests where the reader of HTTPRoutes says", async ({ app }) => {
  const requests = fc.sample(subject.requests, { numRuns: 25, seed: 1 });
  // Traefik 3.7.1 keeps one set of a backend's filters for each port of a Service, and the cases share those.
  const hasBackendFilters = ([{ spec }]) =>
    spec.rules.some(({ backendRefs }) => backendRefs.some(({ filters }) => filters));
  const cases = steeredCases(subject, 30).filter((objects) => !hasBackendFilters(objects));
  await expectReaderAgrees(app, { ...subject, cases, requests });
});
