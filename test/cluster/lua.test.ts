// Users' scripts, run by the built controller.
import { CONFIG_MAP, ROLLOUT, SERVICE } from "../../src/core/kinds.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { serveOpenKinds } from "../support/cluster/open-crds.ts";
import {
  BY_HEADER,
  BY_WEIGHT,
  canaryAnnotations,
  refTo,
  release,
} from "../support/cluster/routed-release.ts";

const SPLITTER = { apiVersion: "scripts.sluice.test/v1", kind: "Splitter" };
const ingressKey = (classType) => `lua.traffic.routing.ingress.${classType}`;

const INGRESS_SCRIPT = `
  local annotations = obj.annotations or {}
  annotations["nginx.ingress.kubernetes.io/canary"] = "true"
  annotations["nginx.ingress.kubernetes.io/canary-weight"] = obj.weight
  annotations["example.test/to"] = string.format("%s at %s", obj.canaryService, obj.weight / 2)
  return annotations`;

/** Each key has a field manager of its own, so the cases can share the one ConfigMap. */
function setScript(client, key, source?) {
  const metadata = { namespace: "kruise-rollout", name: "kruise-rollout-configuration" };
  return client.apply({ ...CONFIG_MAP, metadata, data: { [key]: source } }, { fieldManager: key });
}

async function releaseByScript(app, client, source) {
  await setScript(client, ingressKey(app.name), source);
  const routing = { ingress: { name: app.name, classType: app.name } };
  return release(app, { routes: [app.ingress()], routing, steps: [BY_WEIGHT] });
}

test("a script steers a custom object, which is handed back without it", async ({ app, client }) => {
  const key = "lua.traffic.routing.Splitter.scripts.sluice.test";
  await serveOpenKinds(client, [SPLITTER]);
  const source = `
    local spec = obj.data.spec
    if obj.matches then
      spec.when = json.encode(obj.matches[1].headers)
    elseif obj.canaryWeight > 0 then
      spec.to[1].weight = obj.stableWeight
      table.insert(spec.to, { service = obj.canaryService, weight = obj.canaryWeight })
    end
    obj.data.labels = { steered = "yes" }
    return obj.data`;
  await setScript(client, key, source);
  const splitter = { ...SPLITTER, metadata: { name: "shop" }, spec: { to: [{ service: "shop" }], tls: {} } };
  const routing = { customNetworkRefs: [refTo(splitter)] };
  const { expectEnd } = await release(app, { routes: [splitter], routing, steps: [BY_HEADER, BY_WEIGHT] });

  await app.step(1);
  expect(await app.get(SPLITTER)).toMatchObject({
    metadata: { labels: { steered: "yes" } },
    spec: { ...splitter.spec, when: '[{"name":"user","type":"Exact","value":"ann"}]' },
  });
  await app.approve();

  await app.step(2);
  const to = [
    { service: "shop", weight: 80 },
    { service: "shop-canary", weight: 20 },
  ];
  expect((await app.get(SPLITTER)).spec).toEqual({ to, tls: {} });

  await setScript(client, key);
  await app.setVersion("v1");
  await expectEnd("v1");
});

const FAULTS = {
  loops: ["\nwhile true do end", "failed at line 2: it ran for more than 1 s"],
  hoards: [
    '\n\nlocal all = "x" while true do all = all .. all end',
    "failed at line 3: it used more than 16 MiB",
  ],
  throws: ['\nerror("no such tenant")', "failed at line 2: no such tenant"],
  babbles: ["return { weight = 20 }", 'returned annotations in which "weight" is not a string'],
};

test("a faulty script stops its own Rollout and nothing else, until it is mended", async ({
  app,
  client,
}) => {
  const faulty = await Promise.all(
    Object.entries(FAULTS).map(async ([name, [source, fault]]) => {
      const each = app.sibling(name);
      return { each, fault, ...(await releaseByScript(each, client, source)) };
    }),
  );

  const sound = app.sibling("sound");
  const { expectEnd } = await releaseByScript(sound, client, INGRESS_SCRIPT);
  await sound.step(1);
  expect(await canaryAnnotations(sound)).toMatchObject({ "example.test/to": "sound-canary at 10" });
  await sound.serving("v2");
  await expect(app.apply(app.rollout({ steps: [] }))).rejects.toThrow("spec.strategy.canary.steps: ");
  await sound.approve();

  for (const { each, fault, expectUntouched } of faulty) {
    await eventually(async () => {
      const { message } = (await each.get(ROLLOUT)).status;
      expect(message).toContain(`Script ${ingressKey(each.name)} ${fault}`);
    });
    await expectUntouched();
    expect(await each.versions()).toEqual({ v1: 1 });
    expect((await each.get(SERVICE)).spec.selector).toEqual({ app: each.name });
  }

  const [looping, hoarding, throwing] = faulty;
  await setScript(client, ingressKey(looping.each.name), INGRESS_SCRIPT);
  await hoarding.each.setVersion("v1");
  await throwing.each.delete(ROLLOUT);
  await Promise.all([
    looping.each.step(1),
    hoarding.expectEnd("v1"),
    eventually(async () => (await throwing.each.find(ROLLOUT)) === undefined),
    expectEnd("v2"),
  ]);
});
