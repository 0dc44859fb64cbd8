// Helm 4 applies on the server's side, so any field that we own would be a conflict.
import { HTTP_ROUTE, SERVICE } from "../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../src/core/writes.ts";
import { chartOf } from "../support/cluster/app-chart.ts";
import { expect, test } from "../support/cluster/fixtures.ts";
import { ended, handedBack, NO_DRAIN, pausedAt, runs, serves } from "../support/cluster/releases.ts";

/** Returns the kinds of which any stored version so far had a part of its spec in our name. */
async function watchOwnership({ client, namespace, defer }) {
  const stop = new AbortController();
  const owned = new Set<string>();
  for (const kind of [HTTP_ROUTE, SERVICE]) {
    const query = { ...kind, namespace };
    const { resourceVersion } = await client.list(query);
    const watching = (async () => {
      for await (const { object } of client.watch(query, resourceVersion, stop.signal)) {
        const { name, managedFields = [] } = object.metadata;
        const ours = managedFields.find(({ manager }) => manager === FIELD_MANAGER);
        if (name === "shop" && ours?.fieldsV1["f:spec"]) owned.add(kind.kind);
      }
    })().catch((error) => stop.signal.aborted || owned.add(String(error)));
    defer(() => {
      stop.abort();
      return watching;
    });
  }
  return () => [...owned];
}

test.for([
  ["canary", "ingress"],
  ["partition", "gateway"],
] as const)(
  "in %s style behind %s, Helm upgrades and rolls back during a release and after it",
  async ([style, traffic], { app, helm, client, namespace, defer }) => {
    const objects = [
      app.deployment({ version: "{{ .Values.version }}", podAnnotations: NO_DRAIN }),
      app.service(),
      traffic === "ingress" ? app.ingress() : app.httpRoute(),
      app.rollout({ style, traffic, gracePeriodSeconds: 1, steps: [{ replicas: 1, traffic: "10%" }] }),
    ];
    const chart = chartOf(objects, defer);
    const upgrade = (version: string, ...flags: string[]) =>
      helm("upgrade", "--install", "shop", chart, `--set=version=${version}`, ...flags);

    await upgrade("v1");
    await app.available();
    await app.phase("Healthy");
    // A rollback applies the route just as Sluice answers the workload's change, so no instant may be left open.
    const owned = await watchOwnership({ client, namespace, defer });
    await upgrade("v2");
    await pausedAt(app, 1);

    await upgrade("v3");
    await pausedAt(app, 1, 2);
    await upgrade("v3", "--force-conflicts");
    expect((await app.get(SERVICE)).spec.selector).toHaveProperty("pod-template-hash");
    await serves(app, "v3", 10);
    await helm("rollback", "shop", "1");
    await ended(app, "RolledBack", 2);
    await handedBack(app);
    expect(owned()).toEqual([]);

    await upgrade("v4");
    await pausedAt(app, 1, 3);
    await app.approve();
    await ended(app, "Promoted", 3);
    await runs(app, { v4: 4 });
    await app.available();
    await helm("rollback", "shop", "1");
    await pausedAt(app, 1, 4);
  },
);
