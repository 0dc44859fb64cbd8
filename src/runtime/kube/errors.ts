import type { Status, StatusDetails } from "kubernetes-types/meta/v1.d.ts";
import type { Kind } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";

/** All that the API server says of a JSON Patch with a failed `test` or a missing path. */
const PATCH_DID_NOT_APPLY = "the server rejected our request due to an error in our request";

/** The API server's refusal of a request, in its own words. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly status: number;
  readonly reason: string;
  readonly details: StatusDetails;
  /** What was asked for: "get", "create", "patch" and so on. */
  readonly verb: string;

  constructor(status: number, { message, reason = "", details }: Status, verb = "") {
    // Only the causes name the disruption budget that stopped an eviction.
    const budgets = causes(details, "DisruptionBudget");
    super([message || `the API server answered with HTTP ${status}`, ...budgets].join(" "));
    this.status = status;
    this.reason = reason;
    this.details = details ?? {};
    this.verb = verb;
  }
}

/** No complete answer came. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
  /** The API server is known not to have acted on the request, so even a write can be sent again. */
  readonly unprocessed: boolean;

  constructor(message: string, options: { unprocessed: boolean; cause?: unknown }) {
    super(message, options);
    this.unprocessed = options.unprocessed;
  }
}

/** The cluster has no such kind now. It may be installed later. */
export class KindNotServedError extends Problem {
  constructor({ apiVersion, kind }: Kind) {
    super(`the cluster does not serve the kind ${kind} (${apiVersion}): install its CRD, or check the name`);
  }
}

/** A write was not sent, because its fence had closed: the writer no longer leads. */
export class FencedError extends Error {
  override readonly name = "FencedError";
}

export function isNotFound(error: unknown): boolean {
  return error instanceof ApiError && error.status === 404;
}

/** The write was based on an old view of the cluster: read again and decide again. */
export function isStale(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false;
  switch (error.status) {
    case 409:
      return causes(error.details, "FieldManagerConflict").length === 0;
    case 404:
      // A 404 for a create means that the namespace is missing, and reading again does not cure that.
      return error.verb !== "create" && error.details.name !== undefined;
    case 422:
      // This message means a failed patch. A refusal by validation or admission always has its own.
      return error.message === PATCH_DID_NOT_APPLY;
    default:
      return false;
  }
}

/** The write failed without saying whether it was made. */
export function mayHaveLanded(error: unknown): boolean {
  if (error instanceof ConnectionError) return !error.unprocessed;
  return error instanceof ApiError && error.status >= 500;
}

/** The API server no longer has the history that a watch or a list's next page starts from. */
export function isExpired(error: unknown): boolean {
  return error instanceof ApiError && error.status === 410;
}

export function isBlockedByBudget(error: unknown): boolean {
  return error instanceof ApiError && causes(error.details, "DisruptionBudget").length > 0;
}

export function messageOf(error: unknown): string {
  // A failed connection to a name with several addresses has no message of its own.
  if (error instanceof AggregateError) return error.errors.map(messageOf).join("; ");
  return error instanceof Error ? error.message : String(error);
}

function causes(details: StatusDetails | undefined, reason: string): string[] {
  return (details?.causes ?? [])
    .filter((cause) => cause.reason === reason)
    .map(({ message = "" }) => message);
}
