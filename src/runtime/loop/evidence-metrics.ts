import { Gauge, type Registry } from "prom-client";
import { RELEASE } from "../../core/kinds.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { CheckRecord, Guarding } from "../../guards/state.ts";
import { holdingChecks } from "../../guards/evidence/records.ts";
import { isOpen, isReadable } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";

type Sample = [labels: Record<string, string>, value: number | undefined];

interface Measure {
  name: string;
  help: string;
  label?: string;
  samples(check: CheckRecord, guarding: Guarding): Sample[];
}

const byArm =
  (field: "total" | "events" | "rate") =>
  (check: CheckRecord): Sample[] =>
    (["canary", "stable"] as const).map((arm) => [{ arm }, check[arm]?.[field]]);

const MEASURES: Measure[] = [
  {
    name: "sluice_check_verdict",
    help: "1 for the verdict that a check has now.",
    label: "verdict",
    samples: ({ verdict }) => [[{ verdict }, 1]],
  },
  {
    name: "sluice_check_holding",
    help: "1 while that verdict holds the release for a person.",
    label: "verdict",
    samples: (check, guarding) =>
      holdingChecks(guarding).includes(check) ? [[{ verdict: check.verdict }, 1]] : [],
  },
  {
    name: "sluice_check_requests",
    help: "Requests of the canary, or of stable, in this step.",
    label: "arm",
    samples: byArm("total"),
  },
  {
    name: "sluice_check_events",
    help: "Those that failed, or were slow.",
    label: "arm",
    samples: byArm("events"),
  },
  {
    name: "sluice_check_event_ratio",
    help: "Their share of the requests.",
    label: "arm",
    samples: byArm("rate"),
  },
  {
    name: "sluice_check_value",
    help: "The last value of a threshold's query.",
    samples: ({ value }) => [[{}, value]],
  },
  {
    name: "sluice_check_remaining_seconds",
    help: "About how long a verdict will still take.",
    samples: ({ secondsLeft }) => [[{}, secondsLeft]],
  },
];

/** Reads the open Releases at each scrape, so a series ends with its release. Returns how to stop. */
export function exportEvidence(registry: Registry, snapshot: Snapshot): () => void {
  for (const measure of MEASURES) {
    const { name, help, label } = measure;
    const gauge: Gauge = new Gauge({
      name,
      help,
      labelNames: [
        "namespace",
        "release",
        "rollout",
        "guard",
        "check",
        "workload",
        ...(label ? [label] : []),
      ],
      registers: [registry],
      collect: () => {
        gauge.reset();
        const samples = snapshot.list<Release>(RELEASE).flatMap((release) => samplesOf(release, measure));
        for (const [labels, value] of samples) if (value !== undefined) gauge.set(labels, value);
      },
    });
  }
  return () => {
    for (const { name } of MEASURES) registry.removeSingleMetric(name);
  };
}

function samplesOf(release: Release, measure: Measure): Sample[] {
  const { guarding } = release.status;
  if (!isReadable(release) || !isOpen(release) || !guarding) return [];
  const { namespace = "", name } = release.metadata;
  const about = { namespace, release: name, rollout: release.spec.owner.name };
  return guarding.checks.flatMap((check) =>
    measure.samples(check, guarding).map(
      ([labels, value]): Sample => [
        {
          ...about,
          guard: check.guard,
          check: check.name,
          ...(check.target && { workload: check.target }),
          ...labels,
        },
        value,
      ],
    ),
  );
}
