// Finds out which controller serves an Ingress. Nothing is written on a guess: a controller that does not know the
// canary annotations would treat a canary Ingress as a second, full route.

import type { IngressClassSpec, IngressStatus } from "kubernetes-types/networking/v1.d.ts";
import { type Ingress, INGRESS } from "../../core/kinds.ts";
import type { KubeObject } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";

export const INGRESS_CLASS = { apiVersion: INGRESS.apiVersion, kind: "IngressClass" };

/** Annotation on an IngressClass: the class type that steers its Ingresses, whatever its controller is called. */
const CLASS_TYPE = "sluice.dev/class-type";

const TRAEFIK = "traefik.io/";

const CONTROLLERS: [controller: RegExp, classType: string][] = [
  // Any name with "nginx", since each further ingress-nginx in a cluster needs its own. F5's controller, at
  // nginx.org, has no canaries.
  [/^(?!nginx\.org\/).*nginx/, "nginx"],
  [/^higress\.io\//, "higress"],
  [/^mse\.alibabacloud\.com\//, "mse"],
  [/^ingress\.k8s\.alibabacloud\/alb$/, "aliyun-alb"],
  [/^ingress\.k8s\.aws\/alb$/, "aws-alb"],
];

/** Class names that identify their controller. `alb` does not: AWS and Alibaba Cloud both use it. */
const TELLING_NAME = /\b(nginx|higress|mse)\b/;

/** The Ingress belongs to a controller that we cannot steer. */
export class ForeignController extends Problem {}

/** No IngressClass says who serves the Ingress. Offline, it may just not be among the files. */
export class UnknownController extends Problem {}

/**
 * The IngressClass decides. If there is none, these do, in order: the release's `classType` (`stated`), the class's
 * name, and the type that a running release already uses (`inUse`).
 */
export function classTypeOf(
  ingress: Ingress,
  snapshot: Snapshot,
  { stated, inUse }: { stated?: string; inUse?: string } = {},
): string {
  const title = `Ingress ${ingress.metadata.name}`;
  const classes = classesOf(ingress, ingressClasses(snapshot));
  const types = new Set(classes.map(steeredAs));
  const [agreed] = types;
  const [first] = classes;
  if (first && types.size === 1) return agreed ?? refuse(title, first);
  if (stated && (!first || types.has(stated))) return stated;
  if (first) {
    const candidates = classes.map(({ metadata }) => metadata.name).sort();
    throw new Problem(
      `${title} may belong to IngressClass ${candidates.join(" or ")}: name one, in spec.ingressClassName alone`,
    );
  }
  const [name] = classNames(ingress);
  const told = TELLING_NAME.exec(name ?? "")?.[1] ?? inUse;
  if (told) return told;
  throw new UnknownController(
    `${title} ${name ? `has the class ${name}` : "names no class"}, and no IngressClass that Sluice can see says ` +
      "which controller serves it: set ingress.classType, or create the IngressClass",
  );
}

/**
 * Some controllers serve a class name that has no IngressClass. So a missing one is an error only where the
 * cluster has others, and no controller has given the Ingress an address.
 */
export function requireServed(ingress: Ingress, snapshot: Snapshot): void {
  const wanted = ingress.spec.ingressClassName;
  if (!wanted || (ingress.status as IngressStatus | undefined)?.loadBalancer?.ingress?.length) return;
  const known = ingressClasses(snapshot).map(({ metadata }) => metadata.name);
  if (known.length === 0 || known.includes(wanted)) return;
  throw new Problem(
    `Ingress ${ingress.metadata.name} names IngressClass ${wanted}, which does not exist: create it, or use ` +
      `one of ${known.sort().join(", ")}`,
  );
}

/**
 * The Ingress's class, if it names ingress-nginx but Traefik's nginx provider may be what serves it.
 * ingress-nginx labels the class that it installs. That proves nothing where Traefik is installed too, since those
 * who move keep the class.
 */
export function classInDoubt(ingress: Ingress, snapshot: Snapshot): KubeObject | undefined {
  const known = ingressClasses(snapshot);
  const hasTraefik = known.some((each) => controllerOf(each).startsWith(TRAEFIK));
  return classesOf(ingress, known).find((each) => {
    const { labels, annotations } = each.metadata;
    const isGenuine =
      annotations?.[CLASS_TYPE] || (!hasTraefik && labels?.["app.kubernetes.io/name"] === "ingress-nginx");
    return controllerOf(each) === "k8s.io/ingress-nginx" && !isGenuine;
  });
}

export function adviceToAnnotate({ metadata }: KubeObject): string {
  return `annotate IngressClass ${metadata.name} with ${CLASS_TYPE}=nginx`;
}

/** Controllers differ on whether the field or the older annotation wins. */
export function classNames({ metadata, spec }: Ingress): string[] {
  return [spec.ingressClassName, metadata.annotations?.["kubernetes.io/ingress.class"]].flatMap(
    (name) => name || [],
  );
}

/** Empty for a user who has rights in some namespaces only, and so may not list them. */
function ingressClasses(snapshot: Snapshot): KubeObject[] {
  const classes = attempt(() => snapshot.list(INGRESS_CLASS));
  return classes instanceof Problem ? [] : classes;
}

/**
 * The classes that the Ingress may belong to. If it names none and there is no default, any controller may be serving
 * it.
 */
function classesOf(ingress: Ingress, classes: KubeObject[]): KubeObject[] {
  const names = classNames(ingress);
  if (names.length > 0) return classes.filter(({ metadata }) => names.includes(metadata.name));
  const defaults = classes.filter(
    ({ metadata }) => metadata.annotations?.["ingressclass.kubernetes.io/is-default-class"] === "true",
  );
  return defaults.length > 0 ? defaults : classes;
}

function steeredAs(ingressClass: KubeObject): string | undefined {
  const known = CONTROLLERS.find(([pattern]) => pattern.test(controllerOf(ingressClass)));
  return ingressClass.metadata.annotations?.[CLASS_TYPE] || known?.[1];
}

function controllerOf({ spec }: KubeObject): string {
  return (spec as IngressClassSpec | undefined)?.controller ?? "";
}

function refuse(title: string, ingressClass: KubeObject): never {
  const controller = controllerOf(ingressClass);
  const routes = controller.startsWith(TRAEFIK) ? "an HTTPRoute or an IngressRoute" : "an HTTPRoute";
  throw new ForeignController(
    `${title} is served by ${controller}, whose Ingresses Sluice cannot split: use ${routes}. If it does read ` +
      `ingress-nginx's canary annotations, ${adviceToAnnotate(ingressClass)}`,
  );
}
