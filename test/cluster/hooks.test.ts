// Helm applies a Deployment before a guard, so a release starts with the hooks of the chart's version before.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { JOB } from "../../src/core/kinds.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { guard } from "../support/manifests/guards.ts";
import { ended, NO_DRAIN, says } from "../support/cluster/releases.ts";

/** Installs v1 of a chart whose guard has this Job, and returns how to upgrade it. */
async function chartWith({ app, helm, defer }, job) {
  const chart = mkdtempSync(join(tmpdir(), "sluice-chart-"));
  defer(() => rmSync(chart, { recursive: true }));
  const hooks = [
    { name: "migrate", when: "BeforeRelease" as const, job: { serviceAccountName: "db", ...job } },
  ];
  const objects = [
    app.deployment({ version: "{{ .Values.version }}", replicas: 2, podAnnotations: NO_DRAIN }),
    app.rollout({ style: "partition", steps: [{ replicas: 1 }] }),
    guard({ hooks }),
  ];
  mkdirSync(join(chart, "templates"));
  writeFileSync(join(chart, "Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
  for (const object of objects)
    writeFileSync(join(chart, "templates", `${object.kind}.yaml`), JSON.stringify(object));
  const upgrade = (version: string, hook = version) =>
    helm("upgrade", "--install", "shop", chart, `--set=version=${version},hook=${hook}`);
  await upgrade("v1");
  await app.available();
  await app.phase("Healthy");
  return upgrade;
}

const jobOf = (app, image: string) =>
  eventually(
    async () =>
      (await app.list(JOB)).find(({ spec }) => spec.template.spec.containers[0].image === image) ?? false,
  );

/** This cluster has no Job controller. */
function complete(app, { metadata: { name, creationTimestamp } }) {
  const conditions = ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" }));
  const status = { startTime: creationTimestamp, completionTime: creationTimestamp, conditions };
  return app.patch(JOB, { status }, { name, subresource: "status" });
}

test("a Job that Helm edits after the release began runs again", async ({ app, helm, defer }) => {
  const pod = { containers: [{ name: "migrate", image: "shop:{{ .Values.hook }}" }] };
  const upgrade = await chartWith({ app, helm, defer }, { pod });
  // One upgrade in two halves, so that the controller always wins its race with Helm.
  await upgrade("v2", "v1");
  const old = await jobOf(app, "shop:v1");
  await upgrade("v2");
  await says(app, /from before the hook was edited/);
  await complete(app, old);

  const fresh = await jobOf(app, "shop:v2");
  expect(await app.versions()).toEqual({ v1: 2 });
  await complete(app, fresh);
  await app.step(1);
  await app.approve();
  await ended(app, "Promoted");
});

test("a Job takes the image under release, and labels and annotations", async ({ app, helm, defer }) => {
  const podMetadata = {
    labels: { "sidecar.istio.io/inject": "false" },
    annotations: { "linkerd.io/inject": "disabled" },
  };
  const pod = { containers: [{ name: "migrate", image: "${image}" }] };
  const upgrade = await chartWith({ app, helm, defer }, { pod, podMetadata });
  await upgrade("v2");

  const job = await jobOf(app, "shop:v2");
  expect(job.spec.template.metadata).toMatchObject(podMetadata);
  await complete(app, job);
  await app.step(1);
  expect(await app.list(JOB)).toHaveLength(1);
});
