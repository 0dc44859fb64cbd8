import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { KubeObject } from "../../../src/core/objects.ts";

/** Writes a Helm chart of these objects, whose texts may be templates. Returns its folder. */
export function chartOf(objects: KubeObject[], defer: (cleanup: () => unknown) => void) {
  const chart = mkdtempSync(join(tmpdir(), "sluice-chart-"));
  defer(() => rmSync(chart, { recursive: true }));
  mkdirSync(join(chart, "templates"));
  writeFileSync(join(chart, "Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
  for (const [index, object] of objects.entries())
    writeFileSync(join(chart, "templates", `${index}.yaml`), JSON.stringify(object));
  return chart;
}
