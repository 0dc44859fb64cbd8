// The page's connection to the `sluice` process.

import { useEffect, useState } from "preact/hooks";
import type { Frame, ActionRequest } from "../protocol.ts";

const RECONNECT_MS = 2000;
/** A failed watch is tried again at least every 10 s, so a longer silence means that it works. */
const TROUBLE_MS = 12_000;

export interface Live<T> {
  link: "connecting" | "live" | "lost" | "refused";
  cluster?: string;
  value?: T;
  problem?: string;
  trouble?: string;
}

/** Moves the token out of the address bar, into storage that only this origin and port can read. */
export function takeToken(): boolean {
  const [, token] = /^#token=([\w-]+)$/.exec(location.hash) ?? [];
  if (!token) return false;
  localStorage.setItem("token", token);
  history.replaceState(null, "", "/");
  return true;
}

function call(path: string, init: RequestInit): Promise<Response> {
  return fetch(`/api/${path}`, {
    ...init,
    headers: { Authorization: `Bearer ${localStorage.getItem("token")}` },
  });
}

export async function send(request: ActionRequest): Promise<{ ok: boolean; text: string }> {
  try {
    const response = await call("actions", { method: "POST", body: JSON.stringify(request) });
    return { ok: response.ok, text: await response.text() };
  } catch {
    return { ok: false, text: "No answer came, so it may or may not have been done" };
  }
}

export function useLive<T>(path: string): Live<T> {
  const [live, setLive] = useState<Live<T>>({ link: "connecting" });
  const visible = useVisible();
  useEffect(() => {
    // A browser allows only six connections to a server, so a hidden tab closes its own.
    if (!visible) return undefined;
    const left = new AbortController();
    void follow<T>(path, left.signal, (change) => setLive((before) => ({ ...before, ...change })));
    return () => left.abort();
  }, [path, visible]);
  return live;
}

function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return visible;
}

async function follow<T>(path: string, signal: AbortSignal, update: (change: Partial<Live<T>>) => void) {
  let calming: number | undefined;
  const onFrame = (frame: Frame<T>): void => {
    if ("value" in frame) update({ ...frame, link: "live", problem: undefined });
    else if ("problem" in frame) update({ ...frame, link: "live", value: undefined });
    else update(frame);
    if (!("trouble" in frame)) return;
    clearTimeout(calming);
    calming = window.setTimeout(() => update({ trouble: undefined }), TROUBLE_MS);
  };
  while (!signal.aborted) {
    try {
      const response = await call(path, { signal });
      if (response.status === 401) update({ link: "refused" });
      else if (response.ok && response.body) await readLines(response.body, onFrame);
      else onFrame({ problem: await response.text() });
    } catch {
      if (!signal.aborted) update({ link: "lost" });
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

async function readLines<T>(body: NonNullable<Response["body"]>, onLine: (line: T) => void): Promise<void> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) onLine(JSON.parse(line) as T);
  }
}
