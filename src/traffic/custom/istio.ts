import { ORIGINAL_SPEC } from "../../api/kruise/keys.ts";
import type { Split } from "../../api/split.ts";
import { type KubeObject, nameOf } from "../../api/objects.ts";
import { type Abilities, ANY_CHANGE, ANY_PATH, ANY_VALUE } from "../abilities.ts";
import { type Content, contentOf, type Editor, inPlaceRouter } from "../in-place.ts";
import { ownsCanaryService } from "../ownership.ts";
import type { Provider, RouteContext } from "../router.ts";
import { isSteeredByAnother, readContent, requireFree, withOriginal, withoutRecords } from "./original.ts";
import { CANARY_SUBSET, joinRoutes, splitRoutes, type VirtualServiceSpec } from "./virtual-service.ts";

interface DestinationRuleSpec {
  subsets?: { name: string; labels?: Record<string, string> }[];
}

const VIRTUAL_SERVICE_ABILITIES: Abilities = {
  name: "Istio VirtualService",
  weights: true,
  headers: ANY_VALUE,
  queryParams: ANY_VALUE,
  paths: ANY_PATH,
  alternatives: true,
  headerModifier: ANY_CHANGE,
  weightBesideMatches: false,
};

export const ISTIO: Provider = {
  kinds: ["VirtualService", "DestinationRule"].map((kind) => ({
    apiVersion: "networking.istio.io/v1beta1",
    kind,
  })),
  abilities: [VIRTUAL_SERVICE_ABILITIES],
  resources: { edited: ["virtualservices.networking.istio.io", "destinationrules.networking.istio.io"] },
  router(route, context) {
    const editor =
      route.kind === "VirtualService"
        ? { ...virtualServiceEditor(context), abilities: () => VIRTUAL_SERVICE_ABILITIES }
        : destinationRuleEditor(context);
    return inPlaceRouter(route, editor, context);
  },
};

function virtualServiceEditor(context: RouteContext): Editor {
  return istioEditor<VirtualServiceSpec>(context, {
    split: (spec, split, title) => splitRoutes(spec, split, title, context),
    join: (spec, original) =>
      original || ownsCanaryService(context) ? joinRoutes(spec, original ?? {}, context) : spec,
  });
}

function destinationRuleEditor(context: RouteContext): Editor {
  const hasCanary = ({ subsets = [] }: DestinationRuleSpec): boolean =>
    subsets.some(({ name }) => name === CANARY_SUBSET);
  const subset = { name: CANARY_SUBSET, labels: { "istio.service.tag": "gray" } };
  return istioEditor<DestinationRuleSpec>(context, {
    split: (spec) => (hasCanary(spec) ? spec : { ...spec, subsets: [...(spec.subsets ?? []), subset] }),
    join(spec, original) {
      if (!original || hasCanary(original) || !hasCanary(spec)) return spec;
      const subsets = (spec.subsets ?? []).filter(({ name }) => name !== CANARY_SUBSET);
      return { ...spec, subsets: subsets.length > 0 || original.subsets ? subsets : undefined };
    },
  });
}

interface SpecEditor<Spec> {
  split(spec: Spec, split: Split, title: string): Spec;
  /** Takes out what `split` added. The saved original tells that from a user's own canary routing. */
  join(spec: Spec, original: Spec | undefined): Spec;
}

function istioEditor<Spec>(context: RouteContext, editor: SpecEditor<Spec>): Editor {
  function restore(object: KubeObject): Content<Spec> {
    if (isSteeredByAnother(object, context) || !object.spec) return contentOf(object);
    const current = withoutRecords<Spec>(object);
    return { ...current, spec: editor.join(current.spec, readContent<Spec>(object, ORIGINAL_SPEC)?.spec) };
  }

  return {
    restore,
    split(object, split): Content {
      requireFree(object, context);
      const user = restore(object);
      const spec = editor.split(user.spec ?? ({} as Spec), split, nameOf(object));
      return withOriginal({ ...user, spec }, user, context);
    },
  };
}
