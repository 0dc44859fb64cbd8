import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { stream } from "hono/streaming";
import { z } from "zod";
import { LIMITS, overLimit } from "../../core/limits.ts";
import { Problem } from "../../core/problem.ts";
import { ApiError, messageOf } from "../../runtime/kube/errors.ts";
import type { FollowOptions } from "../client/live.ts";
import { isSecret, ownPageOnly, requireToken, strictHeaders } from "./access.ts";
import { type Frame, subjectSchema, actionRequestSchema } from "./protocol.ts";
import type { DashboardSource } from "./source.ts";

const FILES = {
  "/": ["dashboard.html", "text/html"],
  "/dashboard.js": ["dashboard.js", "text/javascript"],
  "/dashboard.css": ["dashboard.css", "text/css"],
  "/icon.svg": ["dashboard-icon.svg", "image/svg+xml"],
} as const;

/** The least time between two updates of the list. A long list changes all the time, and is sent whole. */
const OVERVIEW_GAP_MS = 500;

interface AppOptions {
  source: DashboardSource;
  token: string;
  /**
   * Can be exchanged for the token, once. It goes on the browser's command line in place of the token, since other
   * users can read that.
   */
  ticket: string;
  /** Holds the built page. */
  folder: string;
}

export function dashboardApp({ source, token, ticket, folder }: AppOptions): Hono {
  const app = new Hono().use(strictHeaders, ownPageOnly).use("/api/*", requireToken(token));

  for (const [path, [name, type]] of Object.entries(FILES)) {
    app.get(path, async (context) =>
      context.body(await readFile(join(folder, name), "utf8"), 200, {
        "Content-Type": `${type}; charset=utf-8`,
      }),
    );
  }

  let ticketUsed = false;
  app.get("/open/:ticket", (context) => {
    if (ticketUsed || !isSecret(context.req.param("ticket"), ticket)) return context.redirect("/");
    ticketUsed = true;
    return context.redirect(`/#token=${token}`);
  });

  /** One JSON frame a line, for as long as the page listens. */
  function live<T>(context: Context, follow: (options: FollowOptions) => AsyncIterable<Frame<T>>, gapMs = 0) {
    context.header("Content-Type", "application/x-ndjson");
    return stream(context, async (output) => {
      const gone = new AbortController();
      output.onAbort(() => gone.abort());
      const send = (frame: Frame<T>): Promise<unknown> => output.writeln(JSON.stringify(frame));
      const onTrouble = (trouble: string): void => void send({ trouble });
      await send({ cluster: source.cluster });
      try {
        for await (const frame of follow({ signal: gone.signal, onTrouble })) {
          await send(frame);
          await output.sleep(gapMs);
        }
      } catch (error) {
        await send({ problem: messageOf(error) });
      }
    });
  }

  app.get("/api/releases", (context) =>
    live(context, (options) => source.overview(options), OVERVIEW_GAP_MS),
  );
  app.get("/api/releases/:namespace/:kind/:name", (context) => {
    const subject = parse(subjectSchema, context.req.param());
    return live(context, (options) => source.page(subject, options));
  });
  const limited = bodyLimit({
    maxSize: LIMITS.action.most,
    onError: (context) => context.text(overLimit(LIMITS.action), 413),
  });
  app.post("/api/actions", limited, async (context) => {
    const body: unknown = await context.req.json().catch(() => undefined);
    return context.text(await source.perform(parse(actionRequestSchema, body)));
  });

  return app.onError((error, context) => {
    if (error instanceof HTTPException) return error.getResponse();
    return context.text(messageOf(error), error instanceof Problem || error instanceof ApiError ? 409 : 500);
  });
}

function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const { success, data, error } = schema.safeParse(input);
  if (!success) throw new HTTPException(400, { message: z.prettifyError(error) });
  return data;
}
