import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { loadLogin, serviceAccountLogin } from "../../../../../src/runtime/kube/login/login.ts";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "sluice-login-"));
});
afterEach(() => {
  rmSync(folder, { recursive: true });
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

function file(name: string, text: string) {
  writeFileSync(join(folder, name), text, { mode: 0o700 });
  return join(folder, name);
}

function config({ name = "one", user = {}, cluster = {} } = {}) {
  const content = {
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user: name, namespace: name } }],
    clusters: [{ name, cluster: { server: "https://127.0.0.1:1", ...cluster } }],
    users: [{ name, user }],
  };
  return file(name, JSON.stringify(content));
}

test("takes the given file first, and merges those of KUBECONFIG as kubectl does", async () => {
  const files = [join(folder, "missing"), file("empty", ""), config(), config({ name: "two" }), config()];
  vi.stubEnv("KUBECONFIG", files.join(delimiter));
  expect((await loadLogin()).namespace).toBe("one");
  expect((await loadLogin({ context: "two" })).namespace).toBe("two");
  expect((await loadLogin({ kubeconfig: config({ name: "three" }) })).namespace).toBe("three");
});

test("reads a tokenFile beside the kubeconfig, and again once it is rejected", async () => {
  file("token", "old\n");
  const login = await loadLogin({ kubeconfig: config({ user: { tokenFile: "token" } }) });
  file("token", "new\n");
  expect((await login.credentials()).headers).toEqual({ authorization: "Bearer old" });
  login.expire();
  expect((await login.credentials()).headers).toEqual({ authorization: "Bearer new" });
});

test("reads a service account's token again after a minute", async () => {
  vi.useFakeTimers();
  await expect(serviceAccountLogin("::1", "443", folder)).rejects.toThrow("automountServiceAccountToken");
  for (const name of ["token", "ca.crt", "namespace"]) file(name, name);
  const login = await serviceAccountLogin("::1", "443", folder);
  expect(login).toMatchObject({ server: "https://[::1]:443", namespace: "namespace" });
  file("token", "rotated");
  vi.advanceTimersByTime(61_000);
  expect((await login.credentials()).headers).toEqual({ authorization: "Bearer rotated" });
});

test("runs an exec plugin, and tells it the API version", async () => {
  const token = "JSON.parse(process.env.KUBERNETES_EXEC_INFO).apiVersion";
  file("plugin.cjs", `#!${process.execPath}\nconsole.log(JSON.stringify({ status: { token: ${token} } }))`);
  const exec = { apiVersion: "client.authentication.k8s.io/v1", command: "./plugin.cjs" };
  const login = await loadLogin({ kubeconfig: config({ user: { exec } }) });
  expect((await login.credentials()).headers).toEqual({ authorization: `Bearer ${exec.apiVersion}` });
});

test.each([
  [() => ({ kubeconfig: join(folder, "missing") }), /missing does not exist/],
  [() => ({ kubeconfig: file("bad", "token: [secret") }), /^cannot read kubeconfig (?!.*secret)/s],
  [() => ({ kubeconfig: file("blank", "kind: Config") }), /has no current context/],
  [() => ({ kubeconfig: config(), context: "two" }), /has no context "two" \(it has: one\)/],
  [() => ({ kubeconfig: config({ cluster: { server: "http://127.0.0.1:1" } }) }), /must be an https/],
  [() => ({ kubeconfig: config({ cluster: { "proxy-url": "socks5://127.0.0.1:1" } }) }), /SOCKS is not/],
  [() => ({ kubeconfig: config({ user: { exec: { command: "./gone" } } }) }), /user "one": .*ENOENT/],
])("explains a bad kubeconfig: %#", async (options, message) => {
  await expect(loadLogin(options())).rejects.toThrow(message);
});

test("takes certificates from files and from data, and passes on who to act as", async () => {
  file("client.crt", "certificate");
  const base64 = (text: string) => Buffer.from(text).toString("base64");
  const user = {
    "client-certificate": "client.crt",
    "client-key-data": base64("key"),
    token: 1234,
    as: "ops",
  };
  const cluster = {
    "certificate-authority-data": base64("authority"),
    "tls-server-name": "api",
    extensions: null,
  };
  const { tls, headers } = await (await loadLogin({ kubeconfig: config({ user, cluster }) })).credentials();
  expect([tls.ca, tls.cert, tls.key].map(String)).toEqual(["authority", "certificate", "key"]);
  expect(tls).toMatchObject({ servername: "api", rejectUnauthorized: true });
  expect(headers).toEqual({ authorization: "Bearer 1234", "impersonate-user": "ops" });
});

test("a plugin's certificate goes with the cluster's own settings", async () => {
  const status = { clientCertificateData: "certificate", clientKeyData: "key" };
  file("plugin.cjs", `#!${process.execPath}\nconsole.log('${JSON.stringify({ status })}')`);
  const cluster = { "insecure-skip-tls-verify": true };
  const login = await loadLogin({
    kubeconfig: config({ user: { exec: { command: "./plugin.cjs" } }, cluster }),
  });
  expect((await login.credentials()).tls).toMatchObject({
    cert: "certificate",
    key: "key",
    rejectUnauthorized: false,
  });
});
