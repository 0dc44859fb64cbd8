// What an API has to bring to be run by the model.

import type fc from "fast-check";
import type { Fault } from "./controller/faults.ts";
import type { Sluice } from "./controller/sluice.ts";
import type { World } from "./world.ts";

/** A method of the user, and its arguments. */
export type Act = [name: string, ...values: unknown[]];

/** What the scenarios of every family have. */
export interface Basics {
  /** Each comes that many milliseconds after the one before, or once all is at rest. */
  events: [after: number | "rest", ...Act][];
  faults: Fault[];
  startMs: number;
  drainMs: number;
  /** Decides every delay, and when faults strike. */
  seed: number;
}

export interface Family<S extends Basics = any> {
  name: string;
  /** How many seeds it gets for each that a family of weight 1 gets. */
  weight?: number;
  scenarios: fc.Arbitrary<S>;
  /** The simplest scenario. Others are printed as far as they differ from it. */
  plain: S;
  /** Adds the objects, and any controllers beyond those that Kubernetes has. */
  stage(world: World, scenario: S, sluice: Sluice): Play;
  /** What the tally counts its releases by, such as their style and router. */
  traits?(scenario: S): Record<string, string>;
  /** Lines of the trace by kind, or by `apiVersion/kind`, over the usual ones. */
  summaries?: Record<string, (object) => string>;
}

/** One run of a scenario. A check fails by throwing a `Violation`. */
export interface Play {
  /** Each method is an action. */
  user: object;
  /** Others whose methods are actions, where the user has none of that name. */
  actors?: object[];
  /** Whether all is at rest, though timers still run. */
  isQuiet?(): boolean;
  /** Called once the cluster is first at rest. Starts the checks after every write, and returns the first event. */
  begin(): Act;
  atRest(): void;
  /** What a release may rightly wait for a person to do, and nothing else. */
  remedy(): Act | undefined;
  /** After the remedies, the release must be over, and the pods as the user wants them. */
  checkEnd(): void;
  /** Done with the controller down for good, and checked two minutes later. */
  withoutUs(): Act;
  checkWithoutUs(): void;
}
