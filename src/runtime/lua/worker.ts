// The entry point of a worker thread. It is sent one job at a time.

import { parentPort } from "node:worker_threads";
import type { ScriptJob } from "./protocol.ts";
import { runInSandbox } from "./sandbox.ts";

parentPort?.on("message", (job: ScriptJob) => {
  // A rejection ends the thread, and the host reports it.
  void runInSandbox(job).then((outcome) => parentPort?.postMessage(outcome));
});
