// What a process has used since it started, from /proc.
import { readFileSync } from "node:fs";

/** The unit of the times in /proc, which is the same on every Linux. */
const TICKS_A_SECOND = 100;

/** User and system time. */
export function cpuSeconds(pid: number | undefined): number {
  const stat = readProc(pid, "stat");
  const [user, system] = stat.slice(stat.lastIndexOf(")")).split(" ").slice(12);
  return (Number(user) + Number(system)) / TICKS_A_SECOND;
}

/** The peak resident size. */
export function peakMiB(pid: number | undefined): number {
  return Number(/^VmHWM:\s*(\d+) kB/m.exec(readProc(pid, "status"))?.[1]) / 1024;
}

function readProc(pid: number | undefined, file: string): string {
  if (process.platform !== "linux") throw new Error("CPU time and memory are measured on Linux only");
  return readFileSync(`/proc/${pid}/${file}`, "utf8");
}
