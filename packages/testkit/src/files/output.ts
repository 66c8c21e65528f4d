import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"

const FLUSH_BYTES = 1 << 20

export function withParent(path: string): string {
  mkdirSync(dirname(path), { recursive: true })
  return path
}

/** A file written from start to end in large pieces. */
export class OutputFile {
  length = 0
  readonly #descriptor: number
  #pending: Buffer[] = []
  #flushed = 0

  constructor(path: string) {
    this.#descriptor = openSync(withParent(path), "w")
  }

  append(bytes: Buffer): void {
    this.#pending.push(bytes)
    this.length += bytes.length
    if (this.length - this.#flushed >= FLUSH_BYTES) this.#flush()
  }

  close(): void {
    this.#flush()
    closeSync(this.#descriptor)
  }

  #flush(): void {
    writeFileSync(this.#descriptor, Buffer.concat(this.#pending))
    this.#pending = []
    this.#flushed = this.length
  }
}

export async function writeLines(path: string, lines: Iterable<string> | AsyncIterable<string>): Promise<void> {
  const file = new OutputFile(path)
  try {
    for await (const line of lines) file.append(Buffer.from(`${line}\n`))
  } finally {
    file.close()
  }
}
