// What a kind of owner has to say for `reconcile.ts` to run its releases.

import type { Actions, Key, Notice } from "../../core/actions.ts";
import type { Kind, KubeObject, ObjectRef } from "../../core/objects.ts";
import type { Problem } from "../../core/problem.ts";
import type { Assumption, Write } from "../../core/writes.ts";
import type { NextRelease } from "./begin.ts";
import type { Environment } from "../environment.ts";
import type { Instructions } from "../instructions.ts";
import type { Routed } from "../network.ts";
import type { Pass, RunningPass } from "../pass.ts";
import type { Release } from "../schema.ts";

/** One pass for the owner of one name. */
export interface Context extends Environment {
  key: Key;
  /** Oldest first. Some may be those of an earlier owner of this name. */
  releases: Release[];
}

/** Any method may throw a `Problem`, which the owner's status then shows. */
export interface Adapter<Owner extends KubeObject> {
  kind: Kind;
  /** Keeps a deleted owner until its releases have let go, or until it `isFinished`. */
  finalizer?: string;
  /**
   * The owner is itself the request to release, as a BatchRelease is. Admission holds no update for it, and deleting
   * it leaves the pods where they are. Deleting any other owner takes them back to the stable revision.
   */
  oneOff?: true;

  /** The release that is due while none is open. A deleted owner is asked too, since it may have lost one. */
  next(owner: Owner, context: Context): NextRelease | undefined;
  /** The release that takes over from one that was superseded or retried. Without one, the plan stays as it is. */
  successor(owner: Owner, interrupted: Release, context: Context): NextRelease | undefined;
  /** What the open release is to do now. `owner` is undefined once the one that it was made for is gone. */
  direct(owner: Owner | undefined, release: Release, context: Context): Directions;
  status: StatusView<Owner>;

  /** False for an object that counts as absent, such as the BatchRelease of a Rollout. */
  serves?(object: Owner): boolean;
  /** For an API whose Releases are filed under another object's name. */
  filing?: {
    list(key: Key, environment: Environment): Release[];
    /** The uid of the owner that a Release was made for. */
    ownerOf(release: Release): string | undefined;
  };
  isFinished?(owner: Owner): boolean;
  /** Those that the API keeps on the owner. They are written with the finalizer, before anything else. */
  annotations?(owner: Owner, context: Context): Record<string, string | undefined>;
  /** Other writes that come first. Nothing else is done while there are any. */
  prepare?(owner: Owner | undefined, context: Context): Write[];
  /** With no owner and no open release: one that undoes what a lost record has left. */
  recovery?(context: Context): NextRelease | undefined;
  /** How many milliseconds the releases of an owner that is gone are kept, if the last has rejected its revision. */
  recordsOutlast?: number;
  /** The finished releases to keep, if not the newest up to the operator's limit. */
  keeps?(owner: Owner, releases: Release[]): Release[];
}

/** What is left out stays as the Release has it, or as `oneOff` says. */
export interface Directions extends Partial<Instructions> {
  /** The Service and routes to steer from now on. See `routedBy`. */
  routed?: Routed;
  /** No move is made unless a fresh list bears this out. */
  assumes?: Assumption;
  /** Takes the `commands` off the object that they stand on, once the pass has recorded them. */
  acknowledge?: { writes: Write[]; notices: Notice[] };
  /** Writes that have to land before this pass may be recorded. The pass is then made again. */
  requires?(pass: Pass): Write[];
  /** Adds what only this API remembers or moves. */
  amend?(pass: Pass): Pass;
}

/** The owner's status, as a view of its releases. */
export interface StatusView<Owner extends KubeObject> {
  running(owner: Owner, pass: RunningPass, context: Context): Report<Owner>;
  /** While no release is open or due. */
  idle(owner: Owner, context: Context): Report<Owner>;
  stalled(owner: Owner, problem: Problem, environment: Environment): Report<Owner>;
  /** Shows a problem on the open Release, once its owner is gone. Undefined if there is none. */
  ownerless?(owner: ObjectRef, problem: Problem, environment: Environment): Write[] | undefined;
  /** The problem that status shows, if that is not in `status.message`. */
  problemOf?(owner: Owner, environment: Environment): string | undefined;
  /** What clients wait for, besides the phase and the generation. A change to anything else is written lazily. */
  awaited(owner: Owner): unknown;
}

/** A status, and what goes with it. The status waits for the writes in `record`, which may change the owner. */
export interface Report<Owner extends KubeObject> extends Actions {
  status?: Owner["status"];
  /** For an owner whose status is not ours: the writes that show the same elsewhere. */
  shown?: Write[];
}
