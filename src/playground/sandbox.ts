import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, closeSync, mkdtempSync, openSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Logger, pino } from "pino";

/**
 * A shell script that cleans up after us. It remembers the last line of its input, which is a list of process ids.
 * Its input ends when we close it or die, even by `kill -9`. It then kills those processes and removes the folder.
 * The second `rm` is for a file that a process wrote as it died.
 */
const REAPER = `
PATH=$PATH:/usr/bin:/bin
while read -r line; do pids=$line; done
[ -z "$pids" ] || kill -KILL $pids
rm -rf "$1" || { sleep 1; rm -rf "$1"; }`;

const START_TIMEOUT_MS = 180_000;

export interface Launch {
  command: string;
  args: string[];
  /** The whole environment: nothing is inherited, so that the user's proxies and logins stay out. */
  env?: NodeJS.ProcessEnv;
  /** By default a file in the sandbox. */
  logFile?: string;
}

/** A child process, with its output in a file. */
export class Child {
  /** Says how the process ended. Never rejects. */
  readonly exited: Promise<string>;
  private ending: string | undefined;

  constructor(
    readonly name: string,
    readonly logFile: string,
    readonly process: ChildProcess,
  ) {
    this.exited = new Promise<string>((settle) => {
      process.once("error", (error) => settle(`could not be started: ${error.message}`));
      process.once("exit", (code, signal) => settle(`ended with ${signal ?? `exit code ${code}`}`));
    }).then((ending) => (this.ending = ending));
  }

  /** Waits until `probe` returns true. A probe that throws counts as false. */
  async ready(probe: () => Promise<boolean>): Promise<void> {
    const deadline = performance.now() + START_TIMEOUT_MS;
    while (!(await probe().catch(() => false))) {
      if (this.ending) throw this.failure(this.ending);
      if (performance.now() > deadline)
        throw this.failure(`was not ready after ${START_TIMEOUT_MS / 1000} s`);
      await sleep(100);
    }
  }

  /** Rejects when the process ends, for one that should not. */
  async crashed(): Promise<never> {
    throw this.failure(await this.exited);
  }

  async kill(signal: NodeJS.Signals = "SIGKILL"): Promise<string> {
    this.process.kill(signal);
    return this.exited;
  }

  /** An error that quotes the log, which goes when the sandbox does. */
  failure(what: string): Error {
    let log: string;
    try {
      log = readFileSync(this.logFile, "utf8").trimEnd().split("\n").slice(-15).join("\n");
    } catch {
      log = "";
    }
    return new Error(`${this.name} ${what}${log && `. Its log ends:\n${log}`}`);
  }
}

/** A private folder and child processes, none of which outlive this process, however it ends. */
export class Sandbox {
  readonly folder: string;
  private readonly reaper: ChildProcess;
  private readonly children = new Set<Child>();
  private readonly cleanups: (() => unknown)[] = [];
  private closing: Promise<void> | undefined;

  constructor(parent = tmpdir()) {
    this.folder = mkdtempSync(resolve(parent, "sluice-"));
    // It is detached, like the children, so that Ctrl-C reaches only this process, which ends them in order.
    this.reaper = spawn("/bin/sh", ["-c", REAPER, "sluice-reaper", this.folder], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  /** The log of a part that runs inside this process. */
  logger(name: string): Logger {
    const write = (line: string): void => {
      if (!this.closing) appendFileSync(this.path(`${name}.log`), line);
    };
    return pino({ base: undefined }, { write });
  }

  spawn(name: string, { command, args, env = {}, logFile = this.path(`${name}.log`) }: Launch): Child {
    if (this.closing) throw new Error(`Stopped before ${name} was started`);
    const log = openSync(logFile, "a");
    const child = new Child(
      name,
      logFile,
      spawn(command, args, { cwd: this.folder, env, detached: true, stdio: ["ignore", log, log] }),
    );
    closeSync(log);
    this.children.add(child);
    this.tellReaper();
    void child.exited.then(() => {
      this.children.delete(child);
      this.tellReaper();
    });
    return child;
  }

  /** Runs `cleanup` when the sandbox closes, before its processes end. The last one added runs first. */
  defer(cleanup: () => unknown): void {
    if (this.closing) cleanup();
    else this.cleanups.unshift(cleanup);
  }

  close(): Promise<void> {
    return (this.closing ??= this.tearDown());
  }

  private async tearDown(): Promise<void> {
    try {
      for (const cleanup of this.cleanups) await cleanup();
    } finally {
      await Promise.all([...this.children].map((child) => child.kill()));
      this.reaper.stdin?.end("\n");
      await once(this.reaper, "exit");
    }
  }

  private tellReaper(): void {
    if (!this.reaper.stdin?.writable) return;
    this.reaper.stdin.write(`${[...this.children].map((child) => child.process.pid).join(" ")}\n`);
  }
}
