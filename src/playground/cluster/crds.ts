import { setTimeout as sleep } from "node:timers/promises";
import type { CustomResourceDefinitionSpec } from "kubernetes-types/apiextensions/v1.d.ts";
import type { KubeObject } from "../../core/objects.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { isNotFound, KindNotServedError } from "../../runtime/kube/errors.ts";

const TIMEOUT_MS = 120_000;

/** Applies CRDs, and waits until their kinds are served. */
export async function installCrds(client: KubeClient, crds: KubeObject[]): Promise<void> {
  await Promise.all(
    crds.map(async (crd) => {
      await client.apply(crd);
      const { group, names, versions } = crd.spec as CustomResourceDefinitionSpec;
      const kind = {
        apiVersion: `${group}/${versions.find(({ storage }) => storage)?.name}`,
        kind: names.kind,
      };
      for (const deadline = performance.now() + TIMEOUT_MS; ; await sleep(100)) {
        try {
          await client.list(kind);
          return;
        } catch (error) {
          const pending = error instanceof KindNotServedError || isNotFound(error);
          if (!pending || performance.now() > deadline) throw error;
        }
      }
    }),
  );
}
