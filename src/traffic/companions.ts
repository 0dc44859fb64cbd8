// Companions are objects that a route needs before it can lead to the canary, such as a copy of the Service's TLS
// policy.
// They live as long as the canary Service. They are made a grace period before the first split, and removed one after
// the last.

import { canonical } from "../core/json.ts";
import { labelValue, safeHash } from "../core/names.ts";
import { isDeleting, type Kind, type KubeObject, mark, nameOf, sameKind } from "../core/objects.ts";
import { attempt, Problem } from "../core/problem.ts";
import { listWhere } from "../core/snapshot.ts";
import { copyJson } from "../core/values.ts";
import { create, edit, remove, type Write } from "../core/writes.ts";
import { extendsValue } from "./likeness.ts";
import { madeFor, reown, withoutToolMarks } from "./ownership.ts";
import type { CompanionCopy, Companions, RouteContext, Router } from "./router.ts";

/** Label on a copy: the Service whose release needs it. */
const COMPANION_OF = "sluice.dev/companion-of";

/** Annotation on a copy: the hash of the spec that we wrote, to which the API server may have added defaults. */
const WRITTEN = "sluice.dev/written-spec";

/** Whether any route has companions, which its proxy needs time to learn of. */
export function needsCompanions(routers: Router[]): boolean {
  return companionsOf(routers).some((companions) => {
    if ("edit" in companions) return true;
    const copies = attempt(() => companions.copies());
    return copies instanceof Problem || copies.length > 0;
  });
}

/** Throws a `Problem` if they are wanted and cannot be made. */
export function provideCompanions(routers: Router[], wanted: boolean): Write[] {
  const all = companionsOf(routers);
  const copiers = all.filter((companions) => "kind" in companions);
  return all.flatMap((companions) => {
    if ("edit" in companions) return companions.edit(wanted);
    const { kind, context } = companions;
    const ofKind = copiers.filter(
      (other) => other.context.stableService === context.stableService && sameKind(other.kind, kind),
    );
    if (ofKind[0] !== companions) return [];
    const copies = new Map(
      ofKind.flatMap((each) => (wanted ? each.copies() : [])).map((copy) => [copy.name, copy]),
    );
    const surplus = existingCopies(kind, context).filter(({ metadata }) => !copies.has(metadata.name));
    return [
      ...[...copies.values()].flatMap((copy) => keep(kind, copy, context)),
      ...surplus.filter((object) => !isDeleting(object)).map(remove),
    ];
  });
}

export function isCompanion({ metadata }: KubeObject): boolean {
  return metadata.labels?.[COMPANION_OF] !== undefined;
}

function companionsOf(routers: Router[]): Companions[] {
  return routers.flatMap(({ companions = [] }) => companions);
}

/** Empty if we may not list the kind. We cannot have made a copy then either. */
function existingCopies(kind: Kind, context: RouteContext): KubeObject[] {
  const { snapshot, namespace } = context;
  const all = attempt(() => listWhere(snapshot, { ...kind, namespace }, (each) => isOurCopy(each, context)));
  return all instanceof Problem ? [] : all;
}

export function isOurCopy({ metadata }: KubeObject, { stableService }: RouteContext): boolean {
  return metadata.labels?.[COMPANION_OF] === labelValue(stableService);
}

function keep(
  { apiVersion, kind }: Kind,
  { source, name, spec }: CompanionCopy,
  context: RouteContext,
): Write[] {
  const { snapshot, namespace, stableService, owners } = context;
  const written = safeHash(canonical(spec)).slice(0, 16);
  const object = snapshot.get({ apiVersion, kind, namespace, name });
  if (!object) {
    const labels = { ...withoutToolMarks(source.metadata.labels), [COMPANION_OF]: labelValue(stableService) };
    const annotations = { ...madeFor(context), [WRITTEN]: written };
    const metadata = { namespace, name, ownerReferences: owners, labels, annotations };
    return [create({ apiVersion, kind, metadata, spec: copyJson(spec) })];
  }
  if (!isOurCopy(object, context)) {
    throw new Problem(
      `${nameOf(object)} exists and was not made for this release, which needs the name for a copy of ` +
        `${nameOf(source)}: rename or delete it`,
    );
  }
  if (isDeleting(object)) throw new Problem(`${nameOf(object)} is still being deleted`);
  return edit(object, (draft) => {
    reown(draft, context);
    if (draft.metadata.annotations?.[WRITTEN] === written && extendsValue(draft.spec, spec)) return;
    draft.spec = copyJson(spec);
    mark(draft, "annotations", { [WRITTEN]: written });
  });
}
