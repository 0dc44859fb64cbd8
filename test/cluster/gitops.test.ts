// Flux, and Argo CD with a server-side diff, see drift where a forced dry run would change an object.
import { DEPLOYMENT, SERVICE } from "../../src/core/kinds.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { install, NO_DRAIN, withVersion } from "../support/cluster/releases.ts";

test.for(["partition", "canary", "blueGreen"] as const)(
  "in %s style, a held Deployment and its pinned Service show no drift",
  async (style, { app, client }) => {
    const steps = [{ replicas: 1, traffic: "10%" }];
    const options = {
      traffic: "ingress",
      gracePeriodSeconds: 1,
      replicas: 2,
      podAnnotations: NO_DRAIN,
      steps,
    } as const;
    const git = await install(
      app,
      { ...options, style: style === "canary" ? style : "partition" },
      ({ deployment, rollout }) => {
        deployment.spec.strategy = {
          type: "RollingUpdate",
          rollingUpdate: { maxSurge: 1, maxUnavailable: 0 },
        };
        const { trafficRoutings } = rollout.spec.strategy.canary;
        if (style === "blueGreen") rollout.spec.strategy = { blueGreen: { steps, trafficRoutings } };
      },
    );
    const next = withVersion(git.deployment, "v2");
    await app.apply(next);
    await app.step(1);

    const compared = ({ metadata: { labels, annotations }, spec }) => ({ labels, annotations, spec });
    for (const [kind, wanted] of [
      [DEPLOYMENT, next],
      [SERVICE, git.service],
    ])
      await eventually(async () =>
        expect(compared(await client.apply(wanted, { dryRun: true }))).toEqual(compared(await app.get(kind))),
      );
  },
);
