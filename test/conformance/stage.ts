import { join } from "node:path";
import { refOf } from "../../src/core/objects.ts";
import { type Cluster, CLUSTER_PROGRAMS, startCluster } from "../../src/playground/cluster/cluster.ts";
import { startController } from "../../src/playground/cluster/controller.ts";
import { installCrds } from "../../src/playground/cluster/crds.ts";
import { installPrograms } from "../../src/playground/programs/install.ts";
import type { Sandbox } from "../../src/playground/sandbox.ts";
import { buildBundle } from "../support/cluster/bundle.ts";
import { type KruiseOptions, startKruise } from "./kruise.ts";
import { readManifests } from "./manifests.ts";
import type { Result, Spec, Suite } from "./suite.ts";

export interface StageOptions {
  kruise: KruiseOptions;
  /** The suite's `test_data`. */
  fixtures: string;
  logFolder: string;
}

/** These expect the suite's Istio script to be installed. */
const NEEDS_SCRIPT = /custom network provider|multiple network providers/;
/** These install a script of their own, in the same ConfigMap. */
const BRINGS_SCRIPT = /aliyun-alb/;

/** The cluster that the suite expects, with Sluice in the peer's place. */
export async function setStage(sandbox: Sandbox, options: StageOptions): Promise<Cluster> {
  const { kruise, fixtures, logFolder } = options;
  const programs = await installPrograms(CLUSTER_PROGRAMS, { progress: console.log });
  const [cluster, bundle] = await Promise.all([
    startCluster(sandbox, programs, { gateway: false, drainSeconds: 1 }),
    buildBundle(sandbox.path("dist")),
  ]);
  const crds = ["crds", "customNetworkProvider/istio_crd.yaml"];
  await installCrds(
    cluster.client,
    crds.flatMap((path) => readManifests(join(fixtures, path))),
  );
  const manager = await startKruise(sandbox, cluster, { ...kruise, logFile: join(logFolder, "kruise.log") });
  const { child } = await startController(sandbox, {
    bundle,
    kubeconfig: cluster.kubeconfigs.sluice,
    // Its deletion specs expect the new revision to roll out once the Rollout is gone.
    args: ["-v=5", "--feature-gates=KeepWorkloadPausedOnRolloutDeletion=false"],
    logFile: join(logFolder, "sluice.log"),
  });
  return { ...cluster, children: [...cluster.children, manager, child] };
}

export interface RunOptions {
  suite: Suite;
  cluster: Cluster;
  fixtures: string;
  shards: number;
  onResult: (result: Result) => void;
}

/** Each shard takes the next spec when it is free. Specs that share the ConfigMap run in turn, in one shard. */
export async function runSpecs(specs: Spec[], options: RunOptions): Promise<void> {
  const { suite, cluster, fixtures, shards, onResult } = options;
  const { client, kubeconfigs } = cluster;
  const scripts = readManifests(join(fixtures, "customNetworkProvider/lua_script_configmap.yaml"));
  const usesScript = ({ name }: Spec): boolean => NEEDS_SCRIPT.test(name) || BRINGS_SCRIPT.test(name);
  const queue = [
    specs.filter(usesScript),
    ...specs.filter((spec) => !usesScript(spec)).map((spec) => [spec]),
  ];

  const shard = async (): Promise<void> => {
    for (let turn = queue.shift(); turn; turn = queue.shift()) {
      for (const spec of turn) {
        if (NEEDS_SCRIPT.test(spec.name)) await Promise.all(scripts.map((each) => client.apply(each)));
        onResult(await suite.run(spec, kubeconfigs.admin));
        if (usesScript(spec)) await Promise.all(scripts.map((each) => client.delete(refOf(each))));
      }
    }
  };
  await Promise.all(Array.from({ length: shards }, shard));
}
