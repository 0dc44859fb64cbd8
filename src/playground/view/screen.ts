import { emitKeypressEvents, type Key } from "node:readline";
import type { Display } from "../display.ts";
import { frame } from "./frame.ts";
import { commandsFor, type AccessHints, type Renderer } from "./view.ts";

const WRAP = "\x1b[?7h";
const NO_WRAP = "\x1b[?7l";
// The alternate screen, with no cursor.
const ENTER = `\x1b[?1049h\x1b[?25l${NO_WRAP}`;
const LEAVE = `${WRAP}\x1b[?25h\x1b[?1049l`;
const CLEAR = "\x1b[2J";

interface ScreenOptions {
  hints: AccessHints;
  interactive: boolean;
  /** Gets the key's name. Ctrl-C and Ctrl-D come as "q". */
  onKey: (key: string) => void;
}

/** The live view, which has the terminal until it is closed. */
export class Screen implements Renderer {
  private drawn: string[] = [];

  constructor(private readonly options: ScreenOptions) {
    emitKeypressEvents(process.stdin);
    process.stdin.setRawMode(true).on("keypress", this.onKeypress);
    process.stdout.on("resize", this.onResize).write(ENTER);
    process.once("exit", this.close);
  }

  show(display: Display, notice: string): void {
    const { stdout } = process;
    const [columns, rows] = [stdout.columns || 80, stdout.rows || 24];
    const options = { interactive: this.options.interactive, colour: stdout.hasColors(), columns };
    const lines = frame(display, notice, options).slice(0, rows);
    let output = "";
    if (lines.length !== this.drawn.length) {
      this.drawn = [];
      output = CLEAR + this.commands(lines.length, columns, rows);
    }
    // Only changed rows are drawn, so that the user can select and copy the others.
    for (const [row, line] of lines.entries()) if (line !== this.drawn[row]) output += at(row, line);
    this.drawn = lines;
    if (output) stdout.write(output);
  }

  readonly close = (): void => {
    process.off("exit", this.close);
    process.stdout.off("resize", this.onResize).write(LEAVE);
    process.stdin.off("keypress", this.onKeypress).setRawMode(false).pause();
  };

  private readonly onKeypress = (_: string, { name = "", ctrl }: Key): void => {
    if (!ctrl) this.options.onKey(name);
    else if (name === "c" || name === "d") this.options.onKey("q");
  };

  private readonly onResize = (): void => {
    this.drawn = [];
  };

  /** These wrap, since a path that is cut off is of no use. One that would scroll the screen is left out. */
  private commands(firstRow: number, columns: number, rows: number): string {
    let [output, row] = ["", firstRow];
    for (const command of commandsFor(this.options.hints)) {
      const line = `   ${command}`;
      const end = row + Math.ceil(line.length / columns);
      if (end <= rows) output += at(row, WRAP + line + NO_WRAP);
      row = end;
    }
    return output;
  }
}

function at(row: number, line: string): string {
  return `\x1b[${row + 1};1H\x1b[2K${line}`;
}
