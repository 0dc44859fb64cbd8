// Listing and watching, against the real API server.
import { pino } from "pino";
import { CONFIG_MAP, ROLLOUT_HISTORY } from "../../src/core/kinds.ts";
import { ObjectCache } from "../../src/runtime/kube/cache/cache.ts";
import { Informer } from "../../src/runtime/kube/cache/informer.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";

const log = pino({ level: "silent" });
const namesIn = (objects) => objects.map(({ metadata }) => metadata.name).sort();

test("a list of several pages is one consistent view", async ({ client, namespace }) => {
  const add = (name) => client.create({ ...CONFIG_MAP, metadata: { namespace, name } });
  const names = Array.from({ length: 501 }, (_, index) => `map-${1000 + index}`);
  for (let from = 0; from < names.length; from += 25)
    await Promise.all(names.slice(from, from + 25).map(add));

  const pages = [];
  for await (const { items } of client.pages({ ...CONFIG_MAP, namespace })) {
    if (pages.push(items) === 1) await add("the-latecomer");
  }
  expect(pages.map((page) => page.length)).toEqual([500, 1]);
  expect(namesIn(pages.flat())).toEqual(names);
});

test("an informer whose version has expired lists again", async ({ app, client, namespace, defer }) => {
  // The API server began to cache this kind when its CRD came, so it has nothing from version 1.
  await app.apply({ ...ROLLOUT_HISTORY, metadata: { name: "old" } });
  const refusals = [];
  const source = {
    pages: client.pages.bind(client),
    // The first watch resumes from long ago, as after an outage in which things changed.
    async *watch(query, version, signal) {
      if (refusals.length > 0) return yield* client.watch(query, version, signal);
      await Promise.all([
        app.delete(ROLLOUT_HISTORY, "old"),
        app.apply({ ...ROLLOUT_HISTORY, metadata: { name: "new" } }),
      ]);
      try {
        yield* client.watch(query, "1", signal);
      } catch (error) {
        refusals.push(error.status);
        throw error;
      }
    },
  };
  const changes = [];
  const onChange = ({ object, deleted }) => changes.push(`${deleted ? "-" : "+"}${object.metadata.name}`);
  const informer = new Informer(source, { query: { ...ROLLOUT_HISTORY, namespace }, onChange, log });
  defer(() => informer.stop());
  informer.start();
  await eventually(() => expect(changes).toEqual(["+old", "-old", "+new"]));
  expect(refusals).toEqual([410]);

  await app.delete(ROLLOUT_HISTORY, "new");
  await eventually(() => informer.store.size === 0);
});

test("a metadata-only watch reports marks and nothing more", async ({ app, client, namespace, defer }) => {
  const selector = { matchLabels: { case: namespace } };
  const marks = { "rollouts.kruise.io/mark": "1" };
  const metadata = { labels: selector.matchLabels, annotations: { ...marks, note: "2" } };
  const add = (name) => app.apply({ ...CONFIG_MAP, metadata: { name, ...metadata }, data: { a: "b" } });
  await add("listed");
  const cache = new ObjectCache(client, {
    shared: [{ kind: CONFIG_MAP, selector, metadataOnly: true }],
    log,
  });
  defer(() => cache.stop());
  await cache.start();
  const heard = [];
  cache.watch(CONFIG_MAP, (object) => heard.push(object));
  await add("watched");
  await eventually(() => expect(namesIn(heard)).toEqual(["listed", "watched"]));
  for (const object of heard) {
    expect(object).toEqual({ ...CONFIG_MAP, metadata: expect.objectContaining({ annotations: marks }) });
  }
});
