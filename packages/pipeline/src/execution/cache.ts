import { crc32 } from "node:zlib"
import { TEMPORARY } from "@trajmill/io/storage/local"
import { readAll, type Storage, writeAll } from "@trajmill/io/storage/storage"
import { unlessUnreadable } from "../errors.ts"
import { eachStoredMedia, removeTree } from "../output/layout.ts"
import type { Address } from "../units/unit.ts"

const FOLDERS = ["receipts", "fragments", "orders"] as const
const KEY = /^[0-9a-f]{32}$/

/** A set of outputs that is written through the cache, and the keys that its last run needed. */
interface User {
  readonly outputs: ReadonlyArray<string>
  readonly keys: ReadonlyArray<string>
}

/** Remembers the results of units. Whatever is missing or damaged in it is simply done again. */
export class Cache {
  private readonly used = new Set<string>()
  private known: Promise<Set<string>> | undefined

  constructor(readonly storage: Storage) {}

  addressOf(folder: (typeof FOLDERS)[number], key: string): Address {
    return { uri: this.storage.uri, file: `${folder}/${key}` }
  }

  async recall<A>(key: string): Promise<A | undefined> {
    this.used.add(key)
    return (await this.has(key)) ? this.reread<A>(key) : undefined
  }

  async has(key: string): Promise<boolean> {
    this.known ??= this.storage.children("receipts").then((names) => new Set(names))
    return (await this.known).has(key)
  }

  /** Also finds a receipt that another machine has written since the run began. */
  reread<A>(key: string): Promise<A | undefined> {
    return this.read<A>(`receipts/${key}`)
  }

  static receiptOf(result: unknown): Buffer {
    const receipt = Buffer.from(`....${JSON.stringify(result)}`)
    receipt.writeUInt32LE(crc32(receipt.subarray(4)))
    return receipt
  }

  /** Call only once what the unit wrote is on the disk. */
  async remember(key: string, receipt: Buffer): Promise<void> {
    await writeAll(this.storage, `receipts/${key}`, receipt)
    ;(await this.known)?.add(key)
  }

  /** The outputs of other runs that share the cache, which may have media that this one needs. */
  async otherOutputs(user: string): Promise<string[]> {
    return (await this.usersBut(user)).flatMap(({ outputs }) => outputs)
  }

  /**
   * Drops what no output needs any more. In a shared cache a run drops only keys that it listed before, so it never
   * takes another run's work in progress.
   */
  async prune(user: string, outputs: ReadonlyArray<string>, shared: boolean): Promise<void> {
    const needed = new Set([...this.used, ...(shared ? await this.usersBut(user) : []).flatMap(({ keys }) => keys)])
    const earlier = new Set((await this.read<User>(`users/${user}`))?.keys)
    if (earlier.size !== this.used.size || [...this.used].some((key) => !earlier.has(key))) {
      await writeAll(this.storage, `users/${user}`, Cache.receiptOf({ outputs, keys: [...this.used] } satisfies User))
    }
    const stale: string[] = []
    for (const folder of FOLDERS) {
      const isStale = (key: string) =>
        folder === "orders" ? !shared || this.used.has(key) : !needed.has(key) && (!shared || earlier.has(key))
      for (const key of await this.storage.children(folder))
        if (KEY.test(key) && isStale(key)) stale.push(`${folder}/${key}`)
    }
    // Media that rows held waits here only until it is written. Whoever still wants it reads the source.
    await eachStoredMedia(this.storage, (_, path) => stale.push(path))
    await this.storage.remove(stale)
    if (!shared) await removeTree(this.storage, TEMPORARY)
  }

  private async usersBut(user: string) {
    const names = (await this.storage.children("users")).filter((name) => name !== user)
    return (await Promise.all(names.map((name) => this.read<User>(`users/${name}`)))).filter(
      (other) => other !== undefined,
    )
  }

  private async read<A>(path: string): Promise<A | undefined> {
    const bytes = await unlessUnreadable(() => readAll(this.storage, path))
    const body = bytes?.subarray(4)
    return body?.length && bytes?.readUInt32LE() === crc32(body) ? JSON.parse(body.toString()) : undefined
  }
}
