import { createWriteStream } from "node:fs"
import { pipeline } from "node:stream/promises"
import { ZipFile } from "yazl"
import { withParent } from "./output.ts"

export interface Archive {
  add(name: string, bytes: Buffer): void
  close(): Promise<void>
}

export type ZipStyle = "stored" | "deflated" | "zip64"

/** A ZIP written by yazl, which holds every entry in memory until the end. */
export function smallArchive(path: string, style: ZipStyle): Archive {
  const zip = new ZipFile()
  const forceZip64Format = style === "zip64"
  // A local date with no UTC field beside it gives the same bytes in every time zone.
  const options = {
    mtime: new Date(2026, 0, 1),
    forceDosTimestamp: true,
    compress: style === "deflated",
    forceZip64Format,
  }
  return {
    add: (name, bytes) => zip.addBuffer(bytes, name, options),
    close() {
      zip.end({ forceZip64Format, comment: "" })
      return pipeline(zip.outputStream, createWriteStream(withParent(path)))
    },
  }
}
