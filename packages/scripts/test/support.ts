import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import type { ReadMedia } from "../src/answer.ts"
import { bundleScript } from "../src/bundle.ts"
import { type Host, hostFor } from "../src/host.ts"

export type Files = Record<string, string | Uint8Array>

export const PYTHON = process.env.TRAJMILL_PYTHON as string

export function write(folder: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

export const folderWith = (files: Files) => write(mkdtempSync(join(tmpdir(), "scripts (é) ")), files)

/** Writes the files to a new folder, and gives the path of the first. */
export const scriptIn = (files: Files) => join(folderWith(files), Object.keys(files)[0] ?? "")

export const OPTIONS = { functionName: "transform", timeoutSeconds: 600 }

export async function hostAt(path: string, options = OPTIONS): Promise<Host> {
  const { script, files } = await bundleScript(path, [])
  return hostFor(script, files, options)
}

export const hostOf = (files: Files) => hostAt(scriptIn(files))

export const noMedia: ReadMedia = () => Promise.reject(new Error("No media was to be read."))

export const ask = (host: Pick<Host, "call">, row: object = {}, readMedia = noMedia) =>
  host.call(JSON.stringify(row), "set/a", readMedia)

export const rowAnswer = (row: object) => ({ row: JSON.stringify(row), blobs: [] })
