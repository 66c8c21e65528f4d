import { dirname, sep } from "node:path"
import type { FileRead } from "./reads.ts"

/** The paths that a script wrote, made or removed. One that ends in a separator stands for all that lies below it. */
export class WrittenPaths {
  private readonly paths = new Set<string>()
  private hasTrees = false

  constructor(paths: Iterable<string> = []) {
    for (const path of paths) this.add(path)
  }

  get isEmpty(): boolean {
    return this.paths.size === 0
  }

  add(path: string): void {
    this.paths.add(path)
    this.hasTrees ||= path.endsWith(sep)
  }

  /** Whether the script read its own work. Others may put files in a folder that it only made. */
  covers({ kind, path }: Pick<FileRead, "kind" | "path">): boolean {
    if (kind === "module") return false
    if (kind !== "listing" && this.paths.has(path)) return true
    for (let above = path; this.hasTrees && above !== dirname(above); above = dirname(above))
      if (this.paths.has(above + sep)) return true
    return false
  }
}
