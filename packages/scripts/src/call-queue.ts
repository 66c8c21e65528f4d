import type { Answer } from "./answer.ts"
import { messageOf, ScriptMistake, ScriptStopped } from "./common/errors.ts"
import { isForScript, type ReadMedia } from "./common/media.ts"
import type { FileEvent, MediaReply, MemorySigns, Report, Runner, StartRunner } from "./common/runner.ts"

/** Importing a large library can take longer than any row. */
const LEAST_LOADING_SECONDS = 60
const LONGEST_TIMER_MILLISECONDS = 2 ** 31 - 1

/** A frame has four bytes for a call's number. */
const CALL_NUMBERS = 2 ** 32

/** A review is a call with no row. */
interface Call {
  readonly label?: string
  readonly readMedia?: ReadMedia
  readonly resolve: (answer: Answer | MemorySigns) => void
  readonly reject: (cause: unknown) => void
  /** Set once the script has the call. While a timer runs, it is also what keeps this thread alive. */
  timer?: NodeJS.Timeout
}

/** Sends calls to a runner at once. The script has the oldest open call, or with a `concurrency` that many. */
export class CallQueue {
  readonly loaded: Promise<void>
  private loading: { resolve: () => void; reject: (cause: Error) => void; timer: NodeJS.Timeout } | undefined
  private readonly runner: Runner
  /** By their numbers, from the oldest. */
  private readonly calls = new Map<number, Call>()
  private lastNumber = 0
  private end: { readonly error: Error; readonly stopped: Promise<void> } | undefined

  constructor(
    private readonly scriptName: string,
    private readonly limits: { readonly timeoutSeconds: number; readonly concurrency?: number },
    private readonly onFiles: (events: ReadonlyArray<FileEvent>) => void,
    start: StartRunner,
  ) {
    this.runner = start((report) => this.receive(report))
    this.loaded = new Promise((resolve, reject) => {
      const timer = this.allow(Math.max(limits.timeoutSeconds, LEAST_LOADING_SECONDS), () => this.loading !== undefined)
      this.loading = { resolve, reject, timer }
    })
    // A host may be closed before anyone has waited for it.
    this.loaded.catch(() => {})
  }

  get hasEnded(): boolean {
    return this.end !== undefined
  }

  call(json: string, label: string, readMedia: ReadMedia): Promise<Answer> {
    return this.request((number) => this.runner.call(number, json), { label, readMedia }) as Promise<Answer>
  }

  review(): Promise<MemorySigns> {
    return this.request((number) => this.runner.review(number), {}) as Promise<MemorySigns>
  }

  private request(
    send: (number: number) => void,
    row: Pick<Call, "label" | "readMedia">,
  ): Promise<Answer | MemorySigns> {
    return new Promise((resolve, reject) => {
      if (this.end !== undefined) return reject(this.end.error)
      this.lastNumber = (this.lastNumber + 1) % CALL_NUMBERS
      send(this.lastNumber)
      this.calls.set(this.lastNumber, { ...row, resolve, reject })
      this.startTimers()
    })
  }

  /** Open and later calls throw the error of the first stop. */
  stop(error: Error): Promise<void> {
    if (this.end === undefined) {
      const isBusy = this.loading !== undefined || this.calls.size > 0
      this.end = { error, stopped: this.runner.stop(isBusy ? "busy" : "idle") }
      for (const open of [this.loading, ...this.calls.values()]) {
        clearTimeout(open?.timer)
        open?.reject(error)
      }
      this.calls.clear()
    }
    return this.end.stopped
  }

  private receive(report: Report) {
    if (report.type === "files") return this.onFiles(report.events)
    if (this.end !== undefined) return
    switch (report.type) {
      case "loaded":
        clearTimeout(this.loading?.timer)
        this.loading?.resolve()
        this.loading = undefined
        return this.startTimers()
      case "answer":
      case "review": {
        const call = this.calls.get(report.call)
        this.calls.delete(report.call)
        clearTimeout(call?.timer)
        call?.resolve(report.type === "answer" ? report.answer : report.signs)
        return this.startTimers()
      }
      case "read":
        return void this.serveMedia(report.call, report.partJson)
      case "mistake":
        return void this.stop(new ScriptMistake(report.message))
      case "ended":
        return this.fail(report.how, this.calls.values().next().value)
    }
  }

  private async serveMedia(number: number, partJson: string) {
    const call = this.calls.get(number)
    if (call?.readMedia === undefined) return
    let reply: MediaReply
    try {
      reply = { bytes: await call.readMedia(JSON.parse(partJson)) }
    } catch (cause) {
      // The call keeps its place until the script answers, and that answer is ignored.
      if (!isForScript(cause)) call.reject(cause)
      reply = { error: messageOf(cause) }
    }
    if (this.end === undefined) this.runner.giveMedia(number, reply)
  }

  private fail(how: string, call?: Call) {
    const others = this.limits.concurrency && this.calls.size > 1 ? `, with ${this.calls.size - 1} more in flight` : ""
    const place = call?.label === undefined ? "between rows" : `on row ${call.label}${others}`
    void this.stop(
      this.loading === undefined
        ? new ScriptStopped(`${this.scriptName} ${how} ${place}.`)
        : new ScriptMistake(`${this.scriptName}: ${how} while it was loading.`),
    )
  }

  private startTimers(): void {
    if (this.loading) return
    let places = this.limits.concurrency ?? 1
    for (const [number, call] of this.calls) {
      if (places-- === 0) return
      call.timer ??= this.allow(this.limits.timeoutSeconds, () => this.calls.has(number), call)
    }
  }

  private allow(seconds: number, isOpen: () => boolean, call?: Call): NodeJS.Timeout {
    const expire = () => this.end === undefined && isOpen() && this.fail(`gave no answer within ${seconds} s`, call)
    // If this thread was busy, the answer may be waiting. Input is read before an immediate runs.
    return setTimeout(() => setImmediate(expire), Math.min(seconds * 1000, LONGEST_TIMER_MILLISECONDS))
  }
}
