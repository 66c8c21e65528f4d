import { readFile, stat } from "node:fs/promises"
import { basename, dirname, relative, sep } from "node:path"
import { messageOf, ScriptMistake } from "./errors.ts"
import type { ScriptFile, ScriptFiles } from "./schemas.ts"

/** A script's files are held in memory and sent to every worker. */
export const BUNDLE_LIMITS = { bytes: 16 * 2 ** 20, files: 1000 } as const

const byPath = (a: { path: string }, b: { path: string }) => (a.path < b.path ? -1 : 1)

/** The files of one script, gathered within the limits. */
export class Collection {
  private readonly contents = new Map<string, ScriptFile>()
  private readonly links = new Map<string, string>()
  private bytes = 0

  constructor(readonly entry: string) {}

  nameOf(path: string): string {
    return relative(dirname(this.entry), path).replaceAll(sep, "/")
  }

  has(path: string): boolean {
    return this.contents.has(path)
  }

  async read(path: string): Promise<Buffer> {
    const unreadable = (cause: unknown): never => {
      throw new ScriptMistake(`${this.nameOf(path)}: cannot be read (${messageOf(cause)}).`)
    }
    const status = await stat(path).catch(unreadable)
    if (!status.isFile()) throw new ScriptMistake(`${path}: is not a file.`)
    this.bytes += status.size
    if (this.bytes > BUNDLE_LIMITS.bytes) throw this.tooMuch(path, `${BUNDLE_LIMITS.bytes / 2 ** 20} MiB`)
    if (this.contents.size >= BUNDLE_LIMITS.files) throw this.tooMuch(path, `${BUNDLE_LIMITS.files} files`)
    return readFile(path).catch(unreadable)
  }

  add(path: string, kind: ScriptFile["kind"], content: Buffer): void {
    this.contents.set(path, { path: this.nameOf(path), kind, base64: content.toString("base64") })
  }

  link(path: string, target: string): void {
    this.links.set(this.nameOf(path), this.nameOf(target))
  }

  files(): ScriptFiles {
    return {
      folder: dirname(this.entry),
      entry: basename(this.entry),
      contents: [...this.contents.values()].sort(byPath),
      links: [...this.links].map(([path, target]) => ({ path, target })).sort(byPath),
    }
  }

  private tooMuch(path: string, limit: string) {
    return new ScriptMistake(
      `${basename(this.entry)}: a script, its local imports and its \`depends\` may come to ${limit}, and ${this.nameOf(path)} goes past that.`,
    )
  }
}
