import { sha256 } from "@trajmill/engine/digest"
import { toParcel } from "@trajmill/engine/parcel"
import * as Schema from "effect/Schema"

/**
 * All that goes through Temporal. A unit and its result can be many megabytes, so both lie in the run's cache: the
 * unit as an order, and the result as its receipt.
 */
export const Ticket = Schema.Struct({
  /** The cache's URI. */
  workspace: Schema.String,
  /** Names the order. It is the same whenever the same command gives the same unit. */
  id: Schema.String,
})
export type Ticket = typeof Ticket.Type

export const orderOf = ({ id }: Ticket): string => `orders/${id}`

/** A worker answers with this, so that an older receipt in a network file system's cache is not taken for its own. */
export const digestOf = (output: unknown): string => sha256(toParcel({ output }))
