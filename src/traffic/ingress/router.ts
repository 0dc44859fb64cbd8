import type { IngressStatus } from "kubernetes-types/networking/v1.d.ts";
import { INGRESS, type Ingress } from "../../api/kinds.ts";
import { derivedName } from "../../api/names.ts";
import { isDeleting, mark } from "../../api/objects.ts";
import { notFound, Problem } from "../../api/problem.ts";
import type { Split } from "../../api/split.ts";
import { create, edit, remove, type Write } from "../../api/writes.ts";
import { scriptEditor, scriptKey } from "../custom/scripted.ts";
import { inPlaceRouter } from "../in-place.ts";
import { isOurs, madeFor, reown, withoutClaims } from "../ownership.ts";
import type { NamedRoute, Provider, RouteContext, Router, Steering } from "../router.ts";
import { findScript } from "../scripts.ts";
import { reachesCanary } from "../splits.ts";
import { abilitiesOf, annotatorFor } from "./annotate.ts";
import { CLASSES, isCanaryKey } from "./classes.ts";
import { canarySpec } from "./copy.ts";

/** Annotation on a canary Ingress: the labels and annotations that we set. Others' are left alone. */
const WRITTEN_KEYS = "sluice.dev/written-keys";

const INGRESS_CLASS = { apiVersion: INGRESS.apiVersion, kind: "IngressClass" };

export const INGRESSES: Provider = {
  kinds: [INGRESS],
  abilities: [...CLASSES.values()].map(({ abilities }) => abilities),
  resources: { copied: ["ingresses.networking.k8s.io"], observed: ["ingressclasses.networking.k8s.io"] },
  router: (route, context) =>
    route.type === "object" && findScript(scriptKey(route), context)
      ? inPlaceRouter(route, scriptEditor(context), context)
      : ingressRouter(route, context),
};

/** Steers through a second Ingress that the controller merges with the user's, which is never written. */
function ingressRouter(route: NamedRoute, context: RouteContext): Router {
  const { snapshot, namespace, owners } = context;
  const canaryName = derivedName(route.name, "canary");
  const read = (name: string): Ingress | undefined => snapshot.get<Ingress>({ ...INGRESS, namespace, name });

  function stableIngress(): Ingress {
    const stable = read(route.name);
    if (stable) return stable;
    throw notFound(`Ingress ${route.name}`, namespace);
  }

  /** Kruise Rollouts does not shorten long names, so one that it left may have the full name. */
  function ourCanary(): Ingress | undefined {
    return [read(`${route.name}-canary`), read(canaryName)].find((found) => found && isOurs(found, context));
  }

  function requireFreeName(): void {
    if (ourCanary() || !read(canaryName)) return;
    throw new Problem(`Ingress ${canaryName} exists and was not made for this release: rename or delete it`);
  }

  function canaryFor(split: Split): Ingress {
    const stable = stableIngress();
    const annotate = annotatorFor(route.classType || "nginx", context);
    const spec = canarySpec(stable, context);
    const labels = withoutClaims(stable.metadata.labels);
    const annotations = annotate(withoutClaims(stable.metadata.annotations), split);
    const written = Object.keys({ ...labels, ...annotations }).sort();
    const metadata = {
      namespace,
      name: canaryName,
      ownerReferences: owners,
      labels,
      annotations: { ...annotations, ...madeFor(context), [WRITTEN_KEYS]: written.join(",") },
    };
    return { ...INGRESS, metadata, spec };
  }

  return {
    abilities: () => abilitiesOf(route.classType || "nginx", context),

    check(splits): void {
      for (const split of [{ weight: 0 }, ...splits]) canaryFor(split);
      requireFreeName();
      requireIngressClass(stableIngress(), context);
    },

    steer(split): Steering {
      const canary = ourCanary();
      if (!split) return { writes: canary && !isDeleting(canary) ? [remove(canary)] : [] };
      // At 0% none is made, but one that exists stays: clients read its weight.
      if (!canary && !reachesCanary(split)) return { writes: [] };
      requireFreeName();
      if (!canary) return { writes: [create(canaryFor(split))] };
      if (isDeleting(canary)) {
        return { writes: [], pending: `Ingress ${canary.metadata.name} is still being deleted` };
      }
      return { writes: update(canary, canaryFor(split), context) };
    },
  };
}

function update(canary: Ingress, wanted: Ingress, context: RouteContext): Write[] {
  const written = canary.metadata.annotations?.[WRITTEN_KEYS]?.split(",");
  const isStale = (key: string): boolean => !written || written.includes(key) || isCanaryKey(key);
  return edit(canary, (draft) => {
    draft.spec = wanted.spec;
    reown(draft, context);
    for (const field of ["labels", "annotations"] as const) {
      const stale = Object.keys(draft.metadata[field] ?? {}).filter(isStale);
      mark(draft, field, {
        ...Object.fromEntries(stale.map((key) => [key, undefined])),
        ...wanted.metadata[field],
      });
    }
  });
}

/**
 * Some controllers serve a class name that has no IngressClass. So a missing one is an error only where the
 * cluster has others, and no controller has given the Ingress an address.
 */
function requireIngressClass(ingress: Ingress, { snapshot }: RouteContext): void {
  const wanted = ingress.spec.ingressClassName;
  if (!wanted || (ingress.status as IngressStatus | undefined)?.loadBalancer?.ingress?.length) return;
  let known: string[];
  try {
    known = snapshot.list(INGRESS_CLASS).map(({ metadata }) => metadata.name);
  } catch (error) {
    // An installation confined to namespaces may not read them.
    if (error instanceof Problem) return;
    throw error;
  }
  if (known.length === 0 || known.includes(wanted)) return;
  throw new Problem(
    `Ingress ${ingress.metadata.name} names IngressClass ${wanted}, which does not exist: create it, or use ` +
      `one of ${known.sort().join(", ")}`,
  );
}
