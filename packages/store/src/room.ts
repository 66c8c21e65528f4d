import { inBytes } from "@trajmill/engine/amounts"
import { fileError } from "@trajmill/io/errors"
import type { Output } from "./output.ts"

/** Refuses a run that cannot fit. `planned` is a low estimate of the whole dataset, so no run that fits is refused. */
export async function requireRoom({ storage, name }: Output, planned: number): Promise<void> {
  const free = await storage.freeBytes()
  if (free === undefined || planned <= free) return
  // What an earlier run stored may not need writing again.
  let needed = planned
  for await (const { size } of storage.walk("")) needed -= size
  if (needed <= free) return
  const problem = `not enough free space: the run will write at least ${inBytes(needed)}, and the disk has ${inBytes(free)}.`
  throw fileError(name, `${problem} Free some space, or write less with --link hard, --frames or --media reference.`)
}
