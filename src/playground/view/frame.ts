// One frame of the live view. It fits 80 columns and 24 rows, with five rows left for the commands.
import { styleText } from "node:util";
import type { Display, StepRow, VersionRow } from "../display.ts";
import { countsOf, evidenceOf, failureOf, printable, STAND_INS } from "./view.ts";

const VERSION_COLOURS = ["magenta", "blue", "cyan"] as const;
const BAR_WIDTH = 30;
const POD_WIDTH = 16;
const VERSION_ROWS = 3;
const MESSAGE_ROWS = 2;

interface FrameOptions {
  /** False while `--auto` drives. */
  interactive: boolean;
  colour: boolean;
  columns: number;
}

type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

export function frame(display: Display, notice: string, options: FrameOptions): string[] {
  const { interactive, colour, columns } = options;
  const paint: Paint = (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);
  const message = display.message === display.headline ? "" : display.message;
  const versions = display.versions.slice(-VERSION_ROWS);
  const nameWidth = Math.max(7, ...versions.map(({ version }) => version.length));
  const counts = paint(display.failed > 0 ? "red" : "green", countsOf(display));

  return [
    `${paint("bold", "Sluice playground")}   ${paint(display.approvable ? "yellow" : "bold", printable(display.headline))}`,
    ...messageRows(printable(message), columns - 3).map((line) => paint("dim", line)),
    paint("dim", "  Step   New pods   Planned traffic   Measured"),
    ...display.steps.map((step, index) => stepRow(step, index + 1, paint)),
    "",
    paint(
      "dim",
      `  ${"Version".padEnd(nameWidth)}  ${"Pods".padEnd(POD_WIDTH + 4)}  Traffic through the gateway`,
    ),
    ...rows(
      versions.map((version) => versionRow(version, nameWidth, paint)),
      VERSION_ROWS,
    ),
    `  ${counts}${display.lastFailure ? paint("dim", `   last: ${failureOf(display)}`) : ""}`,
    `  ${paint(display.check?.verdict === "Failed" ? "red" : "cyan", evidenceOf(display))}`,
    keys(display, interactive, paint),
    paint("yellow", printable(notice)),
    paint("dim", STAND_INS),
    paint("dim", "To try your own manifests, in another terminal:"),
  ].map((line) => ` ${line}`);
}

function stepRow({ pods, planned = "-", state, measured }: StepRow, number: number, paint: Paint): string {
  const mark = { done: paint("green", "✓"), current: paint("yellow", "▶"), ahead: " " }[state];
  const share = measured ? `${measured.share.toFixed(1)}%` : "";
  const text = printable(
    `${String(number).padStart(4)}   ${pods.padStart(8)}   ${planned.padStart(15)}   ${share.padStart(8)}`,
  );
  const sample = measured ? paint("dim", ` of ${measured.requests} requests`) : "";
  return `${mark} ${state === "done" ? text : paint(state === "current" ? "bold" : "dim", text)}${sample}`;
}

function versionRow({ version, pods, share }: VersionRow, nameWidth: number, paint: Paint): string {
  const colour =
    VERSION_COLOURS[Number(/\d{1,6}/.exec(version)?.[0] ?? 0) % VERSION_COLOURS.length] ?? "blue";
  const dots = ("●".repeat(pods.ready) + "○".repeat(pods.starting) + "·".repeat(pods.leaving)).slice(
    0,
    POD_WIDTH,
  );
  const filled = share > 0 ? Math.max(1, Math.round((BAR_WIDTH * share) / 100)) : 0;
  return [
    "",
    paint(colour, printable(version).padEnd(nameWidth)),
    `${String(pods.ready).padStart(3)} ${paint(colour, dots.padEnd(POD_WIDTH))}`,
    paint(colour, "━".repeat(filled)) + paint("dim", "─".repeat(BAR_WIDTH - filled)),
    `${Math.round(share)}%`.padStart(4),
  ].join("  ");
}

function keys({ approvable, canRollBack }: Display, interactive: boolean, paint: Paint): string {
  const key = (letter: string, action: string, enabled = true): string =>
    enabled ? `${paint("inverse", ` ${letter} `)} ${action}` : paint("dim", ` ${letter}  ${action}`);
  const actions = interactive
    ? [
        key("r", "release a new version"),
        key("a", "approve", approvable !== undefined),
        key("b", "roll back", canRollBack),
      ]
    : ["Running one release by itself"];
  return [...actions, key("q", "quit")].join("   ");
}

/** Exactly `count` rows, so that what follows does not jump. */
function rows(lines: string[], count: number): string[] {
  return Array.from({ length: count }, (_, index) => lines[index] ?? "");
}

function messageRows(text: string, width: number): string[] {
  const lines = text.match(new RegExp(`\\S.{0,${Math.max(0, width - 1)}}(?=\\s|$)|\\S+`, "g")) ?? [];
  const cut = lines.length > MESSAGE_ROWS;
  return rows(lines, MESSAGE_ROWS).map((line, row) => (cut && row === MESSAGE_ROWS - 1 ? `${line} …` : line));
}
