import { findOwner } from "../../../apis/owners.ts";
import { parseSubject } from "../../../apis/subject.ts";
import { Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { KubeClient } from "../../../runtime/kube/client.ts";
import { follow } from "../../../runtime/kube/delay.ts";
import { readLive, readOnce } from "../../client/live.ts";
import { type Result, resultOf } from "../../client/result.ts";
import { overall, selectedResults, type Selection } from "../../client/selection.ts";
import { parseSelector } from "../../client/selector.ts";
import { withCluster } from "../connect.ts";
import type { LookFlags } from "../looking.ts";
import { note, printData, say, warn } from "../terminal.ts";
import { NOT_YET } from "./exit.ts";

type Results = Selection["results"];
type Ask = (snapshot: Snapshot, earlier?: Results) => Selection;
type Tell = (results: Results) => void;

const EXIT_CODES: Record<Result["result"], number> = { Succeeded: 0, Failed: 2, Pending: NOT_YET };

/** Helm applies a policy after its workloads. The controller gets this long to withdraw its "no such policy". */
const DOUBT_MS = 10_000;

export async function status(name: string | undefined, flags: LookFlags): Promise<void> {
  if ((name === undefined) === (flags.selector === undefined))
    throw new Problem("give either a name, or a selector with -l");
  await withCluster(flags, async (client, namespace) => {
    const ask = name === undefined ? bySelector(flags.selector ?? "", namespace) : byName(name, namespace);
    const tell = teller(flags);
    const first = await readOnce(client, ask);
    for (const refusal of first.unread) warn(`some workloads may be left out: ${refusal}`);
    tell(first.results);
    const results = await settled(client, { ask, tell }, first.results, flags);
    const result = overall(Object.values(results));
    if (flags.wait && result === "Pending") note("error: timed out; the release goes on");
    const items = Object.entries(results).map(([name, { result, message }]) => ({ name, result, message }));
    const message = (name === undefined ? undefined : items[0]?.message) ?? tally(results);
    if (flags.output)
      await printData({ result, message, ...(name === undefined && { items }) }, flags.output);
    else if (name === undefined) say(message);
  });
}

function byName(name: string, namespace: string): Ask {
  const subject = parseSubject(name, namespace);
  return (snapshot, earlier) => ({
    results: { [name]: resultOf(snapshot, findOwner(snapshot, subject), earlier?.[name]?.templates) },
    unread: [],
  });
}

function bySelector(text: string, namespace: string): Ask {
  const selector = parseSelector(text);
  return (snapshot, earlier) => {
    const selection = selectedResults(snapshot, { namespace, selector }, earlier);
    if (Object.keys(selection.results).length > 0) return selection;
    const nothing = `no workload or Rollout in namespace ${namespace} matches ${text}`;
    throw new Problem([nothing, ...selection.unread].join("; "));
  };
}

/** Prints each message that is news. */
function teller({ output, selector }: LookFlags): Tell {
  const said = new Map<string, string>();
  return (results) => {
    // The exit code is set before printing. A closed pipe ends the process, and that must not pass for a success.
    process.exitCode = EXIT_CODES[overall(Object.values(results))];
    for (const [title, { message }] of Object.entries(results)) {
      if (said.get(title) !== message) (output ? note : say)(selector ? `${title}: ${message}` : message);
      said.set(title, message);
    }
  };
}

/** Looks again until the answer stands: with `--wait` until none is pending, and in any case while a failure may pass. */
async function settled(
  client: KubeClient,
  { ask, tell }: { ask: Ask; tell: Tell },
  first: Results,
  { wait, timeout }: LookFlags,
): Promise<Results> {
  let last = first;
  const doubts = new Map<string, NodeJS.Timeout>();
  const over = new AbortController();
  const stands = (): boolean => {
    for (const [title, { mayPass }] of Object.entries(last)) {
      if (mayPass && !doubts.has(title))
        doubts.set(
          title,
          setTimeout(() => over.abort(), DOUBT_MS),
        );
      if (mayPass) continue;
      clearTimeout(doubts.get(title));
      doubts.delete(title);
    }
    const sure = overall(Object.values(last).filter(({ mayPass }) => !mayPass));
    return sure === "Failed" || (doubts.size === 0 && (sure === "Succeeded" || !wait));
  };
  try {
    if (stands()) return last;
    // As for kubectl, a timeout of 0 is none.
    if (timeout) follow(over, AbortSignal.timeout(timeout));
    const read = (snapshot: Snapshot): Results => ask(snapshot, last).results;
    for await (last of readLive(client, read, { signal: over.signal, onTrouble: warn })) {
      tell(last);
      if (stands()) break;
    }
    return last;
  } finally {
    for (const timer of doubts.values()) clearTimeout(timer);
  }
}

/** Such as "3 of 5 rolled out; failed: deployment/api; not yet: deployment/web". */
function tally(results: Results): string {
  const titles = (wanted: Result["result"]): string[] =>
    Object.keys(results).filter((title) => results[title]?.result === wanted);
  const listed = (heading: string, wanted: Result["result"]): string[] =>
    titles(wanted).length > 0 ? [`${heading}: ${titles(wanted).join(", ")}`] : [];
  return [
    `${titles("Succeeded").length} of ${Object.keys(results).length} rolled out`,
    ...listed("failed", "Failed"),
    ...listed("not yet", "Pending"),
  ].join("; ");
}
