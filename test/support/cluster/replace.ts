// `kubectl replace` of an object that a controller writes too. By itself, kubectl reads the object's version and
// then sends it, so it fails whenever the controller writes in between.
import type { KubeObject } from "../../../src/core/objects.ts";
import type { Command, Outcome } from "./commands.ts";
import { eventually } from "../wait.ts";

/** Only Kubernetes' own kinds can be replaced without a version, and so in one request. */
const UNCONDITIONAL: Record<string, string> = { v1: "/api/v1", "apps/v1": "/apis/apps/v1" };

/** Replaces the object, whatever its version is by then. The output is what was stored, in JSON. */
export function replace(kubectl: Command, manifest: KubeObject, { dryRun = false } = {}): Promise<Outcome> {
  const { apiVersion, kind, metadata } = manifest;
  const api = UNCONDITIONAL[apiVersion];
  if (!api) {
    const args = ["replace", `--dry-run=${dryRun ? "server" : "none"}`, "--output=json", "-f", "-"];
    return untilNoConflict(() => kubectl.run(args, manifest));
  }
  const path = `${api}/namespaces/${metadata.namespace}/${kind.toLowerCase()}s/${metadata.name}`;
  const query = `fieldManager=kubectl-replace${dryRun ? "&dryRun=All" : ""}`;
  return kubectl.run(["replace", "--raw", `${path}?${query}`, "-f", "-"], manifest);
}

/** Reads and writes again if somebody else wrote in between, as any client must. Any other failure is the outcome. */
export function untilNoConflict(readAndWrite: () => Promise<Outcome>): Promise<Outcome> {
  return eventually(async () => {
    const outcome = await readAndWrite();
    if (outcome.stderr.includes("(Conflict)")) throw new Error(outcome.stderr);
    return outcome;
  });
}
