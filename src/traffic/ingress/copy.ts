// Steers through a second Ingress that the controller merges with the user's, which is never written.

import type { HTTPIngressPath, IngressSpec } from "kubernetes-types/networking/v1.d.ts";
import { type Ingress, INGRESS } from "../../core/kinds.ts";
import { derivedName } from "../../core/names.ts";
import { isDeleting, mark } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Split } from "../../core/split.ts";
import { create, edit, remove, type Write } from "../../core/writes.ts";
import { isOurs, madeFor, reown, withoutToolMarks } from "../ownership.ts";
import type { RouteContext, Router, Steering } from "../router.ts";
import { reachesCanary } from "../splits.ts";
import type { Annotator } from "./annotate.ts";
import { isCanaryKey } from "./classes.ts";
import { noBackend } from "./paths.ts";

/** Annotation on a canary Ingress: the keys of the labels and annotations that we set. Any others are left alone. */
const WRITTEN_KEYS = "sluice.dev/written-keys";

export function copyRouter(
  original: { name: string; read(): Ingress },
  { abilities, annotate }: Annotator,
  context: RouteContext,
): Router {
  const { snapshot, namespace, owners } = context;
  const name = derivedName(stemOf(original.name, context), "canary");

  function requireFreeName(): void {
    if (ourCopy(original.name, context) || !snapshot.get({ ...INGRESS, namespace, name })) return;
    throw new Problem(`Ingress ${name} exists and was not made for this release: rename or delete it`);
  }

  function canaryFor(split: Split): Ingress {
    const stable = original.read();
    const labels = withoutToolMarks(stable.metadata.labels);
    const annotations = annotate(stable, split);
    const written = Object.keys({ ...labels, ...annotations }).sort();
    const metadata = {
      namespace,
      name,
      ownerReferences: owners,
      labels,
      annotations: { ...annotations, ...madeFor(context), [WRITTEN_KEYS]: written.join(",") },
    };
    return { ...INGRESS, metadata, spec: canarySpec(stable, context) };
  }

  return {
    abilities: () => abilities,

    check(splits): void {
      for (const split of [{ weight: 0 }, ...splits]) canaryFor(split);
      requireFreeName();
    },

    steer(split): Steering {
      if (!split) return { writes: dropCopy(original.name, context) };
      const canary = ourCopy(original.name, context);
      // No canary Ingress is made for 0%. One that exists stays, since clients read its weight.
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

export function dropCopy(original: string, context: RouteContext): Write[] {
  const canary = ourCopy(original, context);
  return canary && !isDeleting(canary) ? [remove(canary)] : [];
}

/** Kruise Rollouts does not shorten long names, so one that it left may have the full name. */
export function ourCopy(original: string, context: RouteContext): Ingress | undefined {
  const { snapshot, namespace } = context;
  const stem = stemOf(original, context);
  return [`${stem}-canary`, derivedName(stem, "canary")]
    .map((name) => snapshot.get<Ingress>({ ...INGRESS, namespace, name }))
    .find((found) => found && isOurs(found, context));
}

/** Where several Services of one Ingress may be split at once, each has a canary Ingress with its own paths. */
function stemOf(original: string, { isDiscovered, stableService }: RouteContext): string {
  return isDiscovered && original !== stableService ? `${original}-${stableService}` : original;
}

/**
 * The user's paths to the stable Service, pointed at the canary Service.
 * The default backend is left out: ingress-nginx would pair it with every path that has no host, whatever its
 * Service, or else ignore the whole canary Ingress.
 */
function canarySpec(stable: Ingress, context: RouteContext): IngressSpec {
  const redirect = ({ backend: { service }, ...path }: HTTPIngressPath): HTTPIngressPath[] =>
    service?.name === context.stableService
      ? [{ ...path, backend: { service: { ...service, name: context.canaryService } } }]
      : [];
  const { defaultBackend: _default, rules: stableRules = [], ...rest } = stable.spec;
  const rules = stableRules.flatMap((rule) => {
    const paths = (rule.http?.paths ?? []).flatMap(redirect);
    return paths.length > 0 ? [{ ...rule, http: { paths } }] : [];
  });
  if (rules.length === 0) throw noBackend(stable, context);
  return { ...rest, rules };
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
