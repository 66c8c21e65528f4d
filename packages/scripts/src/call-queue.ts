import type { Answer } from "./answer.ts"
import { messageOf, ScriptMistake, ScriptStopped } from "./common/errors.ts"
import { isForScript, type ReadMedia } from "./common/media.ts"
import type { FileEvent, MediaReply, MemorySigns, Report, Runner, StartRunner } from "./common/runner.ts"

/** Importing a large library can take longer than any row. */
const LEAST_LOADING_SECONDS = 60
const LONGEST_TIMER_MILLISECONDS = 2 ** 31 - 1

/** A review is a call with no row. */
interface Call {
  readonly label?: string
  readonly readMedia?: ReadMedia
  readonly resolve: (answer: Answer | MemorySigns) => void
  readonly reject: (cause: unknown) => void
}

/** Sends calls to a runner at once. Answers come in order, so the oldest open call is the one that the script has. */
export class CallQueue {
  readonly loaded: Promise<void>
  private loading: { resolve: () => void; reject: (cause: Error) => void } | undefined
  private readonly runner: Runner
  private readonly calls: Call[] = []
  /** While it runs, it is also what keeps this thread alive. */
  private timer: NodeJS.Timeout | undefined
  private end: { readonly error: Error; readonly stopped: Promise<void> } | undefined

  constructor(
    private readonly scriptName: string,
    private readonly timeoutSeconds: number,
    private readonly onFiles: (events: ReadonlyArray<FileEvent>) => void,
    start: StartRunner,
  ) {
    this.runner = start((report) => this.receive(report))
    this.loaded = new Promise((resolve, reject) => {
      this.loading = { resolve, reject }
    })
    // A host may be closed before anyone has waited for it.
    this.loaded.catch(() => {})
    this.allow(Math.max(timeoutSeconds, LEAST_LOADING_SECONDS))
  }

  get hasEnded(): boolean {
    return this.end !== undefined
  }

  call(json: string, label: string, readMedia: ReadMedia): Promise<Answer> {
    return this.request(() => this.runner.call(json), { label, readMedia }) as Promise<Answer>
  }

  review(): Promise<MemorySigns> {
    return this.request(() => this.runner.review(), {}) as Promise<MemorySigns>
  }

  private request(send: () => void, row: Pick<Call, "label" | "readMedia">): Promise<Answer | MemorySigns> {
    return new Promise((resolve, reject) => {
      if (this.end !== undefined) return reject(this.end.error)
      send()
      if (this.calls.push({ ...row, resolve, reject }) === 1) this.allow(this.timeoutSeconds)
    })
  }

  /** Open and later calls throw the error of the first stop. */
  stop(error: Error): Promise<void> {
    if (this.end === undefined) {
      this.end = { error, stopped: this.runner.stop(this.timer === undefined ? "idle" : "busy") }
      this.clearTimer()
      this.loading?.reject(error)
      for (const call of this.calls.splice(0)) call.reject(error)
    }
    return this.end.stopped
  }

  private receive(report: Report) {
    if (report.type === "files") return this.onFiles(report.events)
    if (this.end !== undefined) return
    switch (report.type) {
      case "loaded":
        this.clearTimer()
        this.loading?.resolve()
        this.loading = undefined
        return
      case "answer":
      case "review":
        this.clearTimer()
        this.calls.shift()?.resolve(report.type === "answer" ? report.answer : report.signs)
        if (this.calls.length > 0) this.allow(this.timeoutSeconds)
        return
      case "read":
        return void this.serveMedia(report.partJson)
      case "mistake":
        return void this.stop(new ScriptMistake(report.message))
      case "ended":
        return this.fail(report.how)
    }
  }

  private async serveMedia(partJson: string) {
    const call = this.calls[0]
    if (call?.readMedia === undefined) return
    let reply: MediaReply
    try {
      reply = { bytes: await call.readMedia(JSON.parse(partJson)) }
    } catch (cause) {
      // The call keeps its place until the script answers, and that answer is ignored.
      if (!isForScript(cause)) call.reject(cause)
      reply = { error: messageOf(cause) }
    }
    if (this.end === undefined) this.runner.giveMedia(reply)
  }

  private fail(how: string) {
    const label = this.calls[0]?.label
    void this.stop(
      this.loading === undefined
        ? new ScriptStopped(`${this.scriptName} ${how} ${label === undefined ? "between rows" : `on row ${label}`}.`)
        : new ScriptMistake(`${this.scriptName}: ${how} while it was loading.`),
    )
  }

  private allow(seconds: number) {
    const expire = () => this.timer === timer && this.fail(`gave no answer within ${seconds} s`)
    // If this thread was busy, the answer may be waiting. Input is read before an immediate runs.
    const timer = setTimeout(() => setImmediate(expire), Math.min(seconds * 1000, LONGEST_TIMER_MILLISECONDS))
    this.timer = timer
  }

  private clearTimer() {
    clearTimeout(this.timer)
    this.timer = undefined
  }
}
