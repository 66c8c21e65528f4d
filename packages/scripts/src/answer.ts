import { basename, isAbsolute } from "node:path"
import { fileURLToPath } from "node:url"
import { messageOf } from "./common/errors.ts"
import { isForScript, type ReadMedia } from "./common/media.ts"
import type { Answer } from "./common/runner.ts"
import { answering } from "./javascript/answering.ts"

export type { ReadMedia } from "./common/media.ts"

export type { Answer }

export interface Media {
  read(part: unknown): Promise<Uint8Array>
}

/** The row is `never` so that a function may declare any type for it. */
export type RowFunction = (row: never, media: Media) => unknown

const THIS_FILE = fileURLToPath(import.meta.url)

function callersFileName(file: string): string | undefined {
  const path = file.startsWith("file:") ? fileURLToPath(file) : file
  return isAbsolute(path) && path !== THIS_FILE && !path.includes("node_modules") ? basename(path) : undefined
}

/** Calls a function as a host calls a script, but on this thread, and so with no timeout. */
export async function callFunction(fn: RowFunction, json: string, readMedia: ReadMedia): Promise<Answer> {
  const faults: unknown[] = []
  async function read(part: unknown) {
    // Made before the wait, while the stack still has the line that asked.
    const error = Object.assign(new Error(), { name: "MediaError" })
    try {
      // A copy, since the function may write to it.
      return Buffer.from(await readMedia(part))
    } catch (cause) {
      if (!isForScript(cause)) faults.push(cause)
      throw Object.assign(error, { message: messageOf(cause) })
    }
  }
  const name = fn.name === "" ? "The function" : fn.name
  const answer = await answering(name, callersFileName).answer(() => fn(JSON.parse(json) as never, { read }))
  if (faults.length > 0) throw faults[0]
  return answer
}
