import type { KubeObject } from "./objects.ts";
import type { Write } from "./writes.ts";

/** Names the object that a pass is about. */
export interface Key {
  namespace: string;
  name: string;
}

export function keyOf({ metadata: { namespace = "", name } }: KubeObject): Key {
  return { namespace, name };
}

export interface Notice {
  about: KubeObject;
  type: "Normal" | "Warning";
  reason: string;
  message: string;
}

/** What one pass wants done, if fresh lists bear out what its writes assume. Every write that lands brings another pass. */
export interface Actions {
  /** Made first, in order. If one fails, nothing else is made. */
  record?: Write[];
  /** Made at once, in no order. */
  writes?: Write[];
  /** Reports of states that may be over in a moment. Made once they have been wanted for a while, after other work. */
  lazy?: Write[];
  /** Events, sent if every write lands. */
  notices?: Notice[];
  /** When to look again, though nothing has changed. */
  wakeAt?: number;
  /** The writes only report a refusal, so their success does not end it. */
  reportsRefusal?: boolean;
  /** The object is gone and nothing is left of it, so there is nothing to watch. */
  done?: boolean;
}

export function merge(...parts: Actions[]): Actions {
  const wakeAt = Math.min(...parts.map((part) => part.wakeAt ?? Number.POSITIVE_INFINITY));
  return {
    record: parts.flatMap(({ record = [] }) => record),
    writes: parts.flatMap(({ writes = [] }) => writes),
    lazy: parts.flatMap(({ lazy = [] }) => lazy),
    notices: parts.flatMap(({ notices = [] }) => notices),
    wakeAt: Number.isFinite(wakeAt) ? wakeAt : undefined,
  };
}
