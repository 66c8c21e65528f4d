// verl drops a batch that is not full, so with its default sizes a small export has no step at all.

const NODE_GPUS = 8
const DEFAULTS = { sft: 256, rl: 1024, update: 256 }
/** With this many steps in an epoch, the rows left over are a small share. */
const WANTED_STEPS = 8

// Powers of two divide one another, as verl needs of GPUs, updates and batches.
const powerOfTwoUpTo = (limit: number) => 2 ** Math.floor(Math.log2(Math.max(1, limit)))

const gpusFor = (rows: number) => Math.min(NODE_GPUS, powerOfTwoUpTo(rows))

const batchFor = (rows: number, usual: number) =>
  Math.min(usual, Math.max(gpusFor(rows), powerOfTwoUpTo(rows / WANTED_STEPS)))

/** Each GPU needs a row of its own. */
export const sftSizes = (rows: number) => ({ gpus: gpusFor(rows), batch: batchFor(rows, DEFAULTS.sft) })

/** One task's rollouts are enough for all the GPUs. */
export function rlSizes(rows: number) {
  const batch = batchFor(rows, DEFAULTS.rl)
  return { rollouts: NODE_GPUS, batch, update: Math.min(DEFAULTS.update, batch) }
}
