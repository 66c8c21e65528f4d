import { BadRow } from "@trajmill/model/finding"

/** Each repeats all that is before it, so what is written of a row grows with the square of its turns. */
export const MAX_STEPS = 500

/**
 * Where a conversation is cut to train one reply at a time: after each of the assistant's turns that carries loss.
 * `step` counts the masked ones too. Throws `BadRow`.
 */
export function trainedReplies<Turn extends { readonly role: string }>(
  turns: ReadonlyArray<Turn>,
  isMasked: (turn: Turn) => boolean,
): { readonly at: number; readonly step: number }[] {
  const own = [...turns.entries()].filter(([, { role }]) => role === "assistant")
  if (own.length > MAX_STEPS)
    throw new BadRow(
      "limit-exceeded",
      `The row has ${own.length} assistant turns; per-turn and --per-step take ${MAX_STEPS}.`,
    )
  return own.flatMap(([at, turn], step) => (isMasked(turn) ? [] : { at, step }))
}
