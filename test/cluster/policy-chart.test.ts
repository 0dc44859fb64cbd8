// One chart with five shapes of workload, one label on each, and one policy.
import { DEPLOYMENT, HTTP_ROUTE, INGRESS, RELEASE, SERVICE } from "../../src/core/kinds.ts";
import { chartOf } from "../support/cluster/app-chart.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { KINDS, manifestOf } from "../support/cluster/kinds.ts";
import { awaitsApproval, labelled, policy, releaseIs, untouched } from "../support/cluster/policies.ts";
import { NO_DRAIN, runsReady, serves } from "../support/cluster/releases.ts";
import { sluiceReading } from "../support/cluster/sluice.ts";

const version = "{{ .Values.version }}";
const CHARTED = [DEPLOYMENT, KINDS.StatefulSet, SERVICE, INGRESS, HTTP_ROUTE];

test("Helm releases a whole chart, stops a bad version, and rolls back at once", async ({
  app,
  helm,
  shared,
  namespace,
  defer,
}) => {
  const [api, front, other, worker, single, db] = ["api", "front", "www", "worker", "single", "db"].map(
    (name) => app.sibling(name),
  );
  const secondIngress = other.ingress();
  secondIngress.spec.rules[0].http.paths[0].backend.service.name = front.name;
  const workloads = [
    api.deployment({ version }),
    front.deployment({ version }),
    worker.deployment({ version, podAnnotations: NO_DRAIN }),
    single.deployment({ version, replicas: 1 }),
    manifestOf(db, KINDS.StatefulSet, version, { traffic: true }),
  ];
  const objects = [
    policy({ steps: [{ traffic: "25%", approval: true }, { traffic: "50%" }] }),
    ...workloads.map((workload) => labelled(workload)),
    ...[api, front, single, db].map((each) => each.service()),
    ...[front, single, db].map((each) => each.ingress()),
    secondIngress,
    api.httpRoute(),
  ];
  const chart = chartOf(objects, defer);
  const sluice = sluiceReading(({ stdout, stderr }) => stdout + stderr)(
    shared.bundle,
    shared.kubeconfig,
    namespace,
  );
  const upgrade = (to: string) => helm("upgrade", "--install", "shop", chart, `--set=version=${to}`);
  const sizes = new Map([
    [api, 4],
    [front, 4],
    [worker, 4],
    [single, 1],
    [db, 3],
  ]);
  const forAll = (act) => Promise.all([...sizes].map(([each, size]) => act(each, size)));
  const allRun = (wanted: string) => forAll((each, size) => runsReady(each, { [wanted]: size }));
  const asWritten = async () =>
    (await Promise.all(CHARTED.map((kind) => app.list(kind)))).flat().map(({ metadata, spec }) => {
      const { "deployment.kubernetes.io/revision": _revision, ...annotations } = metadata.annotations;
      return { name: metadata.name, labels: metadata.labels, annotations, spec };
    });
  const served = [api, front, other, single, db];

  await upgrade("v1");
  await allRun("v1");
  await Promise.all(served.map((each) => each.serving("v1")));
  const before = await asWritten();
  const loads = served.map((each) => each.load({ perSecond: 10 }));

  await upgrade("v2");
  await forAll((each) => awaitsApproval(each, 1));
  expect(await forAll((each) => each.versions())).toEqual([
    { v1: 4, v2: 1 },
    { v1: 4, v2: 1 },
    { v1: 3, v2: 1 },
    { v1: 1, v2: 1 },
    { v1: 2, v2: 1 },
  ]);
  await Promise.all(served.map((each) => serves(each, "v2", 25)));
  await forAll((each) => sluice(`approve ${each.name}`));
  await sluice("status -l app.kubernetes.io/managed-by=Helm --wait");
  await allRun("v2");

  await upgrade("v3-crash");
  expect(await sluice("status -l app.kubernetes.io/managed-by=Helm --wait", 2)).toMatch(/CrashLoopBackOff/);
  await forAll((each) =>
    releaseIs(each, { progress: { rejection: expect.stringMatching(/CrashLoopBackOff/) } }),
  );
  await allRun("v2");

  // First out of the aborted release, and then past the promoted one. Nobody approves either.
  await helm("rollback", "shop", "2");
  await forAll((each) => releaseIs(each, { phase: "RolledBack" }));
  await helm("rollback", "shop", "1");
  await allRun("v1");
  await untouched(
    app,
    objects.map(({ metadata }) => metadata.name),
    CHARTED,
  );
  await eventually(async () => (await app.list(RELEASE)).every(({ status }) => status.progress.endedAt));
  expect(await asWritten()).toEqual(before);
  for (const load of loads) expect((await load.stop()).failures).toEqual([]);
});
