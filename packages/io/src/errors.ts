import * as Data from "effect/Data"

/** A file or storage cannot be read or written, so the run cannot go on. The message names it and a remedy. */
export class FileError extends Data.TaggedError("FileError")<{ readonly file: string; readonly message: string }> {}

export const fileError = (file: string, problem: string): FileError =>
  new FileError({ file, message: `${file}: ${problem}` })

export const reasonOf = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause))

/** A parser's reason not to read a file that may be whole. The message follows the file's name, and gives a remedy. */
export class Refusal extends Error {}

/** Turns whatever a parser throws at damaged bytes into an error that names the file. */
export function unreadable(file: string, format: string, cause: unknown): FileError {
  if (cause instanceof FileError) return cause
  if (cause instanceof Refusal) return fileError(file, cause.message)
  const reason = reasonOf(cause).replace(/\s+/g, " ").slice(0, 300)
  return fileError(file, `cannot be read as ${format} (${reason}). It is cut short or damaged; download it again.`)
}

/** One record or media item is bad, and the rest of its file can still be read. */
export class Damage extends Error {
  constructor(
    readonly code:
      | "json-invalid"
      | "text-not-unicode"
      | "limit-exceeded"
      | "row-shape"
      | "media-crc"
      | "media-truncated"
      | "media-corrupt"
      | "media-unsupported",
    message: string,
  ) {
    super(message)
  }
}
