import type { LookupAddress } from "node:dns";
import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https from "node:https";
import { type Limit, overLimit } from "../../core/limits.ts";
import { Problem } from "../../core/problem.ts";
import type { Message } from "./secrets.ts";

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

interface Bounds {
  /** The only addresses to connect to: a second lookup might give others than those that were checked. */
  addresses: [LookupAddress, ...LookupAddress[]];
  replyLimit: Limit;
  signal: AbortSignal;
}

/** One request and its answer, on a connection of their own. */
export async function exchange(
  message: Message,
  { addresses, replyLimit, signal }: Bounds,
): Promise<HttpResponse> {
  const { url, method, headers, body, ca } = message;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const options: https.RequestOptions = {
      method,
      headers,
      ca,
      signal,
      agent: false,
      lookup: (_name, { all }, found) =>
        all ? found(null, addresses) : found(null, addresses[0].address, addresses[0].family),
    };
    (url.protocol === "https:" ? https : http).request(url, options, resolve).on("error", reject).end(body);
  });

  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > replyLimit.most) throw new Problem(`${url.host}: ${overLimit(replyLimit)}`);
    chunks.push(chunk);
  }
  // A body that has no stated length seems complete when its connection is cut.
  signal.throwIfAborted();
  return {
    status: response.statusCode ?? 0,
    headers: response.headers,
    body: Buffer.concat(chunks).toString(),
  };
}
