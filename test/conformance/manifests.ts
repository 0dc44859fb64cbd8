import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import type { KubeObject } from "../../src/core/objects.ts";

/** The objects in a YAML file, or in every YAML file of a folder. */
export function readManifests(path: string): KubeObject[] {
  if (statSync(path).isDirectory()) {
    const files = readdirSync(path).filter((file) => file.endsWith(".yaml"));
    return files.flatMap((file) => readManifests(join(path, file)));
  }
  return parseAllDocuments(readFileSync(path, "utf8"))
    .map((document) => document.toJS() as KubeObject | null)
    .filter((object) => object !== null);
}

export function namespaceNamed(name: string, labels: Record<string, string> = {}): KubeObject {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name, labels } };
}

interface WebhookConfiguration extends KubeObject {
  webhooks: { name: string }[];
}

/** From the `config` folder of a Kruise project. Its manager fills in the hooks, with its own address. */
export function webhookConfigurations(config: string, prefix: string): WebhookConfiguration[] {
  const read = (file: string): WebhookConfiguration[] =>
    readManifests(join(config, "webhook", file)) as WebhookConfiguration[];
  const patches = read("patch_manifests.yaml");
  return read("manifests.yaml").map((configuration) => {
    const selectors = patches.find(({ kind }) => kind === configuration.kind)?.webhooks ?? [];
    const template = configuration.webhooks.map((hook) => ({
      ...hook,
      ...selectors.find(({ name }) => name === hook.name),
    }));
    const annotations = { template: JSON.stringify(template) };
    const metadata = { name: `${prefix}-${configuration.metadata.name}`, annotations };
    return { ...configuration, metadata, webhooks: [] };
  });
}
