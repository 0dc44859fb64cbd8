import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../runtime/kube/errors.ts";
import { runsOnly } from "./app-watch.ts";
import { Load } from "./load.ts";
import { awaitedStep, type Display, isAborted, Narrator } from "./display.ts";
import { type Shop, SHOP_REPLICAS, SHOP_STEPS } from "./shop.ts";
import type { Renderer } from "./view/view.ts";

const LOAD = { perSecond: 100, maxSeconds: 600 };
const FRAME_MS = 100;

/** How many requests `--auto` measures before the release, at each step and after it. */
const SAMPLE = 200;

/** Keeps the shop under load and the view current, and acts for the user. */
export class Tour {
  private readonly narrator: Narrator;
  private readonly stopping = new AbortController();
  private readonly timer = setInterval(() => this.refresh(), FRAME_MS);
  private readonly load: Load;
  private display: Display;
  private notice = "";

  constructor(
    private readonly shop: Shop,
    private readonly view: Renderer,
    /** The first release fails half of its requests. */
    private bad = false,
  ) {
    this.narrator = new Narrator(shop.setup.text);
    this.load = new Load(shop.target, LOAD);
    this.display = this.narrator.advance(shop.watch.state, [], Date.now());
  }

  /** One whole release, with each step approved once it has been measured. */
  async releaseAlone(): Promise<void> {
    await this.sample();
    if (this.bad) return this.releaseBad();
    const version = await this.release();
    for (let step = 1; step <= SHOP_STEPS.length; step++) {
      await this.shop.watch.until(`step ${step} to pause`, ({ release }) => awaitedStep(release) === step);
      await this.sample();
      await this.shop.give({ action: "approve", step });
    }
    await this.shop.settledOn(version);
    await this.sample();
  }

  async press(key: string): Promise<void> {
    this.keepLoading();
    this.notice = await this.act(key).catch(messageOf);
  }

  /** Returns the last display, which counts every request that was sent. */
  async stop(): Promise<Display> {
    this.stopping.abort();
    clearInterval(this.timer);
    await this.load.stop();
    this.refresh();
    return this.display;
  }

  /** This neither approves nor aborts: the guard has to stop the release by itself. */
  private async releaseBad(): Promise<void> {
    await this.release();
    await this.shop.watch.until(
      "the guard to take the bad version back",
      (state) => isAborted(state.release) && runsOnly(state, "v1", SHOP_REPLICAS),
    );
    await this.sample();
  }

  private release(): Promise<string> {
    const { bad } = this;
    this.bad = false;
    return this.shop.release({ bad });
  }

  private async act(key: string): Promise<string> {
    const { approvable, canRollBack } = this.display;
    if (key === "r") {
      await this.release();
    } else if (key === "a") {
      if (!approvable) return "No step is waiting for approval.";
      await this.shop.give({ action: "approve", ...approvable });
    } else if (key === "b") {
      if (!canRollBack) return "There is no release to roll back.";
      await this.shop.give({ action: "undo" });
    }
    return "";
  }

  private refresh(): void {
    const { headline } = this.display;
    this.display = this.narrator.advance(this.shop.watch.state, this.load.answers.splice(0), Date.now());
    if (this.display.headline !== headline) {
      this.notice = "";
      this.keepLoading();
    }
    this.view.show(
      this.display,
      this.load.running ? this.notice : "The load has stopped. Any key starts it again.",
    );
  }

  /** The load ends by itself once nothing has happened for a while. */
  private keepLoading(): void {
    if (!this.stopping.signal.aborted) this.load.prolong();
  }

  private async sample(): Promise<void> {
    const enough = this.display.requests + SAMPLE;
    while (this.display.requests < enough) {
      if (!this.load.running) throw new Error("The gateway has stopped answering");
      await sleep(FRAME_MS, undefined, { signal: this.stopping.signal });
    }
  }
}
