import { isObject } from "@trajmill/io/json/values"
import type { Storages } from "@trajmill/io/open/storages"
import { readAll, type Storage, writeAll } from "@trajmill/io/storage/storage"
import * as Either from "effect/Either"
import { sha256 } from "./digest.ts"

/** In the working folder, for a run that names no cache. It outlives any one output. */
export const ANSWERS = ".trajmill-answers"

export interface Stored<A> {
  readonly value: A
  /** Of the value's JSON. */
  readonly digest: string
  readonly bytes: number
}

const DIGEST_LENGTH = 16

const storedAs = <A>(value: A, json: string): Stored<A> => ({
  value,
  digest: sha256(json).slice(0, DIGEST_LENGTH),
  bytes: json.length,
})

const pathOf = (key: string): string => `${key.slice(0, 2)}/${key}.json`

/**
 * Keeps what was paid for, as a JSON file for each key. Unlike a cache it is never pruned. A file is whole or absent
 * after a kill, and one that a power cut has damaged counts as absent.
 */
export class AnswerStore {
  private readonly held = new Map<string, object>()
  private opened: Promise<Storage> | undefined
  private prepared: Promise<void> | undefined

  constructor(
    private readonly storages: Storages,
    readonly address: string,
  ) {}

  private open(): Promise<Storage> {
    this.opened ??= this.storages.resolve(this.address).then((uri) => this.storages.open(uri))
    return this.opened
  }

  async read<A extends object>(key: string): Promise<Stored<A> | undefined> {
    const held = this.held.get(key)
    if (held) return storedAs(held as A, JSON.stringify(held))
    const storage = await this.open()
    // Any other failure to read must stop the run, or it would pay again for all that is here.
    if (!(await storage.stat(pathOf(key)))) return undefined
    const json = (await readAll(storage, pathOf(key))).toString()
    const value: unknown = Either.getOrUndefined(Either.try(() => JSON.parse(json)))
    return isObject(value) ? storedAs(value as A, json) : undefined
  }

  /** Call it before paying, so that a folder which cannot be written costs nothing. */
  prepare(): Promise<void> {
    this.prepared ??= this.open().then((storage) => writeAll(storage, ".gitignore", "*\n"))
    return this.prepared
  }

  async write<A extends object>(key: string, value: A): Promise<Stored<A>> {
    const json = JSON.stringify(value)
    await writeAll(await this.open(), pathOf(key), json)
    return storedAs(value, json)
  }

  /** Keeps a value for this run alone, so that all its exports get the same. */
  hold<A extends object>(key: string, value: A): Stored<A> {
    this.held.set(key, value)
    return storedAs(value, JSON.stringify(value))
  }
}
