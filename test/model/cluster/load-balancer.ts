// A stand-in for the AWS Load Balancer Controller. It takes up each change to its Ingress late: first the rules, and
// then the bindings that fill their target groups.

import { INGRESS } from "../../../src/core/kinds.ts";
import { controllerOf, controllerReference, isControlledBy, refOf } from "../../../src/core/objects.ts";
import { readAws } from "../../traffic/aws-reader.ts";
import { Violation } from "../promises/violation.ts";
import { NAMESPACE, type World } from "../world.ts";

export const AWS_CLASS = "aws-alb";
export const LOAD_BALANCER_LAG_MS = 8000;

const REGISTRATION_MS = 2000;
const HEALTH_CHECK_MS = 15_000;
const BINDING = { apiVersion: "elbv2.k8s.aws/v1beta1", kind: "TargetGroupBinding" };

/** Where each kind of request goes: one with no special header, and one that meets the steps' match. */
export function destinationsOf(ingress) {
  const tested = Object.entries<string>(ingress.metadata.annotations ?? {})
    .filter(([key]) => key.includes("/conditions."))
    .flatMap(([, text]) =>
      JSON.parse(text).map(({ httpHeaderConfig: test }) => [test.httpHeaderName, test.values[0]]),
    );
  const request = { host: ingress.spec.rules[0].host, path: "/", method: "GET", query: {} };
  return [{}, Object.fromEntries(tested)].map((headers) => readAws([ingress], { ...request, headers }));
}

export function runLoadBalancer(world: World): void {
  const { cluster } = world;
  /** When the canary's target group has, or will have, a healthy target. */
  let healthyAt = Number.POSITIVE_INFINITY;

  function takeUp(ingress): void {
    const destinations = destinationsOf(ingress).flat();
    const named = new Set(destinations.map(({ service }) => service));
    // Target groups are in AWS, and outlast a loss of the cluster's objects.
    const soonest = world.now + REGISTRATION_MS + HEALTH_CHECK_MS;
    healthyAt = named.has("web-canary") ? Math.min(healthyAt, soonest) : Number.POSITIVE_INFINITY;
    // A restore brings bindings back with no owner, and they are made anew.
    for (const binding of cluster.list<any>(BINDING))
      if (!isControlledBy(binding, ingress) || !named.delete(binding.metadata.name))
        cluster.delete(refOf(binding));
    for (const name of named) bind(name, ingress);
    const isUsed = destinations.some(({ service, share }) => service === "web-canary" && share > 0);
    if (isUsed && world.now < healthyAt)
      throw new Violation("No dropped request", "a rule leads to a target group with no healthy target yet");
  }

  function bind(name: string, ingress): void {
    const metadata = {
      namespace: NAMESPACE,
      name,
      labels: { "ingress.k8s.aws/stack-name": "web" },
      ownerReferences: [controllerReference(ingress)],
    };
    cluster.add({ ...BINDING, metadata, spec: { serviceRef: { name, port: 80 }, targetType: "ip" } });
    world.after(REGISTRATION_MS, () => {
      const binding = world.get(BINDING, name);
      if (binding) cluster.assign(refOf(binding), { status: { observedGeneration: 1 } }, "aws");
    });
  }

  world.listen(({ old, object, gone }) => {
    const isStray = object.kind === BINDING.kind && !controllerOf(object);
    const ingress = isStray ? world.get(INGRESS) : object;
    if (gone || ingress?.kind !== INGRESS.kind || ingress.spec.ingressClassName !== AWS_CLASS) return;
    world.after(old || isStray ? LOAD_BALANCER_LAG_MS : 0, () => takeUp(ingress));
  });
}
