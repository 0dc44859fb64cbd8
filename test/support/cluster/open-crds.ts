import { CRD } from "../../../src/core/kinds.ts";
import type { Kind } from "../../../src/core/objects.ts";
import { installCrds } from "../../../src/playground/cluster/crds.ts";
import type { KubeClient } from "../../../src/runtime/kube/client.ts";

/** The schema of an object that keeps any fields. */
export const open = (properties?: object) => ({
  type: "object",
  "x-kubernetes-preserve-unknown-fields": true,
  ...(properties && { properties }),
});

/** A CRD for the kind. Of several `versions`, the first is stored. */
export function crdFor({ apiVersion, kind }: Kind, openAPIV3Schema: object = open(), versions?: string[]) {
  const [group, version] = apiVersion.split("/");
  const plural = `${kind.toLowerCase()}s`;
  return {
    ...CRD,
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural },
      versions: (versions ?? [version]).map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        subresources: { status: {} },
        schema: { openAPIV3Schema },
      })),
    },
  };
}

/** Serves kinds that take any fields, and that no controller acts on. */
export function serveOpenKinds(client: KubeClient, kinds: Kind[]) {
  return installCrds(
    client,
    kinds.map((kind) => crdFor(kind)),
  );
}
