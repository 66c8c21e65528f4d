type Weights = ReadonlyArray<number | null>

const wordsFor = (weight: number) =>
  weight === 0 ? "masked from the loss" : weight === 1 ? "carries loss" : `carries loss × ${weight}`

const distinct = (weights: Weights) => [...new Set(weights.filter((weight) => weight !== null))]

/** Whether the parts of a turn differ, so that each must say for itself. */
export const isMixed = (weights: Weights): boolean => distinct(weights).length > 1

/** For an assistant's turn, or for one of its parts. */
export function Loss({ weights }: { weights: Weights }) {
  const [first, second] = distinct(weights)
  if (first === undefined) return null
  return (
    <span className="chip loss" data-tone={second !== undefined || first === 0 ? "warning" : "good"}>
      {second === undefined ? wordsFor(first) : "carries loss by part"}
    </span>
  )
}
