// The cluster as the dashboard uses it: with the user's own login, through the code of the command line.

import { findOwner, listOwners } from "../../apis/owners.ts";
import type { Subject } from "../../apis/subject.ts";
import { summarize } from "../../apis/summary.ts";
import { RELEASE } from "../../core/kinds.ts";
import { attempt, Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { giveCommand } from "../client/give.ts";
import { type FollowOptions, readLive } from "../client/live.ts";
import { ownerPageOf } from "./owner-page.ts";
import type { ActionRequest, Frame, Overview, OwnerPage } from "./protocol.ts";

const RECEIPT_WAIT_MS = 10_000;

export interface DashboardSource {
  /** Tells a person which cluster this is. */
  cluster: string;
  overview(options: FollowOptions): AsyncIterable<Frame<Overview>>;
  page(subject: Subject, options: FollowOptions): AsyncIterable<Frame<OwnerPage>>;
  /** Says what has happened, or throws. */
  perform(request: ActionRequest): Promise<string>;
}

/** Without a namespace, the overview is of all. */
export function clusterSource(
  client: KubeClient,
  cluster: string,
  namespace: string | undefined,
): DashboardSource {
  return {
    cluster,
    async *overview(options) {
      const read = framed((snapshot) => ({
        namespace,
        items: listOwners(snapshot, namespace).map(summarize),
      }));
      for await (const frame of readLive(client, read, options)) {
        // A snapshot shows no releases if Sluice is not installed. This list throws in that case, so the user learns
        // why.
        if ("value" in frame && frame.value.items.length === 0) await client.list({ ...RELEASE, namespace });
        const tooWide = "problem" in frame && !namespace;
        yield tooWide
          ? { problem: `${frame.problem}. For one namespace, start the dashboard with -n` }
          : frame;
      }
    },
    page(subject, options) {
      const read = framed((snapshot) => ownerPageOf(snapshot, findOwner(snapshot, subject)));
      return readLive(client, read, options);
    },
    perform: (request) => perform(client, request),
  };
}

/** A `Problem` is shown, and does not end the watch: the object may yet be created, or the right granted. */
function framed<T>(read: (snapshot: Snapshot) => T): (snapshot: Snapshot) => Frame<T> {
  return (snapshot) => {
    const value = attempt(() => read(snapshot));
    return value instanceof Problem ? { problem: value.message } : { value };
  };
}

async function perform(client: KubeClient, { subject, ...command }: ActionRequest): Promise<string> {
  const { result, message } = await giveCommand(client, subject, command, RECEIPT_WAIT_MS);
  if (result === "void") throw new Problem(message);
  return message;
}
