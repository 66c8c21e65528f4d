import { join } from "node:path"
import { CallQueue } from "./call-queue.ts"
import { ScriptStopped } from "./common/errors.ts"
import type { ReadMedia } from "./common/media.ts"
import { type Placement, place } from "./common/placement.ts"
import type { Answer, MemorySigns, RunnerOptions } from "./common/runner.ts"
import type { Script, ScriptFiles } from "./common/schemas.ts"
import { hasChanged } from "./files/reads.ts"
import { FileUse } from "./files/use.ts"
import { startJavaScript } from "./javascript/runner.ts"
import { startPython } from "./python/runner.ts"

export interface HostOptions extends RunnerOptions {
  /** For each call, from when the script is free to start on it. */
  readonly timeoutSeconds: number
}

/** Whether a script's integers are exact, or all of its numbers are doubles. */
export const numbersOf = ({ language }: Script): "exact" | "doubles" => (language === "python" ? "exact" : "doubles")

/** One running copy of a script: a process for Python, and a thread for JavaScript. */
export class Host {
  readonly numbers: ReturnType<typeof numbersOf>
  /** It is up to date after `review` and `close`, and with a `concurrency` after each answer. */
  readonly fileUse: FileUse
  private readonly queue: CallQueue
  private change: ScriptStopped | undefined
  private closing: Promise<void> | undefined

  private constructor(
    private readonly script: Script,
    files: ScriptFiles,
    private readonly placement: Placement,
    options: HostOptions,
  ) {
    this.numbers = numbersOf(script)
    this.fileUse = new FileUse(files, placement)
    this.queue = new CallQueue(
      script.name,
      options,
      (events) => this.fileUse.receive(events),
      (report) =>
        script.language === "python"
          ? startPython(join(placement.folder, files.entry), options, report)
          : startJavaScript(files, placement, options, report),
    )
  }

  /** It does not wait for the script to load. */
  static async start(script: Script, files: ScriptFiles, options: HostOptions): Promise<Host> {
    const placement = await place(files)
    try {
      return new Host(script, files, placement, options)
    } catch (cause) {
      placement.remove()
      throw cause
    }
  }

  /** May throw `ScriptMistake`. */
  get loaded(): Promise<void> {
    return this.queue.loaded
  }

  get hasEnded(): boolean {
    return this.queue.hasEnded
  }

  /** Calls run in order, unless the host has a `concurrency`. If the script stops, all throw the `ScriptStopped` that names the row it had. */
  call(json: string, label: string, readMedia: ReadMedia): Promise<Answer> {
    return this.queue.call(json, label, readMedia)
  }

  /** Asks what the calls so far have left behind. */
  review(): Promise<MemorySigns> {
    return this.queue.review()
  }

  /** Throws `ScriptStopped` if the files that the script runs from are no longer as they were bundled. */
  async requireUnchanged(): Promise<void> {
    await this.closeIfChanged()
    if (this.change !== undefined) throw this.change
  }

  /** For good, even if the edit is undone: the script may have read the file meanwhile. */
  async closeIfChanged(): Promise<void> {
    const wasRemoved = () => this.placement.isCopy && this.closing !== undefined
    const file = (await this.placement.changedFile()) ?? this.fileUse.modules.find(hasChanged)?.path
    if (file === undefined || wasRemoved()) return
    this.change ??= new ScriptStopped(`${file} changed while ${this.script.name} was running. Start the run again.`)
    await this.close(this.change)
  }

  close(error = new ScriptStopped(`${this.script.name} was closed.`)): Promise<void> {
    this.closing ??= this.queue.stop(error).then(() => this.placement.remove())
    return this.closing
  }
}
