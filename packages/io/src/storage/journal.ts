import type { Storage } from "./storage.ts"

/** The log of the files that unfinished runs have put in a tree. A file is entered before it is made. */
export const JOURNAL = ".trajmill/journal"

/** With a size, and perhaps a hash, an entry is only for a file that matches, since a name such as `train.jsonl` could be anyone's. */
export interface JournalEntry {
  readonly path: string
  readonly bytes?: number
  readonly sha256?: string
}

const LINES_PER_WRITE = 10_000

export async function addToJournal(storage: Storage, entries: ReadonlyArray<JournalEntry>): Promise<void> {
  // With no entries, the journal still comes to exist.
  for (let at = 0; at === 0 || at < entries.length; at += LINES_PER_WRITE) {
    const lines = entries.slice(at, at + LINES_PER_WRITE).map((entry) => JSON.stringify(entry))
    // The first line break ends a line that a full disk may have cut short.
    await storage.append(JOURNAL, `\n${lines.join("\n")}`)
  }
}

export const journalFiles = async (storage: Storage): Promise<string[]> =>
  (await storage.children(JOURNAL)).filter((name) => !name.endsWith("/")).map((name) => `${JOURNAL}/${name}`)
