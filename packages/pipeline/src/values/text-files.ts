import { isUtf8 } from "node:buffer"
import { readFile } from "node:fs/promises"
import { usageError } from "@trajmill/engine/errors"
import { reasonOf } from "@trajmill/io/errors"

// The small files in which users write options.

export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((cause) => {
    throw usageError(`${path}: ${cause.code === "ENOENT" ? "there is no such file" : reasonOf(cause)}.`)
  })
  if (!isUtf8(bytes) || bytes.includes(0)) throw usageError(`${path}: is not UTF-8 text. Save it as UTF-8.`)
  return new TextDecoder().decode(bytes)
}

/** An editor ends a file with a line break, and on Windows each line with two characters. A prompt has neither. */
export const asPrompt = (text: string): string => text.replaceAll("\r\n", "\n").replace(/\n$/, "")

/** Throws `UsageError`. */
export async function parseYaml(text: string): Promise<unknown> {
  const { default: yaml } = await import("yaml")
  const document = yaml.parseDocument(text, { merge: true })
  try {
    if (document.errors[0]) throw document.errors[0]
    return document.toJS()
  } catch (cause) {
    throw usageError(`is not valid YAML. ${reasonOf(cause).trimEnd()}`)
  }
}
