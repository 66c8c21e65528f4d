import { inBytes } from "@trajmill/engine/amounts"
import type { ProgressReport } from "@trajmill/engine/services"
import { figure, inSeconds } from "./text.ts"

const REDRAW_MILLIS = 100
const LOG_MILLIS = 10_000
const BAR_WIDTH = 20
const ERASE_LINE = "\r\x1b[K"

export type Screen = Pick<NodeJS.WriteStream, "isTTY" | "columns"> & { write(text: string): unknown }

/** A bar that is redrawn on a terminal, and a plain line now and then in a log. */
export class ProgressDisplay {
  private readonly live: boolean
  private readonly timer: NodeJS.Timeout
  private latest: (ProgressReport & { readonly began: number }) | undefined
  private drawn = false

  constructor(private readonly screen: Screen) {
    this.live = screen.isTTY === true && process.env.TERM !== "dumb"
    this.timer = setInterval(() => this.draw(), this.live ? REDRAW_MILLIS : LOG_MILLIS).unref()
  }

  update(report: ProgressReport): void {
    const goesOn = report.done > 0 && this.latest?.step === report.step && this.latest.detail === report.detail
    this.latest = { ...report, began: goesOn ? (this.latest?.began ?? 0) : Date.now() }
  }

  say(message: string): void {
    this.erase()
    this.screen.write(`${message}\n`)
  }

  private draw() {
    if (!this.latest) return
    const { step, detail, unit, done, total, free = 0, began } = this.latest
    const atWork = detail ? ` (${detail})` : ""
    const share = total > 0 ? done / total : 1
    const rate = (done - free) / Math.max(0.001, (Date.now() - began) / 1000)
    const speed = unit ? `${rate < 10 ? rate.toFixed(1) : figure(Math.round(rate))} ${unit}/s` : `${inBytes(rate)}/s`
    const pace = rate > 0 && done < total ? [speed, `${inSeconds((total - done) / rate)} left`] : []
    const amount = unit ? `${figure(done)} of ${figure(total)} ${unit}` : `${inBytes(done)} of ${inBytes(total)}`
    const figures = [`${Math.floor(share * 100)}%`, amount, ...pace].join(", ")
    if (!this.live) return void this.screen.write(`${step}${atWork}: ${figures}\n`)
    const bar = "█".repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░")
    this.screen.write(
      ERASE_LINE + `${step.padEnd(5)} ${bar} ${figures}${atWork}`.slice(0, (this.screen.columns || 80) - 1),
    )
    this.drawn = true
  }

  private erase() {
    if (this.drawn) this.screen.write(ERASE_LINE)
    this.drawn = false
  }

  close(): void {
    clearInterval(this.timer)
    this.erase()
  }
}
