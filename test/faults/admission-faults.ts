// Faults that admission has to outlast, with two replicas behind the Service.
import { X509Certificate } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { hostOf } from "../../src/runtime/admission/endpoint.ts";
import { messageOf } from "../../src/runtime/kube/errors.ts";
import {
  expectAdmission,
  plantCertificate,
  servedFingerprint,
  trustedAuthorities,
} from "../support/cluster/webhooks.ts";
import { WEBHOOK_SERVICE } from "./rig.ts";
import type { Fault, Trial } from "./trial.ts";

const CERTIFICATE_LIFE_MS = 25_000;
const MAX_HANDOVER_MS = 2000;
/** Enough that the API server keeps several connections in use. */
const CALLERS = 3;

export const certificateExpiry: Fault = async (trial) => {
  const { cluster, replicas } = trial.rig;
  const host = hostOf({ type: "service", ...WEBHOOK_SERVICE });
  const expiresAt = Date.now() + CERTIFICATE_LIFE_MS;
  const planted = new X509Certificate((await plantCertificate(cluster.client, host, expiresAt)).cert);
  const pair = await Promise.all([replicas.start(), replicas.start()]);

  // The API server keeps its connections, which outlive a certificate. So new ones are checked as it would.
  const served: string[] = [];
  const handshakes = repeat(trial, "handshakes", 1, async () => {
    const authorities = await trustedAuthorities(cluster.client);
    for (const { webhookPort } of pair) served.push(await servedFingerprint(webhookPort, authorities, host));
  });
  const admissions = await keepAsking(trial);
  await (await trial.release()).run();
  await sleep(Math.max(0, expiresAt + 2000 - Date.now()));

  const [calls] = await Promise.all([admissions(), handshakes()]);
  expect(served[0], "the first certificate served").toBe(planted.fingerprint256);
  expect(Date.parse(planted.validTo), "its expiry").toBeLessThan(Date.now());
  return `1 certificate expired; ${calls} admissions and ${served.length} handshakes passed`;
};

export const handover: Fault = async (trial) => {
  const { replicas } = trial.rig;
  const first = await replicas.start();
  await first.logged(/became the leader/);
  const pair = [first, await replicas.start()];
  const release = await trial.release();
  const admissions = await keepAsking(trial);
  await release.deploy();

  const times: number[] = [];
  const replaceEach = async () => {
    for (const turn of [0, 1]) {
      const stoppedAt = Date.now();
      expect(await pair[turn]!.stop("SIGTERM")).toBe("ended with exit code 0");
      times.push((await pair[turn + 1]!.logged(/became the leader/)) - stoppedAt);
      pair.push(await replicas.start());
    }
  };
  await Promise.all([replaceEach(), release.finish()]);

  const calls = await admissions();
  expect(Math.min(...times), "the quickest handover, in ms").toBeGreaterThanOrEqual(0);
  expect(Math.max(...times), "the slowest handover, in ms").toBeLessThan(MAX_HANDOVER_MS);
  return `2 leaders replaced, in ${times.join(" and ")} ms; ${calls} admissions passed`;
};

async function keepAsking(trial: Trial): Promise<() => Promise<number>> {
  const app = await trial.app();
  return repeat(trial, "admissions", CALLERS, () => expectAdmission(trial.rig.cluster.client, app));
}

/** Calls `check` again and again. The returned function ends that, and gives the count unless one failed. */
function repeat(
  trial: Trial,
  what: string,
  callers: number,
  check: () => Promise<void>,
): () => Promise<number> {
  const failures: string[] = [];
  const stopping = new AbortController();
  let count = 0;
  const loops = Array.from({ length: callers }, async () => {
    for (; !stopping.signal.aborted; count++) {
      await check().catch((error) => failures.push(`${new Date().toISOString()} ${messageOf(error)}`));
      await sleep(50);
    }
  });
  trial.defer(() => stopping.abort());
  return async () => {
    stopping.abort();
    await Promise.all(loops);
    if (failures.length > 0)
      throw new Error(`${failures.length} of ${count} ${what} failed, first at ${failures[0]}`);
    return count;
  };
}
