import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { installPrograms } from "../../../../src/playground/programs/install.ts";

/** Stands in for `micromamba create`: makes two programs that print the package they came from. */
const MICROMAMBA = `#!/bin/sh
PATH=/usr/bin:/bin
for arg; do case $arg in --prefix=*) bin=\${arg#--prefix=}/bin;; esac; done
mkdir -p "$bin"
for name in etcd kubectl; do printf '#!/bin/sh\\necho %s' "$arg" > "$bin/$name"; chmod +x "$bin/$name"; done`;

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

let folder: string;
let cache: string;
const progress = vi.fn();

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "sluice-install-"));
  cache = join(folder, "a cache");
  progress.mockClear();
  vi.stubEnv("PATH", folder);
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

/** A release of micromamba on loopback. A file that is null answers 404. */
async function serve({ program = MICROMAMBA, checksum = `${sha256(MICROMAMBA)}\n` } = {}) {
  const requests: string[] = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const body = url.endsWith(".sha256") ? checksum : program;
    response.writeHead(body === null ? 404 : 200).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { release: `http://127.0.0.1:${server.address().port}`, requests };
}

function putOnPath(script: string) {
  writeFileSync(join(folder, "micromamba"), script, { mode: 0o755 });
}

test("downloads micromamba, installs pinned versions and shows progress, once", async () => {
  const { release, requests } = await serve();
  const programs = await installPrograms(["etcd", "kubectl"], { cache, release, progress });

  expect(execFileSync(programs.etcd, { encoding: "utf8" })).toBe("etcd=3.4.16\n");
  expect(readdirSync(cache)).toEqual(["etcd-3.4.16", "kubernetes-client-1.34.3"]);
  const [program, checksum] = requests.toSorted();
  expect(program).toMatch(/^\/micromamba-(linux|osx)-\w+$/);
  expect(checksum).toBe(`${program}.sha256`);
  expect(progress.mock.calls.flat()).toEqual(
    expect.arrayContaining([
      "  downloading micromamba",
      "  [1/2] etcd 3.4.16",
      "  [2/2] kubernetes-client 1.34.3",
    ]),
  );

  progress.mockClear();
  expect(await installPrograms(["etcd", "kubectl"], { cache, release, progress })).toEqual(programs);
  expect(requests).toHaveLength(2);
  expect(progress).not.toHaveBeenCalled();
});

test.for([
  ["a changed program", { program: `${MICROMAMBA}\n` }, `its SHA-256 is ${sha256(`${MICROMAMBA}\n`)}, not`],
  ["a checksum that is a web page", { checksum: "<html>" }, "holds no checksum"],
  ["a missing checksum", { checksum: null }, ".sha256: HTTP 404"],
  ["a missing program", { program: null }, "HTTP 404. Try again, or put micromamba on your PATH."],
])("refuses %s, and keeps nothing", async ([, files, message]) => {
  const { release } = await serve(files);
  await expect(installPrograms(["etcd"], { cache, release, progress })).rejects.toThrow(message);
  expect(readdirSync(cache)).toEqual([]);
});

test("uses the micromamba on PATH, also for two runs at once", async () => {
  const { release, requests } = await serve();
  putOnPath(MICROMAMBA);
  const install = () => installPrograms(["etcd"], { cache, release, progress });
  const [first, second] = await Promise.all([install(), install()]);

  expect(second).toEqual(first);
  expect(readdirSync(cache, { recursive: true })).toEqual(["etcd-3.4.16", "etcd-3.4.16/etcd"]);
  expect(requests).toEqual([]);
});

test("a failure quotes micromamba", async () => {
  putOnPath("#!/bin/sh\necho 'No space left on device' >&2; exit 1");
  await expect(installPrograms(["etcd"], { cache, progress })).rejects.toThrow(
    "micromamba ended with exit code 1 while installing etcd=3.4.16. Its log ends:\nNo space left on device",
  );
  expect(readdirSync(cache)).toEqual([]);
});

test("an interrupted run ends micromamba and keeps nothing", async () => {
  const pidFile = join(folder, "pid");
  putOnPath(`#!/bin/sh\nPATH=/usr/bin:/bin\necho $$ > pid; mv pid '${pidFile}'; exec sleep 100`);
  const interrupt = new AbortController();
  const installing = installPrograms(["etcd"], { cache, progress, signal: interrupt.signal });
  await vi.waitUntil(() => existsSync(pidFile), { timeout: 60_000 });

  interrupt.abort();
  await expect(installing).rejects.toThrow("SIGKILL");
  expect(() => process.kill(Number(readFileSync(pidFile, "utf8")), 0)).toThrow("ESRCH");
  expect(readdirSync(cache)).toEqual([]);
});
