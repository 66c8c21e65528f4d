import { Damage } from "../errors.ts"

/** What a walk through a file's structure learns. */
export interface Shape {
  readonly width?: number
  readonly height?: number
  readonly frames?: number
  readonly fps?: number
  /** EXIF asks for the picture to be turned or mirrored. */
  readonly rotated?: boolean
}

export const truncated = () => new Damage("media-truncated", "is truncated: the file ends before its content does")
export const corrupt = (detail: string) => new Damage("media-corrupt", `is corrupt: ${detail}`)

export const tagAt = (bytes: Buffer, offset: number, length = 4): string =>
  bytes.toString("latin1", offset, offset + length)
