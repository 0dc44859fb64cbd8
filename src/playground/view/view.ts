import type { SideEvidence } from "../../guards/checks/state.ts";
import { shellWord } from "../../tools/cli/terminal.ts";
import type { Display } from "../display.ts";

export interface Renderer {
  /** `notice` is our answer to the user's last key. */
  show(display: Display, notice: string): void;
  close(): void;
}

/** How to reach the playground from another terminal. */
export interface AccessHints {
  kubeconfig: string;
  kubectl: string;
  /** The built `sluice.js`. */
  bundle: string;
  url: string;
  dashboard: string;
}

export const STAND_INS = "The cluster and gateway are real. Pods are stand-ins that run no container.";

export function commandsFor({ kubeconfig, kubectl, bundle, url, dashboard }: AccessHints): string[] {
  return [
    `export KUBECONFIG=${shellWord(kubeconfig)}`,
    `${shellWord(kubectl)} get releases,pods`,
    `curl ${url}`,
    `# Dashboard: ${dashboard}`,
    `node ${shellWord(bundle)} list`,
  ];
}

export function countsOf({ requests, failed }: Pick<Display, "requests" | "failed">): string {
  return `${requests} requests, ${failed} failed`;
}

export function failureOf({ lastFailure }: Display): string {
  if (!lastFailure) return "";
  const { status, version, text } = lastFailure;
  return printable(`${status || "no answer:"} ${version ? `from ${version}` : text}`).trim();
}

export function evidenceOf({ check }: Display): string {
  if (!check) return "";
  const { name, verdict, canary, stable, message } = check;
  const arm = ({ events, total, rate }: SideEvidence): string =>
    `${events}/${total} (${(100 * rate).toFixed(1)}%)`;
  const counts = canary?.total && stable ? `canary ${arm(canary)}, stable ${arm(stable)}` : message;
  return printable(`Check ${name}: ${verdict}, ${counts}`);
}

/** Text from the cluster, without the control characters that would steer a terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}
