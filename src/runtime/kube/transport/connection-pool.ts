import { Connection } from "./connection.ts";
import type { Credentials, Login } from "../login/credentials.ts";
import { dial } from "./dial.ts";
import { ConnectionError } from "../errors.ts";
import { Outage } from "./outage.ts";

/** As few connections as the server's stream limit allows. Every watch takes a stream for minutes. */
export class ConnectionPool {
  readonly outage = new Outage();
  readonly #login: Login;
  readonly #pingMs: number;
  readonly #connections = new Set<Connection>();
  #dialling: Promise<Connection> | undefined;
  #closed = false;

  constructor(login: Login, pingMs: number) {
    this.#login = login;
    this.#pingMs = pingMs;
  }

  /** Calls `send` with a connection that has room for one more stream, which it must take at once. */
  async use<T>(credentials: Credentials, send: (connection: Connection) => Promise<T>): Promise<T> {
    for (;;) {
      if (this.#closed) throw new Error("the client was closed");
      for (const connection of this.#connections) if (connection.hasRoom) return send(connection);
      this.#dialling ??= this.#add(credentials).finally(() => {
        this.#dialling = undefined;
      });
      if (!(await this.#dialling).open) {
        throw new ConnectionError("the API server closed a new connection", { unprocessed: true });
      }
    }
  }

  /** Makes later requests use new connections, and so a new client certificate. */
  renew(): void {
    for (const connection of this.#connections) connection.retire();
  }

  close(): void {
    this.#closed = true;
    for (const connection of this.#connections) connection.destroy();
  }

  async #add(credentials: Credentials): Promise<Connection> {
    const session = await dial(this.#login, credentials).catch((error: unknown) => {
      if (![...this.#connections].some(({ open }) => open)) this.outage.begin(Date.now());
      throw error;
    });
    this.outage.end(Date.now());
    const connection = new Connection(session, this.#pingMs);
    this.#connections.add(connection);
    session.once("close", () => this.#connections.delete(connection));
    if (this.#closed) connection.destroy();
    return connection;
  }
}
