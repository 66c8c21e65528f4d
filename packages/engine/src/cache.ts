import { crc32 } from "node:zlib"
import { TEMPORARY } from "@trajmill/io/storage/local"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { readAll, removeTree, type Storage, writeAll } from "@trajmill/io/storage/storage"
import { ANSWERS } from "./answer-store.ts"
import { keyOf } from "./digest.ts"
import { unlessUnreadable } from "./errors.ts"
import type { Address } from "./files.ts"
import { fromParcel, toParcel } from "./parcel.ts"
import { cacheKey, type Task } from "./task.ts"

const FOLDERS = ["receipts", "fragments", "orders"] as const
/** The files of one unit may have a number after its key. */
const KEY = /^[0-9a-f]{32}(-\d+)?$/

/** A set of outputs that is written through the cache, and the keys that its last run needed. */
interface User {
  readonly outputs: ReadonlyArray<string>
  readonly keys: ReadonlyArray<string>
  /** Keys that its earlier runs needed, and that have yet to be pruned. */
  readonly retired?: ReadonlyArray<string>
}

/** Caches a small piece of planning that would otherwise read a source again. */
export type Memo = <A>(
  kind: Pick<Task<object, object, A>, "name" | "version" | "output">,
  input: unknown,
  compute: () => Promise<A>,
) => Promise<A>
export const noMemo: Memo = (_kind, _input, compute) => compute()

/** Remembers the results of units. Whatever is missing or damaged in it is simply done again. */
export class Cache {
  private readonly used = new Set<string>()
  private readonly unsavedMemos = new Map<string, Uint8Array>()
  private known: Promise<Set<string>> | undefined

  private readonly user: string

  /** `outputs` are the URIs that this run writes. `answers` is where it keeps what must never be pruned. */
  constructor(
    readonly storage: Storage,
    private readonly outputs: ReadonlyArray<string> = [],
    readonly answers: string = ANSWERS,
  ) {
    this.user = keyOf(outputs)
  }

  addressOf(folder: (typeof FOLDERS)[number], key: string): Address {
    // Orders are files that only their own run needs, so runs that share the cache each have their own.
    return { uri: this.storage.uri, file: `${folder}/${folder === "orders" ? keyOf(this.user, key) : key}` }
  }

  async recall<A>(key: string): Promise<A | undefined> {
    this.used.add(key)
    return (await this.has(key)) ? this.reread<A>(key) : undefined
  }

  /** Saves from pruning what this run has stored or read by other means. */
  keep(key: string): void {
    this.used.add(key)
  }

  /** Planning comes before the output is locked, so what it learns waits for `saveMemos`. */
  readonly memo: Memo = async (kind, input, compute) => {
    const key = cacheKey(kind, input)
    const known = await this.recall<Awaited<ReturnType<typeof compute>>>(key)
    if (known !== undefined) return known
    const computed = await compute()
    this.unsavedMemos.set(key, Buffer.from(JSON.stringify(computed)))
    return computed
  }

  async saveMemos(): Promise<void> {
    const memos = [...this.unsavedMemos]
    this.unsavedMemos.clear()
    await mapAtOnce(this.storage, memos, ([key, receipt]) => this.remember(key, receipt))
  }

  async has(key: string): Promise<boolean> {
    this.known ??= this.storage.children("receipts").then((names) => new Set(names))
    return (await this.known).has(key)
  }

  /** Also finds a receipt that another machine has written since the run began. */
  reread<A>(key: string): Promise<A | undefined> {
    return this.read<A>(`receipts/${key}`)
  }

  /** `receipt` is a parcel. Call only once what the unit wrote is on the disk. */
  async remember(key: string, receipt: Uint8Array): Promise<void> {
    await this.write(`receipts/${key}`, receipt)
    ;(await this.known)?.add(key)
  }

  /** The outputs of other runs that share the cache, which may have media that this one needs. */
  async otherOutputs(): Promise<string[]> {
    return (await this.users()).flatMap(({ outputs }) => outputs).filter((uri) => !this.outputs.includes(uri))
  }

  /** Records the keys that this run needed, in place of those of the last run for the same outputs. */
  async recordUse(): Promise<void> {
    const { outputs, used } = this
    const earlier = await this.read<User>(`users/${this.user}`)
    const retired: string[] = []
    for (const key of [...(earlier?.keys ?? []), ...(earlier?.retired ?? [])])
      if (!used.has(key) && (await this.has(key))) retired.push(key)
    if (earlier?.keys.length === used.size && earlier.keys.every((key) => used.has(key))) return
    await this.write(`users/${this.user}`, toParcel({ outputs, keys: [...used], retired } satisfies User))
  }

  /**
   * Drops what no output needs any more. Call it only while no other run is at work. In a shared cache, a key that no
   * run has listed may be the work of a killed one, and stays.
   */
  async prune(shared: boolean): Promise<void> {
    const users = shared ? await this.users() : []
    const needed = new Set([...this.used, ...users.flatMap(({ keys }) => keys)])
    const retired = new Set(users.flatMap((user) => user.retired ?? []))
    const stale: string[] = []
    for (const folder of FOLDERS) {
      const isStale = (key: string) => folder === "orders" || (!needed.has(key) && (!shared || retired.has(key)))
      for (const key of await this.storage.children(folder))
        if (KEY.test(key) && isStale(key)) stale.push(`${folder}/${key}`)
    }
    await this.storage.remove(stale)

    if (!shared) await removeTree(this.storage, TEMPORARY)
  }

  private async users() {
    const names = await this.storage.children("users")
    const users = await mapAtOnce(this.storage, names, (name) => this.read<User>(`users/${name}`))
    return users.filter((user) => user !== undefined)
  }

  private write(path: string, parcel: Uint8Array) {
    const checked = Buffer.concat([Buffer.alloc(4), parcel])
    checked.writeUInt32LE(crc32(parcel))
    return writeAll(this.storage, path, checked)
  }

  private async read<A>(path: string): Promise<A | undefined> {
    const bytes = await unlessUnreadable(() => readAll(this.storage, path))
    const body = bytes?.subarray(4)
    return body?.length && bytes?.readUInt32LE() === crc32(body) ? fromParcel<A>(body) : undefined
  }
}
