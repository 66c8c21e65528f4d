import { posix } from "node:path"
import { fileError } from "@trajmill/io/errors"
import { isObject } from "@trajmill/io/json/values"
import { listFiles, readAll, type Storage } from "@trajmill/io/storage/storage"
import { isInsidePath } from "@trajmill/store/manifest"
import { TRAIN } from "../options/sides.ts"
import { parseYaml } from "../values/text-files.ts"
import { nameIn } from "./data-files.ts"

// What the `configs` of a Hub dataset's README.md say about its files.

const CARD = "README.md"
const FRONT_MATTER = /^\uFEFF?\s*---\r?\n([\s\S]*?)\r?\n---/

/** One pattern of a config's `data_files`. */
export interface CardPattern {
  /** As the card spells it. */
  readonly split: string
  /** It is of the config that `load_dataset` gives when none is named. */
  readonly isDefault: boolean
  matches(path: string): boolean
  /** The paths that it matches. */
  list(): Promise<string[]>
}

const asList = (value: unknown): unknown[] => [value ?? []].flat()

async function configsOf(storage: Storage): Promise<Record<string, unknown>[]> {
  if (!(await storage.stat(CARD))) return []
  const matter = FRONT_MATTER.exec((await readAll(storage, CARD)).toString())?.[1] ?? ""
  if (!/^configs:/m.test(matter)) return []
  const card = await parseYaml(matter).catch(({ message }) => {
    throw fileError(nameIn(storage, CARD), `may say which rows are held out, but its header ${message}`)
  })
  return isObject(card) ? asList(card.configs).filter(isObject) : []
}

/** `data_files` is a pattern, a list of them, or a list of `{split, path}`. Bare patterns are train's. */
function globsOf({ data_files: files, data_dir: folder }: Record<string, unknown>) {
  return asList(files).flatMap((entry) => {
    const split = isObject(entry) ? String(entry.split) : TRAIN
    return asList(isObject(entry) ? entry.path : entry)
      .map((path) => ({ split, glob: posix.join(String(folder ?? ""), String(path)) }))
      .filter(({ glob }) => isInsidePath(glob))
  })
}

export async function readCard(storage: Storage): Promise<CardPattern[]> {
  const configs = await configsOf(storage)
  if (configs.length === 0) return []
  const { default: picomatch } = await import("picomatch")

  // A folder may hold a million images, so only a pattern that reaches below it has it walked.
  async function candidatesFor(glob: string): Promise<string[]> {
    const { base, glob: rest } = picomatch.scan(glob)
    if (rest === "") return [glob]
    if (/\/|\*\*/.test(rest)) return (await listFiles(storage, base)).map(({ path }) => path)
    return (await storage.children(base)).map((name) => posix.join(base, name))
  }

  return configs.flatMap((config) =>
    globsOf(config).map(({ split, glob }): CardPattern => {
      const isMatch = picomatch(glob, { nobrace: true, noextglob: true, nonegate: true, posix: true })
      const matches = (path: string) => isMatch(path)
      return {
        split,
        isDefault: configs.length === 1 || config.config_name === "default" || config.default === true,
        matches,
        list: async () => (await candidatesFor(glob)).filter(matches),
      }
    }),
  )
}
