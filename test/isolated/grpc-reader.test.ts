import fc from "fast-check";
import { test } from "../support/cluster/fixtures.ts";
import { GRPC_ROUTES_ON_TRAEFIK as subject } from "../traffic/gateway-routes.ts";
import { expectReaderAgrees, steeredCases } from "../traffic/real-proxy.ts";
import { Caller, GRPC_PORT } from "./grpc.ts";

test("Traefik sends calls where the reader of GRPCRoutes says", async ({ app, shared, defer }) => {
  const callers = new Map<string, Caller>();
  defer(() => callers.forEach((caller) => caller.close()));
  await expectReaderAgrees(app, {
    reader: subject.reader,
    cases: steeredCases(subject, 20),
    requests: fc.sample(subject.requests, { numRuns: 20, seed: 1 }),
    ports: [80, 81].map((port) => ({ name: `grpc-${port}`, port, targetPort: GRPC_PORT })),
    send({ host, path, headers }) {
      if (!callers.has(host)) callers.set(host, new Caller(shared.gatewayPort, host));
      return callers.get(host).call({ method: path, headers });
    },
  });
});
