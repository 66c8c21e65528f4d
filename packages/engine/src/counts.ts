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

/** What one step that waits for answers has done in a run. */
export interface AnswerCount {
  readonly step: string
  /** The rows that needed an answer. */
  readonly rows: number
  /** Those whose answer was stored already, or was that of another row. */
  readonly cached: number
  /** With those that were tried again. */
  readonly requests: number
  /** As the server has counted them. */
  readonly tokens?: { readonly prompt: number; readonly completion: number }
}
