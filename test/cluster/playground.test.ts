// The built `sluice playground`, run as a user would. The cases run at once, as two playgrounds must be able to.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { command } from "../support/cluster/commands.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";

function startPlayground({ shared, defer }, ...args: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "sluice-playground-"));
  const child = spawn(process.execPath, [shared.bundle, "playground", ...args], {
    cwd: folder,
    env: { ...process.env, TMPDIR: folder },
    // A process group of its own, as a shell gives each command.
    detached: true,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text) => (output += text));
  const exitCode = once(child, "close").then(([code]) => code);
  defer(async () => {
    child.kill();
    await exitCode;
    rmSync(folder, { recursive: true });
  });

  return {
    signal: (signal) => process.kill(-Number(child.pid), signal),
    exitCode,
    output: () => output,
    files: () => readdirSync(folder),
    says: (text: string) => eventually(() => expect(output).toContain(text), { interval: 50 }),
    children: () => processes().filter(({ parent }) => parent === child.pid),
  };
}

/** Without those that have ended and only wait to be reaped. */
function processes() {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const [, state, parent] = /.*\) (\S) (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, "utf8"));
      const args = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
      return state === "Z" ? [] : [{ pid: Number(pid), parent: Number(parent), args }];
    } catch {
      return []; // Not a process, or gone since.
    }
  });
}

const onLinux = test.runIf(process.platform === "linux");

const survivorsOf = (children) =>
  processes().filter(({ pid }) => children.some((child) => child.pid === pid));

test("--auto runs a whole release with no failed request", async ({ shared, defer }) => {
  const playground = startPlayground({ shared, defer }, "--auto");
  const exitCode = await playground.exitCode;
  const output = playground.output();

  expect(exitCode, output).toBe(0);
  // The canary's pods may outlast its Deployment for a moment. The exit waits until only ten pods are left.
  expect(output).toMatch(/\nReleased \(ready pods: .*\d+ of v2\)\n\d{4,} requests, 0 failed\n$/);
  expect(output).toContain("has the label sluice.dev/policy");
  expect(output).toContain("stand-ins that run no container");
  expect(output).not.toContain("\x1b");
  const shares = [...output.matchAll(/planned (\d+)%, measured ([\d.]+)%/g)];
  expect(shares.map(([, planned]) => Number(planned))).toEqual([5, 20, 60, 100]);
  for (const [line, planned, measured] of shares) expect(Math.abs(measured - planned), line).toBeLessThan(3);
  expect(playground.files()).toEqual([]);
});

test("--auto --bad shows a bad version caught and rolled back", async ({ shared, defer }) => {
  const playground = startPlayground({ shared, defer }, "--auto", "--bad");
  const exitCode = await playground.exitCode;
  const output = playground.output();

  expect(exitCode, output).toBe(0);
  expect(output).toMatch(/Check errors: Failed, canary [1-9]\d*\/\d+ \([\d.]+%\), stable 0\/\d+/);
  expect(output).toMatch(/http_requests_total\{namespace="default",pod=~"[\w-]+",code=~"5\.\."\}/);
  expect(output).toContain("Aborted and rolled back (ready pods: 10 of v1");
  expect(output).not.toContain("Step 2");
});

onLinux("the printed kubectl works, and Ctrl-C leaves no process or file", async ({ shared, defer }) => {
  const playground = startPlayground({ shared, defer }, "--kruise");
  await playground.says("No release is running");
  const [, kubeconfig, kubectl] = /export KUBECONFIG='?(.*?)'?\n +'?(.*?)'? get /.exec(playground.output());
  const run = command(kubectl, kubeconfig, "default");
  await eventually(async () => expect(await run("get", "rollouts")).toMatch(/shop +Healthy/));
  const children = playground.children();
  for (const program of [
    "etcd",
    "kube-apiserver",
    "kube-controller-manager",
    "traefik",
    "controller --local",
  ])
    expect(children).toContainEqual(expect.objectContaining({ args: expect.stringContaining(program) }));

  playground.signal("SIGINT");
  expect(await playground.exitCode).toBe(130);
  expect(survivorsOf(children)).toEqual([]);
  expect(playground.files()).toEqual([]);
});

onLinux.for(["SIGINT", "SIGKILL"])(
  "%s during the start leaves nothing either",
  async (signal, { shared, defer }) => {
    const playground = startPlayground({ shared, defer });
    const children = await eventually(() => {
      const started = playground.children();
      return started.some(({ args }) => args.includes("kube-apiserver")) && started;
    });

    playground.signal(signal);
    await playground.exitCode;
    await eventually(() => expect([...survivorsOf(children), ...playground.files()]).toEqual([]));
  },
);
