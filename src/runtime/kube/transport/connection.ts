import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  constants,
  type IncomingHttpHeaders,
  type OutgoingHttpHeaders,
} from "node:http2";
import { ConnectionError, messageOf } from "../errors.ts";

/** The most streams on a connection, even if the server allows more. One lost connection should not end every watch. */
const MAX_STREAMS = 250;

const IDLE_PINGS_BEFORE_CLOSING = 6;

interface Outgoing {
  headers: OutgoingHttpHeaders;
  body: string | undefined;
  signal: AbortSignal;
  /** If given, the body waits until the server asks for it, and goes only if this then does not throw. */
  beforeBody?: () => void;
}

export interface StreamReply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Throws if the reply is cut short. */
  body: AsyncIterable<string>;
}

/** One HTTP/2 session. It ends itself when the server stops answering PINGs, or when it is long unused. */
export class Connection {
  readonly #session: ClientHttp2Session;
  #streams = 0;
  #idlePings = 0;
  #awaitingPong = false;
  /** After GOAWAY, the last stream that the server may have acted on. */
  #lastProcessed = Number.POSITIVE_INFINITY;

  constructor(session: ClientHttp2Session, pingMs: number) {
    this.#session = session;
    const pinger = setInterval(() => this.#ping(), pingMs).unref();
    session.once("close", () => clearInterval(pinger));
    session.on("goaway", (_code, lastStreamId) => {
      this.#lastProcessed = lastStreamId;
    });
    session.unref();
  }

  get open(): boolean {
    return !this.#session.closed && !this.#session.destroyed;
  }

  get hasRoom(): boolean {
    if (!this.open) return false;
    const allowed = this.#session.remoteSettings.maxConcurrentStreams ?? MAX_STREAMS;
    return this.#streams < Math.max(1, Math.min(allowed, MAX_STREAMS));
  }

  send({ headers, body, signal, beforeBody }: Outgoing): Promise<StreamReply> {
    // With the length given, a server cannot take a cancelled body for an empty one.
    const announced = beforeBody && {
      expect: "100-continue",
      "content-length": Buffer.byteLength(body ?? ""),
    };
    const stream = this.#session.request(
      { ...headers, ...announced },
      { endStream: body === undefined, signal },
    );
    // Only a connection in use keeps the process alive.
    if (this.#streams++ === 0) this.#session.ref();
    this.#idlePings = 0;
    stream.once("close", () => {
      if (--this.#streams === 0) this.#session.unref();
    });
    if (body !== undefined && !beforeBody) stream.end(body);
    return new Promise((resolve, reject) => {
      if (beforeBody) sendWhenAsked(stream, body, beforeBody, reject);
      const { id = 0 } = stream;
      const fail = (cause?: unknown): void => {
        const unprocessed = stream.rstCode === constants.NGHTTP2_REFUSED_STREAM || id > this.#lastProcessed;
        reject(lost(cause, unprocessed));
      };
      stream.on("error", fail).once("close", fail);
      stream.once("response", (received) => {
        stream.off("close", fail);
        resolve({ status: received[":status"] ?? 0, headers: received, body: read(stream) });
      });
    });
  }

  /** Takes no more requests, and lets those under way finish. */
  retire(): void {
    this.#session.close();
  }

  /**
   * A caller that has just awaited a reply is still inside Node's callback for the incoming data. Destroying
   * the session there, with more replies in the same read, corrupts Node's memory.
   */
  destroy(): void {
    setImmediate(() => this.#session.destroy(new Error("the client was closed")));
  }

  #ping(): void {
    if (!this.open) return;
    if (this.#awaitingPong) return this.#session.destroy(new Error("no answer to a PING"));
    if (this.#streams === 0 && ++this.#idlePings > IDLE_PINGS_BEFORE_CLOSING) return this.retire();
    this.#awaitingPong = true;
    this.#session.ping(() => {
      this.#awaitingPong = false;
    });
  }
}

function sendWhenAsked(
  stream: ClientHttp2Stream,
  body: string | undefined,
  beforeBody: () => void,
  fail: (error: unknown) => void,
): void {
  stream.once("continue", () => {
    try {
      beforeBody();
      stream.end(body);
    } catch (error) {
      fail(error);
      // Not inside Node's callback for the incoming data: see `destroy`.
      setImmediate(() => stream.close(constants.NGHTTP2_CANCEL));
    }
  });
  // A server may answer without asking, and our half of the stream must not stay open then.
  stream.once("end", () => stream.writable && stream.end());
}

async function* read(stream: ClientHttp2Stream): AsyncGenerator<string> {
  try {
    yield* stream.setEncoding("utf8");
  } catch (cause) {
    throw lost(cause, false);
  }
  // A cancelled stream ends as if it were complete.
  if (stream.rstCode) throw lost(undefined, false);
}

function lost(cause: unknown, unprocessed: boolean): ConnectionError {
  const reason = cause === undefined ? "" : `: ${messageOf(cause)}`;
  return new ConnectionError(`lost the connection to the API server${reason}`, { unprocessed, cause });
}
