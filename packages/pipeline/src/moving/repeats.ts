import { groupBy } from "@trajmill/engine/collections"
import type { NumberList } from "@trajmill/model/geometry/prose"
import { hasChanged, type Move } from "./moves.ts"
import type { Passage } from "./passages.ts"

const CORNER = /corner|(top|upper|bottom|lower)[- ](left|right)/i

/** Two bare numbers may be anything, such as 1,000. */
export const mayBePoint = ({ cue, isBare }: NumberList): boolean => cue !== "other" && (!isBare || cue === "place")

/** Finds the lists that repeat the numbers of a move. */
export class Repeats {
  private readonly moves: ReadonlyMap<string, ReadonlyArray<Move>>

  constructor(moves: ReadonlyArray<Move>) {
    const inOrder = moves.toSorted((a, b) => a.message - b.message)
    this.moves = groupBy(inOrder, ({ before }) => before.join())
  }

  /** Where two calls have the same numbers, a result means its own call, and any other text the next one. */
  private find(numbers: ReadonlyArray<number>, { kind, message }: Passage): Move | undefined {
    const alike = this.moves.get(numbers.join()) ?? []
    const own = kind === "result" ? alike.findLast((move) => move.message < message) : undefined
    return own ?? alike.find((move) => move.message >= message) ?? alike.at(-1)
  }

  /** Whether the list has the old numbers of a shape that has others now. */
  isOutdated({ numbers }: NumberList, passage: Passage): boolean {
    const move = this.find(numbers, passage)
    return move !== undefined && hasChanged(move)
  }

  /** The list's new numbers. A pair can equal a point by chance, so it needs the words around it too. */
  follow(list: NumberList, passage: Passage): ReadonlyArray<number> | undefined {
    const { numbers, cue, axes } = list
    const move = this.find(numbers, passage)
    if (move) {
      if (axes && !move.keepsOrder) return undefined
      const isNamed = axes !== undefined || CORNER.test(passage.text.slice(Math.max(0, list.start - 40), list.start))
      const isMeant = numbers.length > 2 || (mayBePoint(list) && (!move.isCorner || isNamed))
      return isMeant || !hasChanged(move) ? move.after : undefined
    }
    if (!list.isInPairs || cue === "other") return undefined
    const pairs = Array.from({ length: numbers.length / 2 }, (_, at) =>
      this.find(numbers.slice(2 * at, 2 * at + 2), passage),
    )
    return pairs.every((pair) => pair !== undefined) ? pairs.flatMap(({ after }) => after) : undefined
  }
}
