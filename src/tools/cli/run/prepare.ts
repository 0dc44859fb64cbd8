import { WORKLOAD_PROFILE } from "../../../core/kinds.ts";
import { type KubeObject, sameKind } from "../../../core/objects.ts";
import { type Manifest, ManifestError } from "../../manifests/manifest.ts";
import { checkProfile, prepare } from "../../manifests/prepare.ts";
import { readManifests } from "../../manifests/read.ts";
import type { PrepareFlags } from "../setup.ts";
import { printData, printObjects } from "../terminal.ts";

/** Prints nothing unless every workload can be prepared, so that a pipe to kubectl applies all or none. */
export async function prepareFiles(flags: PrepareFlags): Promise<void> {
  const { filename, recursive, profile, revision, inPlace, output } = flags;
  const profiles = each(profile ? await readManifests(profile) : [], (object) => {
    if (!sameKind(object, WORKLOAD_PROFILE))
      throw new Error(`--profile takes WorkloadProfiles, and this is a ${object.kind}`);
    return checkProfile(object.spec);
  });
  const items = each(await readManifests(filename, { recursive }), (workload) =>
    prepare(workload, { revision, inPlace, profiles }),
  );
  await (output === "json" && items.length === 1 ? printData(items[0], output) : printObjects(items, output));
}

/** An error names the place of the document. */
function each<T>(manifests: Manifest[], compute: (object: KubeObject) => T): T[] {
  return manifests.map((manifest) => {
    try {
      return compute(manifest.object);
    } catch (error) {
      throw new ManifestError(manifest.locate(), (error as Error).message);
    }
  });
}
