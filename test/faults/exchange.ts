import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  constants,
  type IncomingHttpHeaders,
  type ServerHttp2Stream,
} from "node:http2";

/** The replica's name comes first, as the path of its kubeconfig's server. */
const PATH = /^\/([^/]+)(\/(?:(?:api|apis\/[^/]+)\/[^/?]+\/(?:namespaces\/([^/?]+)\/)?([^/?]+))?.*)$/;

/** One request of a replica on its way through the proxy, and what became of it. */
export class Exchange {
  readonly at = Date.now();
  readonly replica: string;
  readonly method: string;
  readonly path: string;
  readonly namespace: string | undefined;
  /** The plural, without any subresource. */
  readonly resource: string | undefined;
  body = "";
  /** The API server's own answer, whatever the replica was told. 0 if there was none. */
  status = 0;
  /** A watch to which the API server has said 410. */
  expired = false;
  /** How many chunks a silenced watch has kept from the replica. */
  swallowed = 0;
  open = true;

  readonly #near: ServerHttp2Stream;
  readonly #headers: IncomingHttpHeaders;
  readonly #upstream: ClientHttp2Session;
  readonly #received: Promise<unknown>;
  #answer: { stream: ClientHttp2Stream; headers: IncomingHttpHeaders } | undefined;
  #invited = false;
  #silent = false;

  constructor(near: ServerHttp2Stream, headers: IncomingHttpHeaders, upstream: ClientHttp2Session) {
    const [, replica = "", path = "", namespace, resource] = PATH.exec(headers[":path"] ?? "") ?? [];
    this.replica = replica;
    this.method = headers[":method"] ?? "";
    this.path = path;
    this.namespace = namespace;
    this.resource = resource;
    this.#near = near;
    this.#headers = { ...headers, ":path": path };
    this.#upstream = upstream;
    near.on("error", () => {}).once("close", () => (this.open = false));
    near.setEncoding("utf8").on("data", (chunk: string) => (this.body += chunk));
    this.#received = new Promise((resolve) => near.once("end", resolve).once("close", resolve));
  }

  get isWatch(): boolean {
    return this.path.includes("watch=true");
  }

  /** Events are only a courtesy, and leases have checks of their own. */
  get isWrite(): boolean {
    const aside = ["events", "leases"].includes(this.resource ?? "") || this.path.includes("dryRun=");
    return this.method !== "GET" && !aside;
  }

  get landed(): boolean {
    return this.isWrite && this.status >= 200 && this.status < 300;
  }

  /** What a proxy does when all is well. */
  async pass(): Promise<void> {
    await this.send();
    this.relay();
  }

  /** Gets the request to the API server, with its body held back until `bodyDue`, and keeps the answer. */
  async send(bodyDue?: Promise<unknown>): Promise<void> {
    if (this.#upstream.closed || this.#upstream.destroyed) return;
    const stream = this.#upstream.request(this.#headers, { endStream: this.method === "GET" });
    stream.on("error", () => {}).once("continue", () => this.#inviteBody());
    void Promise.all([this.#received, bodyDue]).then(() => stream.writable && stream.end(this.body));
    await new Promise<void>((resolve) => {
      stream.once("close", resolve).once("response", (headers) => {
        this.status = headers[":status"] ?? 0;
        this.#answer = { stream, headers };
        resolve();
      });
    });
  }

  /** Hands the API server's answer to the replica. */
  relay(): void {
    if (!this.#answer || this.#near.closed) return this.cut();
    const { stream, headers } = this.#answer;
    this.#near.once("close", () => stream.close(constants.NGHTTP2_CANCEL)).respond(headers);
    stream.on("data", (chunk: Buffer) => {
      this.expired ||= this.isWatch && chunk.includes('"code":410');
      if (this.#silent) this.swallowed++;
      else this.#near.write(chunk);
    });
    stream.once("end", () => this.#silent || this.#near.end());
  }

  /** Answers in place of the API server, once the whole request is here. */
  async refuse(status: number, headers: Record<string, string> = {}): Promise<void> {
    this.#inviteBody();
    await this.#received;
    this.#answer?.stream.resume();
    if (this.#near.closed) return;
    this.#near.respond({ ":status": status, "content-type": "text/plain", ...headers });
    this.#near.end(`an injected ${status}`);
  }

  /** The watch stays open, and brings nothing more. */
  silence(): void {
    this.#silent = true;
  }

  cut(): void {
    this.#answer?.stream.close(constants.NGHTTP2_CANCEL);
    this.#near.close(constants.NGHTTP2_CANCEL);
  }

  #inviteBody(): void {
    if (this.#headers.expect && !this.#invited && !this.#near.closed)
      this.#near.additionalHeaders({ ":status": 100 });
    this.#invited = true;
  }
}
