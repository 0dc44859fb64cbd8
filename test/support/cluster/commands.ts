import { execFile } from "node:child_process";
import { dirname, join } from "node:path";

/** Runs a program and returns its output. A failure throws, with the error output as the message. */
export interface Command {
  (...args: string[]): Promise<string>;
  /** Gives it `input` (an object goes as JSON), and returns the whole outcome without throwing. */
  run(args: string[], input?: string | object): Promise<Outcome>;
}

export interface Outcome {
  code: number;
  stdout: string;
  stderr: string;
}

/** kubectl or Helm, on this cluster and namespace, with a home that goes when the cluster does. */
export function command(program: string, kubeconfig: string, namespace: string): Command {
  const env = { KUBECONFIG: kubeconfig, HOME: join(dirname(kubeconfig), "home"), PATH: process.env.PATH };

  const run: Command["run"] = (args, input = "") =>
    new Promise((resolve, reject) => {
      const options = { env, maxBuffer: 64 << 20, timeout: 300_000 };
      const child = execFile(
        program,
        [`--namespace=${namespace}`, ...args],
        options,
        (error, stdout, stderr) => {
          const code = error ? error.code : 0;
          if (typeof code === "number") resolve({ code, stdout, stderr });
          else reject(error);
        },
      );
      // A program that does not read its input may have gone already; its outcome tells.
      child.stdin?.on("error", () => {}).end(typeof input === "string" ? input : JSON.stringify(input));
    });

  const output = async (...args: string[]) => {
    const { code, stdout, stderr } = await run(args);
    if (code !== 0) throw new Error(stderr.trim());
    return stdout.trim();
  };
  return Object.assign(output, { run });
}
