import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { CLUSTER_PROGRAMS, startCluster } from "../../../src/playground/cluster/cluster.ts";
import { startController } from "../../../src/playground/cluster/controller.ts";
import { installPrograms, type Programs } from "../../../src/playground/programs/install.ts";
import { Sandbox } from "../../../src/playground/sandbox.ts";
import { buildBundle } from "./bundle.ts";
import { testClusterOptions } from "./cluster-options.ts";

export const TEST_PROGRAMS = [...CLUSTER_PROGRAMS, "kubectl", "helm", "prometheus"] as const;

export interface Shared {
  programs: Programs<(typeof TEST_PROGRAMS)[number]>;
  /** The built sluice.js. */
  bundle: string;
  kubeconfig: string;
  gatewayPort: number;
  metricsPorts: Record<string, number>;
  /** Holds the controllers' logs. It is kept if the run fails. */
  logFolder: string;
  controllerLog: string;
}

declare module "vitest" {
  export interface ProvidedContext {
    shared: Shared;
  }
}

/** Starts the one cluster that the cases share. SLUICE_TEST_CONTROLLER=off leaves out the build and the controller. */
export default async function setup(project: TestProject, options = testClusterOptions()) {
  const programs = await installPrograms(TEST_PROGRAMS, { progress: console.log });
  const withController = process.env.SLUICE_TEST_CONTROLLER !== "off";
  const sandbox = new Sandbox();
  const logFolder = mkdtempSync(join(tmpdir(), "sluice-test-logs-"));
  const controllerLog = join(logFolder, "controller.log");
  const deaths: Error[] = [];

  try {
    const [cluster, bundle] = await Promise.all([
      startCluster(sandbox, programs, options),
      withController ? buildBundle(sandbox.path("dist")) : sandbox.path("not-built"),
    ]);
    const { kubeconfigs, gatewayPort, metricsPorts, children } = cluster;
    if (withController) {
      const controller = { bundle, kubeconfig: kubeconfigs.sluice, logFile: controllerLog };
      children.push((await startController(sandbox, controller)).child);
    }
    for (const child of children) void child.exited.then((ending) => deaths.push(child.failure(ending)));
    project.provide("shared", {
      programs,
      bundle,
      kubeconfig: kubeconfigs.admin,
      gatewayPort,
      metricsPorts,
      logFolder,
      controllerLog,
    });
  } catch (error) {
    await sandbox.close();
    throw error;
  }

  return async () => {
    const [death] = deaths;
    await sandbox.close();
    if (death) {
      process.exitCode = 1;
      console.error(death.message);
    }
    if (process.exitCode) console.error(`The controllers' logs are in ${logFolder}`);
    else rmSync(logFolder, { recursive: true });
  };
}
