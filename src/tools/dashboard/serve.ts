import { spawn } from "node:child_process";
import type { Server } from "node:http";
import { createAdaptorServer } from "@hono/node-server";
import { pino } from "pino";
import { listen } from "../../runtime/manager/listen.ts";
import { newSecret } from "./access.ts";
import { dashboardApp } from "./app.ts";
import type { DashboardSource } from "./source.ts";

const HOST = "127.0.0.1";

export interface Dashboard {
  /** It holds the token. */
  url: string;
  /** Shows it in the user's browser, if there is a desktop. */
  open(): void;
  close(): void;
}

/** By default on a free port, with the page that the build puts beside this code. */
export async function serveDashboard(
  source: DashboardSource,
  { port = 0, folder = import.meta.dirname }: { port?: number; folder?: string } = {},
): Promise<Dashboard> {
  const [token, ticket] = [newSecret(), newSecret()];
  const app = dashboardApp({ source, token, ticket, folder });
  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }) as Server;
  const bound = await listen(server, { host: HOST, port }, "the dashboard", pino({ enabled: false }));
  const origin = `http://${HOST}:${bound}`;
  return {
    url: `${origin}/#token=${token}`,
    open: () => openBrowser(`${origin}/open/${ticket}`),
    close: () => server.close().closeAllConnections(),
  };
}

function openBrowser(url: string): void {
  const { platform, env } = process;
  const desktop = env.DISPLAY || env.WAYLAND_DISPLAY ? "xdg-open" : undefined;
  const opener = platform === "darwin" ? "open" : platform === "win32" ? "explorer" : desktop;
  if (!opener) return;
  // The address is printed too, so a missing opener costs nothing.
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
