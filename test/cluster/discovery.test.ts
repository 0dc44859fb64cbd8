import { DETACH } from "../../src/core/keys.ts";
import { HTTP_ROUTE, INGRESS, NAMESPACE } from "../../src/core/kinds.ts";
import { refOf } from "../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../src/core/writes.ts";
import { REFERENCE_GRANT } from "../../src/traffic/gateway/grants.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { awaitsApproval, labelled, policy, releaseIs, untouched } from "../support/cluster/policies.ts";
import { command, NO_DRAIN, runs, serves } from "../support/cluster/releases.ts";

const QUARTER = policy({ steps: [{ traffic: "25%", approval: true }] });

test("a route of another namespace is split under a grant, and handed back", async ({
  app,
  client,
  defer,
}) => {
  const edge = `${app.namespace}-edge`;
  const route: any = { ...app.httpRoute(), metadata: { namespace: edge, name: "all" } };
  route.spec.rules[0].backendRefs[0].namespace = app.namespace;
  const from = [{ group: "gateway.networking.k8s.io", kind: "HTTPRoute", namespace: edge }];
  const to = [{ group: "", kind: "Service", name: app.name }];
  const grant = { ...REFERENCE_GRANT, metadata: { name: app.name }, spec: { from, to } };
  await client.create({ ...NAMESPACE, metadata: { name: edge } });
  defer(() => client.delete(refOf(route)));
  await app.apply(QUARTER, labelled(app.deployment()), app.service(), grant, route);
  await app.available();
  await app.serving("v1");
  const written = await client.get<any>(refOf(route));

  const load = app.load();
  await app.setVersion("v2");
  const { spec } = await awaitsApproval(app, 1);
  expect(spec.routing.routes).toMatchObject([{ namespace: edge, name: "all" }]);
  await serves(app, "v2", 25);
  await command(app, { approve: { step: 1 } });
  await releaseIs(app, { phase: "Promoted" });
  expect((await load.stop()).failures).toEqual([]);

  const after = await client.get<any>(refOf(route));
  expect([after.spec, after.metadata.annotations]).toEqual([written.spec, undefined]);
  expect(after.metadata.managedFields.map(({ manager }) => manager)).not.toContain(FIELD_MANAGER);
  await untouched(app, [app.name], [REFERENCE_GRANT]);
  await untouched(app);
});

test("two routed Services get the same split, the second from mid-release on", async ({ app }) => {
  const admin = app.sibling("admin");
  const adminService = { ...admin.service(), spec: app.service().spec };
  await app.apply(QUARTER, labelled(app.deployment()), app.service(), app.httpRoute());
  await app.available();
  await app.serving("v1");
  const load = app.load();
  await app.setVersion("v2");
  await awaitsApproval(app, 1);

  await app.apply(adminService, admin.ingress());
  await admin.serving();
  const adminLoad = admin.load();
  await serves(admin, "v2", 25);
  await serves(app, "v2", 25);
  await command(app, { approve: { step: 1 } });
  await releaseIs(app, { phase: "Promoted" });
  await runs(app, { v2: 4 });
  expect([(await load.stop()).failures, (await adminLoad.stop()).failures]).toEqual([[], []]);
  await untouched(app, [app.name, admin.name]);
});

test("a route that cannot be steered holds the release, until it is detached", async ({ app }) => {
  const unknown = app.sibling("unknown").ingress();
  unknown.spec = {
    ingressClassName: "none",
    defaultBackend: { service: { name: app.name, port: { number: 80 } } },
  };
  const deployment = labelled(app.deployment({ podAnnotations: NO_DRAIN }));
  await app.apply(QUARTER, deployment, app.service(), app.httpRoute(), unknown);
  await app.available();
  await app.setVersion("v2");
  await releaseIs(app, {
    phase: "Held",
    message: expect.stringMatching(/Ingress unknown leads to Service shop/),
  });
  expect(await app.versions()).toEqual({ v1: 4 });

  await app.patch(INGRESS, { metadata: { annotations: { [DETACH]: "true" } } }, { name: "unknown" });
  await awaitsApproval(app, 1);
  await eventually(async () => expect((await app.get(HTTP_ROUTE)).spec.rules[0].backendRefs).toHaveLength(2));
});
