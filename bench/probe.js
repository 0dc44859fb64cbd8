// Loaded into a controller under measurement, for what cannot be seen from outside.
import { appendFileSync, writeFileSync } from "node:fs";
import { Session } from "node:inspector";
import { isMainThread } from "node:worker_threads";

const { HEAP_FILE, PROFILE_FILE } = process.env;

if (isMainThread) {
  const session = new Session();
  session.connect();

  if (HEAP_FILE) {
    process.on("SIGUSR2", () =>
      session.post("HeapProfiler.collectGarbage", () =>
        appendFileSync(HEAP_FILE, `${process.memoryUsage().heapUsed}\n`),
      ),
    );
  }

  // One signal starts the profile, and the next one writes it.
  if (PROFILE_FILE) {
    session.post("Profiler.enable");
    process.once("SIGUSR2", () => {
      session.post("Profiler.start");
      process.once("SIGUSR2", () =>
        session.post("Profiler.stop", (_, { profile }) =>
          writeFileSync(PROFILE_FILE, JSON.stringify(profile)),
        ),
      );
    });
  }
}
