// What a stand-in pod says, over HTTP/1 and as a gRPC message.

import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import type { Http2ServerResponse } from "node:http2";

const GRPC_OK = 0;
const GRPC_INTERNAL = 13;
/** A byte for "not compressed", and the message's length. */
const GRPC_PREFIX_BYTES = 5;

export interface PodAnswer {
  fails: boolean;
  /** Who answers, and the request as it arrived. */
  body: {
    pod: string;
    namespace: string;
    image: string;
    version: string;
    port: number;
    path?: string;
    headers: IncomingHttpHeaders;
  };
}

export function sendHttp(response: ServerResponse, { fails, body }: PodAnswer): void {
  response.writeHead(fails ? 500 : 200, headersOf(body, "application/json"));
  response.end(`${JSON.stringify(body)}\n`);
}

export function sendGrpc(response: Http2ServerResponse, { fails, body }: PodAnswer): void {
  const message = Buffer.from(JSON.stringify(body));
  const prefix = Buffer.alloc(GRPC_PREFIX_BYTES);
  prefix.writeUInt32BE(message.length, 1);
  response.writeHead(200, headersOf(body, "application/grpc+json"));
  response.addTrailers({ "grpc-status": fails ? GRPC_INTERNAL : GRPC_OK });
  response.end(Buffer.concat([prefix, message]));
}

function headersOf({ pod, version }: PodAnswer["body"], type: string): Record<string, string> {
  return { "content-type": type, "x-pod": pod, "x-version": version };
}
