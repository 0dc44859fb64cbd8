import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import type { KubeObject } from "../../../src/core/objects.ts";
import type { ClusterOptions } from "../../../src/playground/cluster/cluster.ts";

/** The CRDs in a subfolder of `root`, or undefined if there is no root. */
export function upstreamCrds(
  subfolder: string,
  root = process.env.SLUICE_UPSTREAM_CRDS,
): KubeObject[] | undefined {
  if (!root) return undefined;
  const folder = join(root, subfolder);
  return readdirSync(folder)
    .filter((file) => file.endsWith(".yaml"))
    .flatMap((file) => parseAllDocuments(readFileSync(join(folder, file), "utf8")))
    .map((document) => document.toJS())
    .filter((object) => object?.kind === "CustomResourceDefinition");
}

export function testClusterOptions(): ClusterOptions {
  return { gatewayApiCrds: upstreamCrds("gateway-api"), drainsUntilQuiet: true };
}
