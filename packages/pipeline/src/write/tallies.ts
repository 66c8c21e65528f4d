import { getOrAdd } from "@trajmill/engine/collections"
import type { ShardOutput } from "./unit.ts"

/** The rows of a shard that have each kind of change. */
export class Changes {
  private readonly changes = new Map<string, { code: string; detail?: string; rows: number[] }>()

  add(row: number, code: string, detail?: string): void {
    getOrAdd(this.changes, `${code} ${detail}`, () => ({ code, detail, rows: [] })).rows.push(row)
  }

  get all(): ShardOutput["changes"] {
    return [...this.changes.values()]
  }
}

// Rows whose keys are data, such as ids, could have a million.
const NAMED_KEYS = 100

/** How many rows have each change to each key. */
export class KeyCounts {
  private readonly counts = new Map<string, { code: string; key: string; rows: number }>()

  add(code: string, given: string, rows = 1): void {
    const key = this.counts.size < NAMED_KEYS || this.counts.has(`${code} ${given}`) ? given : "(others)"
    getOrAdd(this.counts, `${code} ${key}`, () => ({ code, key, rows: 0 })).rows += rows
  }

  get all(): ShardOutput["keys"] {
    return [...this.counts.values()]
  }
}
