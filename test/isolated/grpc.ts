// Unary calls through the gateway, by gRPC's own client. The messages are JSON.

import { Client, credentials, Metadata } from "@grpc/grpc-js";
import { type LoadAnswer, tally } from "../../src/playground/load.ts";
import { LOOPBACK } from "../../src/playground/ports.ts";

/** A Service's `targetPort`, for its pods to answer calls. */
export const GRPC_PORT = 50051;

const TIMEOUT_MS = 30_000;
const LOAD = { everyMs: 40, calls: 10_000 };

export interface Call {
  /** As in `/shop.Cart/Add`. */
  method?: string;
  headers?: Record<string, string>;
}

export class Caller {
  private readonly client: Client;
  private readonly closing = new AbortController();

  constructor(gatewayPort: number, host: string) {
    this.client = new Client(`${LOOPBACK}:${gatewayPort}`, credentials.createInsecure(), {
      "grpc.default_authority": host,
      "grpc.enable_http_proxy": 0,
      // A retry would hide a failed call.
      "grpc.enable_retries": 0,
    });
  }

  /** Never rejects. The status is 200 if a pod said OK, and its message is then the text. */
  call({ method = "/shop.Cart/Add", headers = {} }: Call = {}) {
    const at = Date.now();
    const metadata = Metadata.fromHttp2Headers(headers);
    const deadline = at + TIMEOUT_MS;
    return new Promise<LoadAnswer>((resolve) => {
      this.client.makeUnaryRequest(
        method,
        (message: string) => Buffer.from(message),
        String,
        "{}",
        metadata,
        { deadline },
        (error, text) => {
          if (error) return resolve({ at, status: 0, text: error.message });
          const { version, pod } = JSON.parse(text);
          resolve({ at, status: 200, version, pod, text });
        },
      );
    });
  }

  async sample(count: number, call?: Call) {
    return tally(await Promise.all(Array.from({ length: count }, () => this.call(call))));
  }

  /** Calls steadily until the returned function is called, which counts the answers. */
  load(call?: Call) {
    const answers: Promise<LoadAnswer>[] = [];
    const timer = setInterval(() => {
      if (answers.length >= LOAD.calls || this.closing.signal.aborted) clearInterval(timer);
      else answers.push(this.call(call));
    }, LOAD.everyMs);
    return async () => {
      clearInterval(timer);
      return tally(await Promise.all(answers));
    };
  }

  close() {
    this.closing.abort();
    this.client.close();
  }
}
