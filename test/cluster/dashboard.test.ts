// The built `sluice dashboard`, in Chromium.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { RELEASE } from "../../src/core/kinds.ts";
import { launchBrowser } from "../support/cluster/browser.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { command, install, NO_DRAIN, pausedAt, runs, withVersion } from "../support/cluster/releases.ts";

const HOSTILE = `<img src=x onerror="document.title='taken'"><b id=taken>`;

test("a person finds a release in the browser, and drives it", async ({ app, shared, defer }) => {
  const args = [shared.bundle, "dashboard", "-n", app.namespace, "--kubeconfig", shared.kubeconfig];
  const server = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore"] });
  defer(() => server.kill());
  const printed = once(createInterface(server.stdout), "line");
  const browser = await launchBrowser();
  defer(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));

  const panel = (name: string) => page.getByRole("region", { name, exact: true });
  const shows = (place, text: string | RegExp) =>
    eventually(async () => expect(await place.innerText()).toMatch(text));
  const press = (name: string) => panel("Status").getByRole("button", { name, exact: true }).click();
  const confirm = async (name: string, reason = "") => {
    await press(name);
    await page.getByLabel("Reason").fill(reason);
    await page.keyboard.press("Enter");
  };

  const [url] = await printed;
  await page.goto(url);
  await shows(page.getByRole("main"), "Nothing is released");
  expect(page.url()).not.toContain("token");

  const steps = [{ replicas: 1, traffic: "20%" }, { replicas: 1, traffic: "50%" }, { replicas: "100%" }];
  const options = { replicas: 2, steps, style: "canary", traffic: "ingress", gracePeriodSeconds: 1 };
  const { deployment } = await install(app, { ...options, podAnnotations: NO_DRAIN });
  const next = withVersion(deployment, "v2");
  next.spec.template.metadata.annotations.note = HOSTILE;
  await app.apply(next);
  await shows(panel("Needs a person"), /shop[^]*Awaiting approval[^]*Step 1 of 3 · 20%/);

  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await shows(panel("Pods"), /Canary[^]*1 of 1 ready\s+shop:v2[^]*Stable[^]*2 of 2 ready\s+shop:v1/);
  await shows(panel("Traffic"), /20% canary\s+80% stable/);
  const changed = await panel("What changes").locator(".good, .bad").allInnerTexts();
  expect(changed.map((line) => line.replace(/ +/, " "))).toEqual([
    `+ note: ${HOSTILE}`,
    "- - image: shop:v1",
    "+ - image: shop:v2",
  ]);

  // A dialog that stays open while someone else approves must not approve the next step.
  await press("Approve step 1");
  await app.approve();
  await shows(panel("Status"), "Approve step 2");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("status"), "is at step 2, not 1");

  await confirm("Pause", "lunch");
  await confirm("Resume");
  await confirm("Abort", HOSTILE);
  await shows(panel("Status"), HOSTILE);
  await runs(app, { v1: 2 });
  // Nor must one retry a release that someone else has retried, and aborted again.
  await press("Retry");
  await command(app, { retry: {} });
  await pausedAt(app, 1, 2);
  await command(app, { abort: { reason: "still bad" } });
  await shows(panel("Status"), "still bad");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("status"), "since you looked");
  await confirm("Retry");
  await confirm("Approve step 1");
  await shows(panel("Traffic"), "50% canary");
  await shows(panel("History"), /Release 2[^]*Release 1[^]*Aborted/);

  const logs = (await app.list(RELEASE))
    .toSorted((a, b) => a.spec.sequence - b.spec.sequence)
    .map(({ status }) => status.log);
  expect(logs[0].slice(-4)).toMatchObject([
    { command: "pause", reason: "lunch", by: "admin" },
    { command: "resume" },
    { command: "abort", reason: HOSTILE, step: 2 },
    { command: "retry" },
  ]);
  expect(logs[2]).toMatchObject([{ command: "approve", step: 1, by: expect.any(String) }]);
  expect(await page.locator("main img, #taken").count()).toBe(0);

  server.kill();
  await shows(page.getByRole("alert"), "The dashboard has stopped");
  expect(await page.getByRole("button", { name: "Abort" }).isDisabled()).toBe(true);
  expect(errors).toEqual([]);
});
