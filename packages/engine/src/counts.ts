/** The units of one pass of a run. */
export interface StepCount {
  readonly step: string
  readonly units: number
  readonly cached: number
  /** About how many the units that were not cached read. */
  readonly bytes: number
  /** The loose files that they fetch, where a quota limits requests. */
  readonly requests?: number
}
