import { writeFile } from "node:fs/promises";
import { answers, LOOPBACK, reservePort } from "../ports.ts";
import type { Child, Sandbox } from "../sandbox.ts";

interface Prometheus {
  address: string;
  child: Child;
}

/** Prometheus, scraping `/metrics` of each job's loopback port every second. */
export async function startPrometheus(
  sandbox: Sandbox,
  program: string,
  jobs: Record<string, number>,
): Promise<Prometheus> {
  const port = await reservePort(sandbox);
  const config = sandbox.path(`prometheus-${port}.json`);
  const scrapes = Object.entries(jobs).map(([job, target]) => ({
    job_name: job,
    // One port reports for all pods, and its labels say which pod each series is from.
    honor_labels: true,
    static_configs: [{ targets: [`${LOOPBACK}:${target}`] }],
  }));
  await writeFile(config, JSON.stringify({ global: { scrape_interval: "1s" }, scrape_configs: scrapes }));
  const child = sandbox.spawn("prometheus", {
    command: program,
    args: [
      `--config.file=${config}`,
      `--web.listen-address=${LOOPBACK}:${port}`,
      `--storage.tsdb.path=${sandbox.path(`prometheus-${port}`)}`,
    ],
  });
  await child.ready(() => answers(port, "/-/ready"));
  return { address: `http://${LOOPBACK}:${port}`, child };
}
