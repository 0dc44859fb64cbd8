// What a kubelet would report about a pod, as a function of time.
import { createHash } from "node:crypto";
import type {
  Container,
  ContainerState,
  ContainerStatus,
  PodCondition,
  PodStatus,
} from "kubernetes-types/core/v1.d.ts";
import type { Pod } from "../../core/kinds.ts";
import { timestampOf } from "../../core/time.ts";
import { type Behaviour, cannotBePulled } from "./behaviour.ts";

const PULL_BACK_OFF_AFTER_MS = 2000;
const FIRST_CRASH_BACK_OFF_MS = 10_000;
const LONGEST_CRASH_BACK_OFF_MS = 300_000;

/** One container's run of one image. An in-place update starts another. */
export interface ImageRun {
  image: string;
  since: number;
  earlierRuns: number;
}

export interface PodLife {
  ip: string;
  hostIp?: string;
  since: number;
  /** By container name. */
  runs: Record<string, ImageRun>;
}

interface PodReport {
  status: PodStatus;
  /** Whether the pod takes connections, which it does also while it is not ready. */
  running: boolean;
  /** When the report next changes by itself. Infinity if it never does. */
  changesAt: number;
}

interface ContainerPhase {
  state: ContainerState;
  lastState?: ContainerState;
  ready?: boolean;
  crashes?: number;
  until?: number;
}

/** The runs of the pod's present images: those that were there go on, the others start now. */
export function runsOf(pod: Pod, before: Record<string, ImageRun>, now: number): Record<string, ImageRun> {
  return Object.fromEntries(
    (pod.spec?.containers ?? []).map(({ name, image = "" }) => {
      const run = before[name];
      return [
        name,
        run?.image === image ? run : { image, since: now, earlierRuns: run ? run.earlierRuns + 1 : 0 },
      ];
    }),
  );
}

export function report(pod: Pod, life: PodLife, behaviour: Behaviour, now: number): PodReport {
  const containers = Object.entries(life.runs).map(([name, run]) => {
    const phase = phaseOf({ pod, name, run }, behaviour, now);
    return { phase, status: containerStatus(pod, name, run, phase) };
  });
  const containerStatuses = containers.map(({ status }) => status);
  const hasStarted = ({ started, restartCount }: ContainerStatus): boolean => started || restartCount > 0;
  return {
    status: {
      phase: containerStatuses.every(hasStarted) ? "Running" : "Pending",
      hostIP: life.hostIp,
      podIP: life.ip,
      podIPs: [{ ip: life.ip }],
      startTime: timestampOf(life.since),
      conditions: conditions(pod, containerStatuses, now),
      containerStatuses,
    },
    running: containerStatuses.every(({ started }) => started),
    changesAt: Math.min(...containers.map(({ phase }) => phase.until ?? Number.POSITIVE_INFINITY)),
  };
}

interface ContainerRun {
  pod: Pod;
  name: Container["name"];
  run: ImageRun;
}

function phaseOf(container: ContainerRun, behaviour: Behaviour, now: number): ContainerPhase {
  const start = container.run.since + behaviour.startDelayMs;
  if (now < start) return { state: { waiting: { reason: "ContainerCreating" } }, until: start };
  if (cannotBePulled(container.run.image)) return failedPull(container.run.image, start, now);
  if (behaviour.crashes) return crashLoop(container, start, now);

  const state = { running: { startedAt: timestampOf(start) } };
  if (behaviour.unready || container.pod.metadata.deletionTimestamp) return { state };
  if (behaviour.flapMs === 0) return { state, ready: true };
  const flaps = Math.floor((now - start) / behaviour.flapMs);
  return { state, ready: flaps % 2 === 0, until: start + (flaps + 1) * behaviour.flapMs };
}

function failedPull(image: string, start: number, now: number): ContainerPhase {
  const message = `rpc error: code = NotFound desc = failed to pull and unpack image "${image}": not found`;
  const until = start + PULL_BACK_OFF_AFTER_MS;
  if (now < until) return { state: { waiting: { reason: "ErrImagePull", message } }, until };
  const backOff = `Back-off pulling image "${image}": ErrImagePull: ${message}`;
  return { state: { waiting: { reason: "ImagePullBackOff", message: backOff } } };
}

/** The container exits at once, is restarted once without delay, and then after a back-off that doubles. */
function crashLoop({ pod, name }: ContainerRun, start: number, now: number): ContainerPhase {
  let [crashes, crashedAt, backOff] = [1, start, FIRST_CRASH_BACK_OFF_MS];
  while (crashedAt + backOff <= now) {
    [crashes, crashedAt, backOff] = [
      crashes + 1,
      crashedAt + backOff,
      Math.min(2 * backOff, LONGEST_CRASH_BACK_OFF_MS),
    ];
  }
  const { name: podName, namespace, uid } = pod.metadata;
  const message = `back-off ${backOff / 1000}s restarting failed container=${name} pod=${podName}_${namespace}(${uid})`;
  const at = timestampOf(crashedAt);
  return {
    state: { waiting: { reason: "CrashLoopBackOff", message } },
    lastState: { terminated: { exitCode: 1, reason: "Error", startedAt: at, finishedAt: at } },
    crashes,
    until: crashedAt + backOff,
  };
}

function containerStatus(pod: Pod, name: string, run: ImageRun, phase: ContainerPhase): ContainerStatus {
  const { state, lastState, ready = false, crashes = 0 } = phase;
  const restartCount = run.earlierRuns + crashes;
  const created = state.running !== undefined || crashes > 0;
  return {
    name,
    image: run.image,
    imageID: created ? `${run.image.replace(/(:[^:/@]+)?(@.*)?$/, "")}@sha256:${digest(run.image)}` : "",
    containerID: created ? `stand-in://${digest(`${pod.metadata.uid}/${name}/${restartCount}`)}` : undefined,
    state,
    lastState,
    ready,
    started: state.running !== undefined,
    restartCount,
  };
}

/** Our conditions, and those of others, such as readiness gates, as they are. */
function conditions(pod: Pod, containers: ContainerStatus[], now: number): PodCondition[] {
  const present = new Map((pod.status?.conditions ?? []).map((condition) => [condition.type, condition]));
  const unready = containers.filter(({ ready }) => !ready).map(({ name }) => name);
  const closedGate = pod.spec?.readinessGates?.find(
    (gate) => present.get(gate.conditionType)?.status !== "True",
  );

  type Fault = Pick<PodCondition, "reason" | "message"> | undefined;
  const containerFault: Fault =
    unready.length > 0
      ? { reason: "ContainersNotReady", message: `containers with unready status: [${unready.join(" ")}]` }
      : undefined;
  const gateFault: Fault = closedGate && {
    reason: "ReadinessGatesNotReady",
    message: `the status of pod readiness gate "${closedGate.conditionType}" is not "True"`,
  };
  const faults = {
    Initialized: undefined,
    ContainersReady: containerFault,
    Ready: containerFault ?? gateFault,
  };

  for (const [type, fault] of Object.entries(faults)) {
    const status = fault ? "False" : "True";
    const before = present.get(type);
    const lastTransitionTime = before?.status === status ? before.lastTransitionTime : timestampOf(now);
    present.set(type, { type, status, lastTransitionTime, ...fault });
  }
  return [...present.values()];
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
