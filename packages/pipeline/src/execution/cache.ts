import { crc32 } from "node:zlib"
import { FileError } from "@trajmill/io/errors"
import { listFiles, readAll, type Storage, writeAll } from "@trajmill/io/storage/storage"
import type { Address } from "../units/unit.ts"

const FOLDERS = ["receipts", "fragments", "orders"] as const
const OWN_NAME = /\/([0-9a-f]{32})$/

/** Remembers the results of units. Whatever is missing or damaged in it is simply done again. */
export class Cache {
  private readonly used = new Set<string>()
  private known: Promise<Set<string>> | undefined

  constructor(readonly storage: Storage) {}

  addressOf(folder: (typeof FOLDERS)[number], key: string): Address {
    return { uri: this.storage.uri, file: `${folder}/${key}` }
  }

  async has(key: string): Promise<boolean> {
    this.known ??= this.storage.children("receipts").then((names) => new Set(names))
    return (await this.known).has(key)
  }

  async recall<A>(key: string): Promise<A | undefined> {
    this.used.add(key)
    const bytes = (await this.has(key)) ? await this.readIfThere(`receipts/${key}`) : undefined
    const body = bytes?.subarray(4)
    return body?.length && bytes?.readUInt32LE() === crc32(body) ? JSON.parse(body.toString()) : undefined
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

  /**
   * Drops what no output needs any more. A cache that several outputs share holds a list of each one's keys, and a
   * run drops only keys that it listed before, so it never takes another run's work in progress.
   */
  async prune(user: string, shared: boolean): Promise<void> {
    const keysIn = async (path: string) => (await this.readIfThere(path))?.toString().split("\n") ?? []
    const needed = new Set(this.used)
    const earlier = new Set(await keysIn(`users/${user}`))
    for (const other of await this.storage.children("users")) {
      for (const key of other === user ? [] : await keysIn(`users/${other}`)) needed.add(key)
    }
    if (earlier.size !== this.used.size || [...this.used].some((key) => !earlier.has(key))) {
      await writeAll(this.storage, `users/${user}`, [...this.used].join("\n"))
    }
    for (const folder of FOLDERS) {
      const stale = (await listFiles(this.storage, folder)).filter(({ path }) => {
        const key = OWN_NAME.exec(path)?.[1]
        if (key === undefined) return false
        return folder === "orders" ? !shared || this.used.has(key) : !needed.has(key) && (!shared || earlier.has(key))
      })
      await this.storage.remove(stale.map(({ path }) => path))
    }
  }

  private async readIfThere(path: string) {
    try {
      return await readAll(this.storage, path)
    } catch (cause) {
      if (cause instanceof FileError) return undefined
      throw cause
    }
  }
}
