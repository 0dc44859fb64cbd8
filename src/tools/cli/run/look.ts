import { findOwner, listOwners } from "../../../apis/owners.ts";
import { fullTitleOf, parseSubject } from "../../../apis/subject.ts";
import { summarize } from "../../../apis/summary.ts";
import { NAMESPACE, RELEASE } from "../../../core/kinds.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { KubeClient } from "../../../runtime/kube/client.ts";
import { describe, historyOf } from "../../client/detail.ts";
import { readLive, readOnce } from "../../client/live.ts";
import type { Lookup } from "../completion.ts";
import { withCluster } from "../connect.ts";
import type { LookFlags } from "../looking.ts";
import { isScreen, type Line, note, printData, redraw, render, say, show, warn } from "../terminal.ts";
import { detailLines } from "../views/detail.ts";
import { historyLines, listLines } from "../views/lists.ts";

export function list(flags: LookFlags): Promise<void> {
  return withCluster(flags, async (client, own) => {
    const namespace = flags.allNamespaces ? undefined : own;
    const read = (snapshot: Snapshot) => ({ items: listOwners(snapshot, namespace).map(summarize) });
    const last = await present(client, flags, read, ({ items }) => listLines(items, !namespace, Date.now()));
    if (last?.items.length !== 0) return;
    // It throws if Sluice is not installed.
    await client.list({ ...RELEASE, namespace });
    if (!flags.output)
      note(namespace ? `Nothing is released in namespace ${namespace}.` : "Nothing is released.");
  });
}

export function get(name: string, flags: LookFlags): Promise<void> {
  return withCluster(flags, async (client, namespace) => {
    const subject = parseSubject(name, namespace);
    const read = (snapshot: Snapshot) => describe(snapshot, findOwner(snapshot, subject));
    await present(client, flags, read, (detail) => detailLines(detail, flags, Date.now()));
  });
}

export function history(name: string, flags: LookFlags): Promise<void> {
  return withCluster(flags, async (client, namespace) => {
    const subject = parseSubject(name, namespace);
    const read = (snapshot: Snapshot) => ({ items: historyOf(findOwner(snapshot, subject)) });
    const last = await present(client, flags, read, ({ items }) => historyLines(items, flags.queries));
    if (last?.items.length === 0 && !flags.output) note(`${name} has had no release yet.`);
  });
}

export const names: Lookup = (what, flags) =>
  withCluster(flags, async (client, namespace) => {
    // A shell must not hang on a cluster that does not answer.
    setTimeout(() => process.exit(1), 5000).unref();
    if (what === "namespaces")
      return (await client.list(NAMESPACE)).items.map(({ metadata }) => metadata.name);
    const refs = await readOnce(client, (snapshot) => listOwners(snapshot, namespace).map(({ ref }) => ref));
    // A name that several have would be refused, so those come with their kinds.
    const isShared = (name: string): boolean => refs.filter((ref) => ref.name === name).length > 1;
    return refs.map((ref) => (isShared(ref.name) ? fullTitleOf(ref) : ref.name));
  });

/** Prints what is read: once, or with `--watch` for as long as the process runs. */
async function present<T>(
  client: KubeClient,
  { output, watch }: LookFlags,
  read: (snapshot: Snapshot) => T,
  view: (value: T) => Line[],
): Promise<T | undefined> {
  if (!watch) {
    const value = await readOnce(client, read);
    if (output) await printData(value, output);
    else show(view(value));
    return value;
  }
  let ticking: NodeJS.Timeout | undefined;
  let trouble = { text: "", at: 0 };
  let printed = "";
  const screen = !output && isScreen();
  const onTrouble = screen ? (text: string) => void (trouble = { text, at: Date.now() }) : warn;
  try {
    for await (const value of readLive(client, read, { onTrouble })) {
      if (screen) {
        // A failed watch is tried again at least every 10 s.
        const alarm = (): Line[] =>
          Date.now() - trouble.at < 12_000 ? [[{ text: trouble.text, tone: "red" }]] : [];
        const draw = (): void => redraw([...alarm(), ...view(value)]);
        clearInterval(ticking);
        ticking = setInterval(draw, 1000);
        draw();
      } else if (output) {
        if (output === "yaml") say("---");
        await printData(value, output);
      } else {
        const text = view(value)
          .map((line) => render(line))
          .join("\n");
        if (text !== printed) say(`${text}\n`);
        printed = text;
      }
    }
  } finally {
    clearInterval(ticking);
  }
  return undefined;
}
