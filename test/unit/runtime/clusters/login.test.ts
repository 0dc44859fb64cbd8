import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { memberLogin } from "../../../../src/runtime/clusters/login.ts";

const folder = mkdtempSync(join(tmpdir(), "sluice-member-"));
afterAll(() => rmSync(folder, { recursive: true }));
const file = join(folder, "token");
writeFileSync(file, "from-file");

const STRICT = { trusted: false, loopbackOnly: false };
const TRUSTED = { ...STRICT, trusted: true };

function kubeconfig(user = {}, cluster = {}, ...otherUsers) {
  return JSON.stringify({
    contexts: [{ name: "eu", context: { cluster: "eu", user: "hub" } }],
    clusters: [{ name: "eu", cluster: { server: "https://127.0.0.1:1", ...cluster } }],
    users: [{ name: "hub", user }, ...otherUsers],
  });
}

/** A login plugin that leaves a mark when it runs. */
function plugin(mark) {
  const script = `fs.writeFileSync(${JSON.stringify(mark)}, ""); console.log('{"status":{"token":"from-plugin"}}')`;
  return { command: process.execPath, args: ["-e", script] };
}

async function authorization(text, policy = STRICT) {
  return (await (await memberLogin(text, policy)).credentials()).headers.authorization;
}

test("uses the only context, and ignores what it does not name", async () => {
  const other = { name: "other", user: { exec: plugin(join(folder, "other")), "token-file": file } };
  expect(await authorization(kubeconfig({ token: "inline", exec: null }, {}, other))).toBe("Bearer inline");
  expect(existsSync(join(folder, "other"))).toBe(false);
});

test("runs a plugin only when trusted", async () => {
  const mark = join(folder, "ran");
  const text = kubeconfig({ exec: plugin(mark) });
  await expect(memberLogin(text, STRICT)).rejects.toThrow(
    /exec runs a login plugin.*--trust-member-kubeconfigs/,
  );
  expect(existsSync(mark)).toBe(false);
  expect(await authorization(text, TRUSTED)).toBe("Bearer from-plugin");
  expect(existsSync(mark)).toBe(true);
});

test.each(["tokenFile", "token-file"])("reads a %s only when trusted", async (field) => {
  const text = kubeconfig({ [field]: file });
  await expect(memberLogin(text, STRICT)).rejects.toThrow(`${field} reads a file`);
  expect(await authorization(text, TRUSTED)).toBe("Bearer from-file");
});

test.each([
  [kubeconfig({ "auth-provider": { name: "gcp" } }), "field auth-provider runs a login plugin"],
  [kubeconfig({ "client-key": file }), "field client-key reads a file"],
  [kubeconfig({ "client-certificate": file }), "field client-certificate reads a file"],
  [kubeconfig({}, { "certificate-authority": file }), "field certificate-authority reads a file"],
  [kubeconfig({ as: "admin" }), "field as is not supported"],
  [kubeconfig({}, { server: "http://127.0.0.1:1" }), "must be an https:// URL"],
  [kubeconfig().replace('"user":"hub"', '"user":"nobody"'), 'has no user "nobody"'],
  ["token: [hunter2", /^its kubeconfig is not YAML$/],
  ["kind: Config", "has no valid contexts"],
])("refuses %#", async (text, message) => {
  await expect(memberLogin(text, STRICT)).rejects.toThrow(message);
});

test.each(["server", "proxy-url"])("under --local, refuses a distant %s", async (field) => {
  const text = kubeconfig({}, { [field]: "https://eu.invalid" });
  await expect(memberLogin(text, { ...STRICT, loopbackOnly: true })).rejects.toThrow("must be on loopback");
});
