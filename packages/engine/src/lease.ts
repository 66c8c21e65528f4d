import { randomUUID } from "node:crypto"
import { readFileSync } from "node:fs"
import { hostname } from "node:os"
import { FileError } from "@trajmill/io/errors"
import { displayUri } from "@trajmill/io/open/storages"
import { readAll, type Storage, writeAll } from "@trajmill/io/storage/storage"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import { attempt } from "./errors.ts"
import { Notice } from "./services.ts"

// A lease is a file that shows a run to be at work. Each run writes its own and then looks for others, which needs no atomic operation of the storage.

const BEAT_SECONDS = 4
const SILENT_SECONDS = 20
// Further apart than any two clocks that S3 or TLS would put up with.
const LONG_DEAD_MILLIS = 30 * 60_000

const LeaseOwner = Schema.Struct({ host: Schema.String, pid: Schema.Int, started: Schema.String, beat: Schema.Number })
type LeaseOwner = typeof LeaseOwner.Type
const parseOwner = Schema.decodeUnknownSync(Schema.parseJson(LeaseOwner))

/** Tells a process from a later one with its id. Undefined if it has ended. */
function startOf(pid: number): string | undefined {
  try {
    if (process.platform !== "linux") return process.kill(pid, 0) && ""
    const [state, ...fields] = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ")
    return state === "Z" ? undefined : fields[18]
  } catch (cause) {
    return (cause as NodeJS.ErrnoException).code === "EPERM" ? "" : undefined
  }
}

/** Undefined for a lease that is gone, or that a crash left half written. */
async function ownerOf(storage: Storage, path: string): Promise<LeaseOwner | undefined> {
  if (!(await storage.stat(path))) return undefined
  try {
    return parseOwner((await readAll(storage, path)).toString())
  } catch (cause) {
    if (cause instanceof FileError && (await storage.stat(path))) throw cause
    return undefined
  }
}

/** The lease's owner, unless it is known at once to be dead. */
export async function possibleOwner(storage: Storage, path: string): Promise<LeaseOwner | undefined> {
  const owner = await ownerOf(storage, path)
  if (!owner) return undefined
  const { host, pid, started, beat } = owner
  return (host === hostname() ? startOf(pid) === started : Date.now() - beat <= LONG_DEAD_MILLIS) ? owner : undefined
}

/** The lease's owner, if it still runs. One on another machine shows that by renewing its lease. */
export const livingOwner = (storage: Storage, path: string) =>
  Effect.gen(function* () {
    const owner = yield* attempt(() => possibleOwner(storage, path))
    if (!owner || owner.host === hostname()) return owner
    ;(yield* Notice)(
      `A run on ${owner.host} has locked ${displayUri(storage.uri)}. Waiting up to ${SILENT_SECONDS} s to see if it lives.`,
    )
    for (let waited = 0; waited < SILENT_SECONDS; waited++) {
      yield* Effect.sleep("1 second")
      const now = yield* attempt(() => ownerOf(storage, path))
      if (now?.beat !== owner.beat) return now
    }
    return undefined
  })

export const leasesIn = async (storage: Storage, folder: string): Promise<string[]> =>
  (await storage.children(folder)).map((name) => `${folder}/${name}`)

/** A lease in `folder` that is renewed while it is held, and ends with the scope at the latest. */
export const makeLease = (storage: Storage, folder: string) =>
  Effect.gen(function* () {
    const path = `${folder}/${randomUUID()}`
    const self = { host: hostname(), pid: process.pid, started: startOf(process.pid) ?? "" }
    // A renewal that overtook the release would bring the lease back.
    const inTurn = (yield* Effect.makeSemaphore(1)).withPermits(1)
    const write = () => writeAll(storage, path, JSON.stringify({ ...self, beat: Date.now() }))
    const renew = inTurn(attempt(async () => (await storage.stat(path)) && write()))
    const release = inTurn(attempt(() => storage.remove([path])))
    yield* Effect.addFinalizer(() => Effect.ignore(release))
    yield* Effect.forkScoped(Effect.schedule(Effect.ignore(renew), Schedule.spaced(`${BEAT_SECONDS} seconds`)))
    return { path, take: attempt(write), release }
  })
