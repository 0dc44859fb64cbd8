import type { Kind, KubeObject } from "../core/objects.ts";
import { notFound } from "../core/problem.ts";
import type { Split } from "../core/split.ts";
import { copyJson } from "../core/values.ts";
import { disown, edit } from "../core/writes.ts";
import type { Abilities } from "./abilities.ts";
import type { Companions, RouteContext, Router, Steering } from "./router.ts";
import { reachesCanary } from "./splits.ts";

/** The parts of a user's object that a router may change. */
export interface RouteContent<Spec = unknown> {
  spec: Spec;
  labels: Record<string, string>;
  annotations: Record<string, string>;
}

/** What is particular to one kind of object that is steered by editing it. */
export interface Editor {
  /** Versions to look under when the cluster does not serve the one named. */
  otherVersions?: string[];
  /** See `Router`. */
  abilities?(): Abilities | undefined;
  /** The content without our changes and records, but with any edits that the user has made since. */
  restore(object: KubeObject): RouteContent;
  /** The content that makes the split, with the record that `restore` will need. */
  split(object: KubeObject, split: Split): RouteContent;
  /** Throws if no release should start on the object as it stands. */
  check?(object: KubeObject): void;
  /** Why the proxy does not yet act on our last change, if it does not. */
  pending?(object: KubeObject): string | undefined;
  companions?: Companions[];
}

export function contentOf<Spec>({ spec, metadata }: KubeObject): RouteContent<Spec> {
  return { spec: spec as Spec, labels: metadata.labels ?? {}, annotations: metadata.annotations ?? {} };
}

export function inPlaceRouter(route: Kind & { name: string }, editor: Editor, context: RouteContext): Router {
  const { snapshot, routeNamespace: namespace = context.namespace } = context;
  const { apiVersion, kind, name } = route;

  function find(): KubeObject | undefined {
    for (const version of [apiVersion, ...(editor.otherVersions ?? [])]) {
      const object = snapshot.get({ apiVersion: version, kind, namespace, name });
      if (object) return object;
    }
    return undefined;
  }

  function missing(): never {
    throw notFound(`${kind} ${name} (${apiVersion})`, namespace);
  }

  return {
    abilities: () => editor.abilities?.(),
    companions: editor.companions,

    check(splits): void {
      const object = find() ?? missing();
      for (const split of splits.length > 0 ? splits : [{ weight: 0 }]) editor.split(object, split);
      editor.check?.(object);
    },

    steer(split): Steering {
      const object = find();
      if (!object) return reachesCanary(split) ? missing() : { writes: [] };
      const content = split ? editor.split(object, split) : editor.restore(object);
      const writes = edit(object, (draft) => setContent(draft, content));
      if (writes.length > 0) return { writes };
      const pending = editor.pending?.(object);
      return { writes: disown(object, split ? "spec" : "all"), ...(pending !== undefined && { pending }) };
    },
  };
}

function setContent(draft: KubeObject, content: RouteContent): void {
  const plain = copyJson(content);
  if (plain.spec !== undefined) draft.spec = plain.spec;
  for (const field of ["labels", "annotations"] as const) {
    if (draft.metadata[field] || Object.keys(plain[field]).length > 0) draft.metadata[field] = plain[field];
  }
}
