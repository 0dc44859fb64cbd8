// Several workloads under policies, in one namespace in memory, with the real reconcilers and admission.

import { EventEmitter, once } from "node:events";
import { holderIn } from "../../../src/apis/holders.ts";
import { findOwner } from "../../../src/apis/owners.ts";
import { workUnderPolicy } from "../../../src/apis/sluice/policy/kinds.ts";
import { parseSubject } from "../../../src/apis/subject.ts";
import { POLICY } from "../../../src/core/keys.ts";
import { DEPLOYMENT, RELEASE, ROLLOUT_POLICY } from "../../../src/core/kinds.ts";
import { refOf, sameKind } from "../../../src/core/objects.ts";
import { Problem } from "../../../src/core/problem.ts";
import { runKubelet } from "../../../src/rehearsal/cluster/pods.ts";
import { Simulation } from "../../../src/rehearsal/cluster/simulation.ts";
import { STATEFUL_SET } from "../../../src/rehearsal/cluster/stateful-sets.ts";
import { everyPass, runSluice } from "../../../src/rehearsal/controller.ts";
import { admitUpdate } from "../../../src/release/admission/admit.ts";
import { ApiError } from "../../../src/runtime/kube/errors.ts";
import { commandsFor, requireSeen } from "../../../src/tools/client/seen.ts";
import { templateHash } from "../../../src/workloads/template.ts";
import { TOOLS } from "../manifests/shop.ts";
import { runControllers } from "./controllers.ts";

export const namespace = "default";

const DEFAULTED = { type: "RollingUpdate", rollingUpdate: { maxSurge: "25%", maxUnavailable: "25%" } };

export function workload(name, labels: object = { [POLICY]: "standard" }, kind = DEPLOYMENT) {
  const pods = { app: name, kind: kind.kind };
  return {
    apiVersion: kind.apiVersion,
    kind: kind.kind,
    metadata: { namespace, name, labels: { chart: "shop", ...labels } },
    spec: {
      replicas: 4,
      ...(kind === DEPLOYMENT && { strategy: DEFAULTED }),
      selector: { matchLabels: pods },
      template: { metadata: { labels: pods }, spec: { containers: [{ name: "app", image: "v1" }] } },
    },
  };
}

export function policy(spec: object = {}, name = "standard") {
  const steps = [{ traffic: "25%", approval: true }];
  return { ...ROLLOUT_POLICY, metadata: { namespace, name }, spec: { steps, ...spec } };
}

export function chartWorld(...objects) {
  const world = new Simulation(1, templateHash);
  const { cluster } = world;
  runKubelet(world, { startMs: 2000, drainMs: 1000 });
  runControllers(world);
  const environment = () => ({ ...TOOLS, snapshot: cluster, now: world.now });
  const changes = [];
  const news = new EventEmitter().setMaxListeners(0);
  world.listen((change) => news.emit("change", changes.push(change)));
  let isUp = true;
  const wake = runSluice(world, {
    *passes() {
      if (!isUp) return;
      yield* everyPass(environment());
      for (const each of [DEPLOYMENT, STATEFUL_SET].flatMap((kind) => cluster.list(kind))) {
        const { reconciler, key } = workUnderPolicy(refOf(each));
        yield reconciler.reconcile(key, environment());
      }
    },
  });
  const pass = (ms = 60_000) => {
    world.after(ms, () => {});
    world.run(ms);
  };
  const owner = (name, snapshot: any = cluster) => findOwner(snapshot, parseSubject(name, namespace));
  /** As a user would, through admission. No time passes. */
  const edit = (object, change) =>
    cluster.update(refOf(object), (updated) => {
      const old = structuredClone(updated);
      change(updated);
      const holder = holderIn(cluster, updated);
      Object.assign(updated, admitUpdate({ old, updated }, { holder }).object);
    });
  for (const object of objects) cluster.add(object);
  return {
    cluster,
    environment,
    pass,
    owner,
    edit,
    deploy: (object, image) =>
      edit(object, ({ spec }) => void (spec.template.spec.containers[0].image = image)),
    give: (name, command) => {
      const release = requireSeen(owner(name), {});
      const commands = commandsFor(release, command);
      cluster.update(refOf(release), ({ spec }: any) => void Object.assign(spec, { commands }));
      pass(1000);
      return { seen: release, release: cluster.get<any>({ ...refOf(release), ...RELEASE }) };
    },
    /** Enough of a `KubeClient` for the commands that only read. */
    client: {
      list: async (query) => ({ items: cluster.list(query) }),
      async *pages(query) {
        const resourceVersion = changes.at(-1)?.object.metadata.resourceVersion ?? "0";
        yield { items: structuredClone(cluster.list(query)), resourceVersion };
      },
      async *watch(query, version, signal) {
        for (let next = 0; ; next++) {
          while (next === changes.length) await once(news, "change", { signal });
          const { object, gone } = changes[next];
          if (sameKind(object, query) && Number(object.metadata.resourceVersion) > Number(version))
            yield { type: gone ? "DELETED" : "MODIFIED", object: structuredClone(object) };
        }
      },
    },
    setController: (up) => {
      isUp = up;
      wake();
    },
    /** The cluster for a user who may not read these kinds. */
    without: (...kinds) => {
      const check = ({ kind }) => {
        const message = `${kind} is forbidden`;
        if (kinds.includes(kind)) throw new Problem(message, { cause: new ApiError(403, { message }) });
      };
      return {
        get: (ref) => (check(ref), cluster.get<any>(ref)),
        list: (query) => (check(query), cluster.list<any>(query)),
      };
    },
  };
}

export function settledChart(...objects) {
  const world = chartWorld(...objects);
  world.pass();
  return world;
}

export function rolloutFor({ apiVersion, kind, metadata }, name = metadata.name, labels = {}) {
  return {
    apiVersion: "rollouts.kruise.io/v1beta1",
    kind: "Rollout",
    metadata: { namespace, name, labels },
    spec: {
      workloadRef: { apiVersion, kind, name: metadata.name },
      strategy: { canary: { steps: [{ replicas: 1 }] } },
    },
  };
}
