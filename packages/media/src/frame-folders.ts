import { relative, sep } from "node:path"
import { compareText } from "@trajmill/engine/collections"
import { unlessUnreadable } from "@trajmill/engine/errors"
import { isStill } from "@trajmill/io/media/file-names"
import type { Storages } from "@trajmill/io/open/storages"
import { displayUri } from "@trajmill/io/open/storages"
import { NearbyArchives } from "./nearby-archives.ts"
import { ABSOLUTE, tidyPath } from "./paths.ts"
import { MediaTable } from "./table.ts"

const isFrame = (name: string): boolean => isStill(name) && !name.startsWith(".")

/** By the numbers in the names, so that 2.png comes before 10.png. No locale changes it. */
const naturalKey = (name: string) => `${name.replace(/\d+/g, (digits) => digits.padStart(24, "0"))}\0${name}`

/** Lists the folders that rows give in place of a video. */
export class FrameFolders {
  private readonly archives: NearbyArchives

  constructor(
    private readonly storages: Storages,
    private readonly roots: ReadonlyArray<string>,
  ) {
    this.archives = new NearbyArchives(storages, new MediaTable(), roots[0] as string)
  }

  private async namesIn(path: string) {
    for (const uri of this.roots) {
      const below = ABSOLUTE.test(path) ? relative(displayUri(uri), path).replaceAll(sep, "/") : path
      if (/^\.\.(\/|$)|:\/\//.test(below) || (below !== path && !uri.startsWith("file:"))) continue
      const storage = await this.storages.open(uri)
      if (await storage.stat(below)) return []
      const names = await storage.children(below)
      if (names.length > 0) return names
    }
    return ABSOLUTE.test(path) || path.startsWith("../") ? [] : this.archives.namesIn(`${path}/`)
  }

  /** The paths of a folder's pictures, in order. Empty for what is no such folder. */
  async framesIn(written: string): Promise<string[]> {
    const folder = written.replace(/[\\/]+$/, "")
    const names = (await unlessUnreadable(() => this.namesIn(tidyPath(folder)))) ?? []
    const keyed = names.filter(isFrame).map((name) => [naturalKey(name), name] as const)
    return keyed.sort(([a], [b]) => compareText(a, b)).map(([, name]) => `${folder}/${name}`)
  }
}
