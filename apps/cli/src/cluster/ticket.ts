import { sha256 } from "@trajmill/pipeline/digest"

/**
 * All that goes through Temporal. A unit and its result can be many megabytes, so both lie in the run's cache: the
 * unit as an order, and the result as its receipt.
 */
export interface Ticket {
  /** The cache's URI. */
  readonly workspace: string
  /** Names the order. It is the same whenever the same command gives the same unit. */
  readonly id: string
  readonly key: string
}

export const orderOf = ({ id }: Ticket): string => `orders/${id}`

/** A worker answers with this, so that an older receipt in a network file system's cache is not taken for its own. */
export const digestOf = (result: unknown): string => sha256(JSON.stringify(result))
