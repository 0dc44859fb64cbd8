// The target groups behind an Ingress. The controller shows each as a TargetGroupBinding, which it makes once the
// rules name the group, and deletes once they no longer do.

import { type Service, SERVICE } from "../../../core/kinds.ts";
import { isDeleting, type KubeObject } from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { RouteContext } from "../../router.ts";
import { ALB, type Annotations } from "../matches.ts";

const TARGET_GROUP_BINDING = { apiVersion: "elbv2.k8s.aws/v1beta1", kind: "TargetGroupBinding" };

interface Binding extends KubeObject {
  spec: { serviceRef: { name: string; port: string | number }; targetType?: string };
  status?: { observedGeneration?: number };
}

/**
 * The annotations that configure the Service's target groups. Throws if the canary's groups could not be configured
 * alike.
 */
export function targetSettings(ingress: KubeObject, context: RouteContext): Annotations {
  const { snapshot, namespace, stableService: name } = context;
  const service = snapshot.get<Service>({ ...SERVICE, namespace, name });
  const own = service?.metadata.annotations ?? {};
  const settings = { ...ingress.metadata.annotations, ...own };
  const auth = Object.keys(own).find((key) => key.startsWith(`${ALB}auth-`));
  if (auth)
    throw new Problem(
      `AWS ignores ${auth} on Service ${name} while requests are shared; move it to the Ingress`,
    );
  if (service?.spec.type !== "LoadBalancer") return settings;
  // The IngressClass's parameters and the controller's flags can set the target type too. A binding shows the result.
  const type = bindingsOf(ingress, name, context)[0]?.spec.targetType ?? settings[`${ALB}target-type`];
  if (type === "ip") return settings;
  throw new Problem(
    `target type instance needs node ports, and the canary of a LoadBalancer Service has none; set ${ALB}target-type ` +
      `to ip, or make Service ${name} a NodePort`,
  );
}

/**
 * Set until each target group of the stable Service has a counterpart with the canary's pods registered. A binding
 * gets its status only then, and only once the pods that have its readiness gate are healthy.
 */
export function awaitedTargets(
  ingress: KubeObject,
  ports: string[],
  context: RouteContext,
): string | undefined {
  const { stableService, canaryService } = context;
  const portOf = ({ spec }: Binding): string => String(spec.serviceRef.port);
  const ready = bindingsOf(ingress, canaryService, context)
    .filter((binding) => binding.status?.observedGeneration !== undefined && !isDeleting(binding))
    .map(portOf);
  const cold = bindingsOf(ingress, stableService, context)
    .map(portOf)
    .find((port) => ports.includes(port) && !ready.includes(port));
  return cold && `waiting for AWS to register Service ${canaryService}, port ${cold}, in a target group`;
}

/** Set while the load balancer may still have a rule that leads to the canary. */
export function lingeringTargets(ingress: KubeObject, context: RouteContext): string | undefined {
  const binding = bindingsOf(ingress, context.canaryService, context).find((each) => !isDeleting(each));
  return binding && `waiting for AWS to take TargetGroupBinding ${binding.metadata.name} out of its rules`;
}

/** A binding's labels name its Ingress, or only the group that the Ingress is in. */
function bindingsOf(
  { metadata }: KubeObject,
  service: string,
  { snapshot, namespace }: RouteContext,
): Binding[] {
  const group = metadata.annotations?.[`${ALB}group.name`];
  return snapshot
    .list<Binding>({ ...TARGET_GROUP_BINDING, namespace })
    .filter(({ metadata: { labels }, spec }) => {
      const stack = labels?.["ingress.k8s.aws/stack"];
      // Without the annotation, any group counts, since the IngressClass's parameters may name the group instead.
      const isGroup = stack !== undefined && (group ?? stack) === stack;
      return (
        spec.serviceRef.name === service &&
        (isGroup || labels?.["ingress.k8s.aws/stack-name"] === metadata.name)
      );
    });
}
