// Helm 4 applies on the server's side, so any field that we own would be a conflict.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HTTP_ROUTE, SERVICE } from "../../src/api/kinds.ts";
import { FIELD_MANAGER } from "../../src/api/writes.ts";
import { eventually, expect, test } from "../support/fixtures.ts";
import { ended, handedBack, NO_DRAIN, pausedAt, runs, serves } from "../support/releases.ts";

/** An apply resets the route. Sluice repairs it, and gives up the field in a second write. */
const steeredAgain = (app) =>
  eventually(async () => {
    const { metadata, spec } = await app.get(HTTP_ROUTE);
    expect(spec.rules[0].backendRefs).toHaveLength(2);
    const ours = metadata.managedFields.find(({ manager }) => manager === FIELD_MANAGER);
    expect(ours?.fieldsV1["f:spec"]).toBeUndefined();
  });

test.for([
  ["canary", "ingress"],
  ["partition", "gateway"],
] as const)(
  "in %s style behind %s, Helm upgrades and rolls back during a release and after it",
  async ([style, traffic], { app, helm, defer }) => {
    const chart = mkdtempSync(join(tmpdir(), "sluice-chart-"));
    defer(() => rmSync(chart, { recursive: true }));
    const objects = [
      app.deployment({ version: "{{ .Values.version }}", podAnnotations: NO_DRAIN }),
      app.service(),
      traffic === "ingress" ? app.ingress() : app.httpRoute(),
      app.rollout({ style, traffic, gracePeriodSeconds: 1, steps: [{ replicas: 1, traffic: "10%" }] }),
    ];
    mkdirSync(join(chart, "templates"));
    writeFileSync(join(chart, "Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
    for (const object of objects)
      writeFileSync(join(chart, "templates", `${object.kind}.yaml`), JSON.stringify(object));
    const upgrade = (version: string, ...flags: string[]) =>
      helm("upgrade", "--install", "shop", chart, `--set=version=${version}`, ...flags);

    await upgrade("v1");
    await app.available();
    await app.phase("Healthy");
    await upgrade("v2");
    await pausedAt(app, 1);

    await upgrade("v3");
    await pausedAt(app, 1, 2);
    await upgrade("v3", "--force-conflicts");
    expect((await app.get(SERVICE)).spec.selector).toHaveProperty("pod-template-hash");
    if (traffic === "gateway") await steeredAgain(app);
    await serves(app, "v3", 10);
    await helm("rollback", "shop", "1");
    await ended(app, "RolledBack", 2);
    await handedBack(app);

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
