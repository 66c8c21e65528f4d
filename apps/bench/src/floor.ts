// The machine's limit: read every byte, hash it, and write it to one large file per core. Nothing is parsed.
import { createHash } from "node:crypto"
import { mkdirSync, statSync, writeFileSync } from "node:fs"
import { open } from "node:fs/promises"
import { availableParallelism } from "node:os"
import { join } from "node:path"
import { setImmediate } from "node:timers/promises"
import { isMainThread, Worker, workerData } from "node:worker_threads"
import { blocksOf, filesUnder } from "./files.ts"

const PIECE_BYTES = 8 << 20

interface Work {
  readonly pieces: readonly { readonly path: string; readonly start: number; readonly end: number }[]
  /** The number of pieces taken so far, shared by the threads. */
  readonly taken: Int32Array
  readonly target: string
}

function piecesOf(path: string): Work["pieces"] {
  const { size } = statSync(path)
  return Array.from({ length: Math.ceil(size / PIECE_BYTES) }, (_, n) => ({
    path,
    start: n * PIECE_BYTES,
    end: Math.min(size, (n + 1) * PIECE_BYTES),
  }))
}

async function copyPieces({ pieces, taken, target }: Work): Promise<void> {
  const output = await open(target, "w")
  const hash = createHash("sha256")
  const nextPiece = () => pieces[Atomics.add(taken, 0, 1)]
  let unflushed = 0
  let flush: Promise<void> | undefined
  for (let piece = nextPiece(); piece; piece = nextPiece()) {
    for (const block of blocksOf(piece.path, piece.start, piece.end)) {
      hash.update(block)
      writeFileSync(output.fd, block)
      unflushed += block.length
    }
    if (unflushed < PIECE_BYTES) continue
    // Flushing in the background keeps the disk busy while this thread hashes.
    unflushed = 0
    await setImmediate()
    flush ??= output.datasync().then(() => {
      flush = undefined
    })
  }
  writeFileSync(`${target}.sha256`, hash.digest("hex"))
  await flush
  await output.close()
}

if (isMainThread) {
  const [source, out] = process.argv.slice(2)
  if (!source || !out) throw new Error("Usage: floor.js SNAPSHOT OUT")
  mkdirSync(out, { recursive: true })
  const shared = { pieces: filesUnder(source).flatMap(piecesOf), taken: new Int32Array(new SharedArrayBuffer(4)) }
  const workFor = (core: number): Work => ({ ...shared, target: join(out, `part-${core}`) })
  for (let core = 1; core < availableParallelism(); core++) {
    new Worker(new URL(import.meta.url), { workerData: workFor(core) })
  }
  await copyPieces(workFor(0))
} else {
  await copyPieces(workerData as Work)
}
