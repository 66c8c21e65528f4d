import type { ExportOptions } from "@trajmill/pipeline/options/options"

export type Sample = NonNullable<ExportOptions["sample"]>

/** An export's options for a sample of it. Undefined if the export, from sources of so many rows, is no larger. */
export function sampled(options: ExportOptions, sample: Sample, rows: number): ExportOptions | undefined {
  const sizeOf = (one: Sample | undefined) => one?.rows ?? (rows * (one?.percent ?? 100)) / 100
  if (Math.min(rows, options.limit ?? rows, sizeOf(options.sample)) <= sizeOf(sample)) return undefined
  // These choose among all rows. Choosing within a sample would say nothing of the export, or fail.
  const {
    limit: _limit,
    bestOf: _best,
    mix: _mix,
    mixBy: _by,
    mixTotal: _total,
    mixRepeat: _repeat,
    ...others
  } = options
  return { ...others, sample }
}
