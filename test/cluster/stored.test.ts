import { crds } from "../../src/apis/registry.ts";
import { RELEASE } from "../../src/core/kinds.ts";
import { groupOf, refOf, sameKind } from "../../src/core/objects.ts";
import { asStored, editTo } from "../../src/core/writes.ts";
import { installCrds } from "../../src/playground/cluster/crds.ts";
import { type Release, STATE_VERSION } from "../../src/release/schema.ts";
import { createOrOverwrite } from "../../src/runtime/admission/registration.ts";
import { BUILDS, crdsOf, fixturesOf, scenesOf } from "../stored/moments.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";

/** A field that only the old CRDs have. Once a read lacks it, the API server prunes by the new ones. */
const WITNESS = "witness";

/** The client converts a Release as it reads it, and this is about what the API server has. */
function contentOf(object) {
  const { metadata: _metadata, [WITNESS]: _witness, ...content } = asStored(object) as any;
  return content;
}

/** Each field that a value has, with its type, and with its text if that may be of an enum. */
function fieldsOf(value, path: string): string[] {
  if (typeof value !== "object") return [`${path} ${/^[A-Z][A-Za-z]*$/.test(value) ? value : typeof value}`];
  const below = Object.entries(value).map(([key, part]) =>
    fieldsOf(part, Array.isArray(value) ? path : `${path}.${key}`),
  );
  return [`${path} {${Array.isArray(value) ? "" : Object.keys(value).toSorted().join()}}`, ...below.flat()];
}

/** Of the objects that these CRDs define, each that has a shape or a word that none before it had. */
function samplesOf(build: string, definitions): any[] {
  const seen = new Set<string>();
  return scenesOf(build)
    .flatMap((scene) => fixturesOf(build, scene).flatMap(({ objects }) => objects))
    .filter((object) => definitions.some(({ spec }) => spec.group === groupOf(object)))
    .filter((object) => {
      const { size } = seen;
      for (const field of fieldsOf(contentOf(object), `${object.apiVersion} ${object.kind}`)) seen.add(field);
      return seen.size > size;
    });
}

test.for(BUILDS)("today's CRDs keep and accept all that %s stored", async (build, { ownCluster }) => {
  const { client, namespace } = await ownCluster({ gateway: false });
  const old = structuredClone(crdsOf(build));
  for (const { schema } of old.flatMap(({ spec }) => spec.versions))
    schema.openAPIV3Schema.properties[WITNESS] = { type: "boolean" };
  await installCrds(client, old);

  // Without its owners, the garbage collector leaves an object alone.
  const store = async (sample, name: string) => {
    const metadata = { name, namespace: sample.metadata.namespace && namespace };
    const object = await client.create({ ...sample, metadata });
    if (!sample.status || sameKind(sample, RELEASE)) return object;
    return client.patch(refOf(object), { status: sample.status }, { type: "merge", subresource: "status" });
  };
  const samples = samplesOf(build, old);
  const stored = [];
  for (const [index, sample] of samples.entries()) {
    const object = await store({ ...sample, [WITNESS]: true }, `old-${index}`);
    expect(asStored(object)).toMatchObject({ ...contentOf(sample), [WITNESS]: true });
    stored.push(object);
  }

  for (const crd of crds([])) await createOrOverwrite(client, crd);

  for (const [index, object] of stored.entries()) {
    const read = await eventually(async () => {
      const now = await client.get(refOf(object));
      return !(WITNESS in now) && now;
    });
    expect(contentOf(read)).toMatchObject(contentOf(object));
    // An update may keep a value that is no longer valid, so only a new object shows that all of it is.
    expect(contentOf(await store(samples[index], `new-${index}`))).toMatchObject(contentOf(object));
  }

  // The API server takes the patch that converts each Release, and prunes nothing of the result.
  const releases = (await client.list<Release>({ ...RELEASE, namespace })).items;
  expect(releases).not.toEqual([]);
  for (const release of releases) {
    const [write] = editTo(release, release);
    const written = await client.write(write);
    expect(asStored(written)).toMatchObject({ spec: release.spec, status: release.status });
    expect(release.status).toMatchObject({ stateVersion: STATE_VERSION, phase: expect.any(String) });
  }
});
