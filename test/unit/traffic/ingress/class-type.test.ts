import { expect, test } from "vitest";
import { routingOf } from "../../../../src/apis/kruise/routing.ts";
import { Problem } from "../../../../src/core/problem.ts";
import { classTypeOf } from "../../../../src/traffic/ingress/class-type.ts";
import { CONTROLLERS, ingressClass, TRAEFIK } from "../../../support/manifests/ingress-classes.ts";
import { ingress, ingressPath, RouteBench } from "../../../support/manifests/routes.ts";

const rules = [{ host: "a", http: { paths: [ingressPath("/", "web")] } }];
const of = (ingressClassName?, annotation?) =>
  ingress(
    { ingressClassName, rules },
    annotation && { annotations: { "kubernetes.io/ingress.class": annotation } },
  );
const DEFAULT = { annotations: { "ingressclass.kubernetes.io/is-default-class": "true" } };
const [nginx, aws, traefik] = [
  ingressClass("public", CONTROLLERS.nginx),
  ingressClass("alb", CONTROLLERS["aws-alb"]),
  ingressClass("edge", TRAEFIK),
];
const typeOf = (object, classes, stated?) => classTypeOf(object, { list: () => classes }, { stated });

test.each([
  ...Object.entries(CONTROLLERS).map(([type, controller]) => [
    type,
    of("x"),
    [ingressClass("x", controller)],
    undefined,
  ]),
  ["nginx", of("x"), [ingressClass("x", "k8s.io/internal-ingress-nginx")], undefined],
  ["aws-alb", of("alb"), [nginx, aws], "nginx"],
  ["aws-alb", of(undefined, "alb"), [nginx, aws], undefined],
  ["aws-alb", of(), [nginx, ingressClass("alb", CONTROLLERS["aws-alb"], DEFAULT)], undefined],
  ["nginx", of(), [nginx], undefined],
  ["nginx", of(), [nginx, traefik], "nginx"],
  ["nginx", of(undefined, "nginx"), [traefik], undefined],
  ["nginx", of("nginx-internal"), [], undefined],
  ["aliyun-alb", of("alb"), [], "aliyun-alb"],
  [
    "mse",
    of("x"),
    [ingressClass("x", "example.com/x", { annotations: { "sluice.dev/class-type": "mse" } })],
    undefined,
  ],
])("%#: the class type is %s", (type, object, classes, stated) => {
  expect(typeOf(object, classes, stated)).toBe(type);
});

test.each([
  ["use an HTTPRoute or an IngressRoute", of("edge"), [traefik], "nginx"],
  ["served by traefik.io", of(), [nginx, ingressClass("edge", TRAEFIK, DEFAULT)], "nginx"],
  ["served by nginx.org", of("nginx"), [ingressClass("nginx", "nginx.org/ingress-controller")], undefined],
  ["may belong to IngressClass edge or public", of(), [nginx, traefik], undefined],
  ["may belong to IngressClass alb or public", of("public", "alb"), [nginx, aws], undefined],
  ["has the class alb, and no IngressClass", of("alb"), [], undefined],
  ["names no class", of(), [], undefined],
])("an Ingress is refused: %s", (cause, object, classes, stated) => {
  expect(() => typeOf(object, classes, stated)).toThrow(cause);
});

test("without the right to read IngressClasses, the name or classType decides", () => {
  const snapshot = {
    list() {
      throw new Problem("forbidden");
    },
  };
  expect([
    classTypeOf(of("nginx"), snapshot),
    classTypeOf(of("alb"), snapshot, { stated: "aws-alb" }),
  ]).toEqual(["nginx", "aws-alb"]);
  expect(() => classTypeOf(of("alb"), snapshot)).toThrow("set ingress.classType");
});

const SCRIPT = "return { weight = obj.weight }";

test("a script is taken at its word for any controller, unless it is the one for nginx", async () => {
  const scripts = { "lua.traffic.routing.ingress.own": SCRIPT, "lua.traffic.routing.ingress.nginx": SCRIPT };
  const [own, common] = ["own", "nginx"].map(
    (classType) => new RouteBench(of("edge"), { scripts, classType }),
  );
  for (const { cluster } of [own, common]) cluster.add(traefik);
  await own.steer({ weight: 5 });
  expect(own.canaryIngress.metadata.annotations.weight).toBe("5");
  await expect(common.check()).rejects.toThrow("served by traefik.io");
});

/** As a release that an earlier Sluice began, which made a copy whatever the class. */
async function copiedFor(foreignClass) {
  const route = new RouteBench(of(foreignClass.metadata.name), { classType: "nginx" });
  await route.steer({ weight: 5 });
  expect(route.canaryIngress).toBeDefined();
  route.cluster.add(foreignClass);
  return route;
}

test("a copy that Traefik would take for a full route is removed, and the step is refused", async () => {
  const route = await copiedFor(traefik);
  await expect(route.steer({ weight: 5 })).rejects.toThrow("served by traefik.io");
  expect(route.canaryIngress).toBeUndefined();
  expect(await route.steer(undefined)).toEqual([]);
});

test("a release that has its copy goes on, though nothing says which controller it is for", async () => {
  const route = new RouteBench(of("nginx"));
  await route.steer({ weight: 5 });
  route.edit(({ spec }) => delete spec.ingressClassName);
  await route.check({ weight: 50 });
  await route.steer({ weight: 50 });
  expect(route.canaryIngress.metadata.annotations["nginx.ingress.kubernetes.io/canary-weight"]).toBe("50");
  await route.steer(undefined);
  await expect(route.check()).rejects.toThrow("names no class");
});

test("a copy for AWS gives way to actions, which are handed back even once the class is gone", async () => {
  const route = await copiedFor(aws);
  await route.steer({ weight: 5 });
  expect(route.canaryIngress).toBeUndefined();
  expect(JSON.stringify(route.content.annotations)).toContain("web-canary");
  route.cluster.delete({ ...aws, name: "alb" });
  await route.steer(undefined);
  expect([route.content.spec, route.content.annotations ?? {}]).toEqual([of("alb").spec, {}]);
});

test("an Ingress that is listed twice is steered once", () => {
  const customNetworkRefs = ["web", "more"].map((name) => ({
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    name,
  }));
  const { routes } = routingOf({ service: "web", ingress: { name: "web" }, customNetworkRefs }, true);
  expect(routes.map(({ name }) => name)).toEqual(["more", "web"]);
});
