// What the process is started with, and what it reads from an API server. No case makes a connection.

import assert from "node:assert/strict";
import { InvalidArgumentError } from "commander";
import fc from "fast-check";
import { POD } from "../../src/core/kinds.ts";
import { memberLogin } from "../../src/runtime/clusters/login.ts";
import { parseEvents } from "../../src/runtime/kube/watch.ts";
import { FLAGS } from "../../src/runtime/manager/options.ts";
import { timeoutOption } from "../../src/tools/cli/options.ts";
import { toYaml } from "../../src/tools/manifests/write.ts";
import { isCrash, nearJson, nearJsonText, nearText, outcomeOf, target, text } from "./inputs.ts";

const KUBECONFIG = {
  "current-context": "a",
  contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
  clusters: [{ name: "a", cluster: { server: "https://member.test", "proxy-url": "http://proxy.test" } }],
  users: [{ name: "a", user: { token: "secret" } }],
};

async function eventsIn(stream: string, cuts: number[]) {
  const ends = [...cuts.map((cut) => cut % (stream.length + 1)).sort((a, b) => a - b), stream.length];
  async function* chunks() {
    yield* ends.map((end, index) => stream.slice(ends[index - 1] ?? 0, end));
  }
  const events = [];
  for await (const event of parseEvents(chunks(), POD)) events.push(event);
  return events;
}

function requireRefusal(error: unknown): undefined {
  if (isCrash(error) || !(error as Error).message) throw error;
}

export const PROCESS_TARGETS = {
  flags: target(
    40,
    fc.property(
      nearText(
        "10",
        "true",
        "[::1]:80",
        "AllAlpha=true",
        "kruise",
        "https://hub.test/",
        "*.a,10.0.0.0/8",
        "1h30.5m",
      ),
      (given) => {
        for (const option of [...FLAGS, timeoutOption("")]) {
          const value: unknown = outcomeOf(() => option.parseArg?.(given, undefined), InvalidArgumentError);
          if (typeof value === "number") assert.ok(value >= 0, option.flags);
        }
      },
    ),
  ),

  "watches, cut anywhere": target(
    150,
    fc.asyncProperty(fc.array(text), fc.array(fc.nat()), async (names, cuts) => {
      const events = names.map((name) => ({ type: "ADDED", object: { ...POD, metadata: { name } } }));
      const lines = events.map((event) => `${JSON.stringify(event)}\n`);
      assert.deepEqual(await eventsIn(`${lines.join("")}{"type":"AD`, cuts), events);
    }),
  ),

  "watches, damaged": target(
    150,
    fc.asyncProperty(
      nearJsonText(
        { type: "ADDED", object: { metadata: { name: "a" } } },
        { type: "ERROR", object: { code: 410 } },
      ),
      async (line) => {
        const events = await eventsIn(`${line}\n`, []).catch(requireRefusal);
        for (const { object } of events ?? []) assert.ok(object.kind === "Pod" && object.metadata);
      },
    ),
  ),

  // An untrusted kubeconfig can run nothing and read no file.
  kubeconfigs: target(
    100,
    fc.asyncProperty(
      fc.oneof(nearText(toYaml(KUBECONFIG)), nearJson(KUBECONFIG).map(toYaml)),
      async (source) => {
        const login = await memberLogin(source, { trusted: false, loopbackOnly: false }).catch(
          requireRefusal,
        );
        if (login) assert.equal(new URL(login.server).protocol, "https:");
      },
    ),
  ),
};
