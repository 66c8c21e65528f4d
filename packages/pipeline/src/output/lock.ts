import { randomUUID } from "node:crypto"
import { readFileSync } from "node:fs"
import { hostname } from "node:os"
import { FileError, fileError } from "@trajmill/io/errors"
import { readAll, type Storage, writeAll } from "@trajmill/io/storage/storage"
import { displayUri } from "@trajmill/io/storage/storages"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import { attempt } from "../errors.ts"
import { Notice } from "../execution/executor.ts"
import { LOCKS } from "./layout.ts"

// Each run writes a file of its own and then looks for others, which needs no atomic operation of the storage.

const BEAT_SECONDS = 4
const SILENT_SECONDS = 20
// Further apart than any two clocks that S3 or TLS would put up with.
const LONG_DEAD_MILLIS = 30 * 60_000
const TRIES = 3

const Holder = Schema.Struct({ host: Schema.String, pid: Schema.Int, started: Schema.String, beat: Schema.Number })
type Holder = typeof Holder.Type
const parseHolder = Schema.decodeUnknownSync(Schema.parseJson(Holder))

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

/** Undefined for a lock that is gone, or that a crash left half written. */
async function holderOf(storage: Storage, path: string): Promise<Holder | undefined> {
  if (!(await storage.stat(path))) return undefined
  try {
    return parseHolder((await readAll(storage, path)).toString())
  } catch (cause) {
    if (cause instanceof FileError && (await storage.stat(path))) throw cause
    return undefined
  }
}

/** The lock's holder, if it still runs. One on another machine shows that by renewing its lock. */
const livingHolder = (storage: Storage, path: string) =>
  Effect.gen(function* () {
    const holder = yield* attempt(() => holderOf(storage, path))
    if (!holder || holder.host === hostname())
      return holder && startOf(holder.pid) === holder.started ? holder : undefined
    if (Date.now() - holder.beat > LONG_DEAD_MILLIS) return undefined
    ;(yield* Notice)(
      `A run on ${holder.host} has locked the output. Waiting up to ${SILENT_SECONDS} s to see if it lives.`,
    )
    for (let waited = 0; waited < SILENT_SECONDS; waited++) {
      yield* Effect.sleep("1 second")
      const now = yield* attempt(() => holderOf(storage, path))
      if (now?.beat !== holder.beat) return now
    }
    return undefined
  })

/** Holds the output for the scope. Gives the lock's path, which is gone if another run took this one for dead. */
export const lockOutput = (storage: Storage) =>
  Effect.gen(function* () {
    const own = `${LOCKS}/${randomUUID()}`
    const self = { host: hostname(), pid: process.pid, started: startOf(process.pid) ?? "" }
    const renew = () => writeAll(storage, own, JSON.stringify({ ...self, beat: Date.now() }))
    const release = attempt(() => storage.remove([own]))
    yield* Effect.addFinalizer(() => Effect.ignore(release))

    for (let tries = 1; ; tries++) {
      yield* attempt(renew)
      const names = yield* attempt(() => storage.children(LOCKS))
      const others = names.map((name) => `${LOCKS}/${name}`).filter((path) => path !== own)
      const [rival] = (yield* Effect.forEach(others, (path) => livingHolder(storage, path))).filter(
        (holder) => !!holder,
      )
      if (!rival) {
        yield* attempt(() => storage.remove(others))
        break
      }
      yield* release
      if (tries === TRIES) {
        const problem = `is locked: another run is writing it (process ${rival.pid} on ${rival.host}).`
        return yield* fileError(displayUri(storage.uri), `${problem} Wait for that run, or choose another --out.`)
      }
      // Two runs that start together see each other, and one must come back first.
      yield* Effect.sleep(yield* Random.nextIntBetween(20, 200))
    }
    const beat = Effect.ignore(attempt(async () => (await storage.stat(own)) && renew()))
    yield* Effect.forkScoped(Effect.schedule(beat, Schedule.spaced(`${BEAT_SECONDS} seconds`)))
    return own
  })
