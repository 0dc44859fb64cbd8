import type { Display } from "../display.ts";
import { evidenceOf, failureOf, printable, type Renderer } from "./view.ts";

/** For a pipe or a log: a line for each change. */
export class Lines implements Renderer {
  private before: Display | undefined;
  private said = "";

  constructor(private readonly print: (line: string) => void) {}

  show(display: Display): void {
    const { before } = this;
    this.before = display;
    if (before?.approvable && before.headline !== display.headline) this.printMeasured(before);
    if (failureOf(display) !== (before ? failureOf(before) : ""))
      this.print(`  ${display.failed} failed so far, last: ${failureOf(display)}`);
    if (display.check && evidenceOf(display) !== (before && evidenceOf(before))) this.printEvidence(display);
    if (display.headline === this.said) return;
    this.said = display.headline;
    const pods = display.versions
      .filter(({ pods }) => pods.ready > 0)
      .map(({ version, pods }) => `${pods.ready} of ${version}`);
    this.print(printable(`${display.headline} (ready pods: ${pods.join(", ") || "none"})`));
  }

  close(): void {}

  private printEvidence(display: Display): void {
    this.print(`  ${evidenceOf(display)}`);
    const { verdict, message = "", canary, stable } = display.check ?? {};
    if (verdict !== "Failed") return;
    for (const line of [message, canary?.query, stable?.query])
      if (line) this.print(`    ${printable(line)}`);
  }

  private printMeasured({ steps }: Display): void {
    const { planned = "no share", measured } = steps.find(({ state }) => state === "current") ?? {};
    if (!measured) return;
    this.print(
      printable(
        `  planned ${planned}, measured ${measured.share.toFixed(1)}% of ${measured.requests} requests`,
      ),
    );
  }
}
