import { impossible, type TrainerContext } from "./changes.ts"
import type { Call } from "./dialogue.ts"
import { type Dialogue, isShown, joined, shownIn, type Turn } from "./dialogue.ts"

// Changes of shape that more than one trainer needs.

/** For trainers in which the assistant has every second turn. */
export function alternating(dialogue: Dialogue, { changed }: TrainerContext): Dialogue {
  const turns: Turn[] = []
  for (const turn of dialogue.turns) {
    const previous = turns.at(-1)
    if (turn.role !== "user" || !previous || previous.role === "assistant") {
      turns.push(turn)
      continue
    }
    const extended = <A extends { content: typeof turn.content }>(earlier: A): A => ({
      ...earlier,
      content: joined([...earlier.content, "\n", ...turn.content]),
    })
    changed("turns-merged", `A user turn joins the ${previous.role === "user" ? "user turn" : "result"} before it.`)
    turns[turns.length - 1] =
      previous.role === "user"
        ? extended(previous)
        : { role: "tool", results: previous.results.map((one, at, all) => (at < all.length - 1 ? one : extended(one))) }
  }
  return { ...dialogue, turns }
}

/** For trainers in which the assistant cannot have two turns in a row. */
export function withAssistantJoined(dialogue: Dialogue, { changed }: TrainerContext): Dialogue {
  const turns: Turn[] = []
  for (const turn of dialogue.turns) {
    const previous = turns.at(-1)
    if (turn.role !== "assistant" || previous?.role !== "assistant") {
      turns.push(turn)
      continue
    }
    if (previous.masked !== turn.masked)
      throw impossible("A masked turn stands next to a trained one, and this trainer would make one turn of both.")
    changed("turns-merged", "An assistant's turn joins the one before it, on a new line.")
    const content = joined([...previous.content, "\n", ...turn.content])
    turns[turns.length - 1] = { ...turn, content, hasReasoning: previous.hasReasoning || turn.hasReasoning }
  }
  return { ...dialogue, turns }
}

const ESCAPED_LETTER = /\\u(?!00[0-7])[\da-f]{4}/i

/** For trainers that give a call's arguments to the model as text. */
export function noteEscapes({ turns }: Dialogue, { changed }: TrainerContext): void {
  const isEscaped = ({ arguments: given }: Call) =>
    given.includes("\\u") && ESCAPED_LETTER.test(given.replaceAll("\\\\", ""))
  if (turns.some((turn) => turn.role === "assistant" && turn.calls.some(isEscaped)))
    changed(
      "arguments-escaped",
      String.raw`A call's arguments have \u escapes, which the model would learn in place of the letters.`,
    )
}

/** Trainers take a user's last turn for a question that has lost its answer. */
export function withoutClosingUser(dialogue: Dialogue, { changed }: TrainerContext): Dialogue {
  const end = dialogue.turns.findLastIndex(({ role }) => role !== "user") + 1
  if (end === dialogue.turns.length) return dialogue
  changed("last-user-turn-dropped", "The last turn is the user's, which teaches nothing, and is left out.")
  return { ...dialogue, turns: dialogue.turns.slice(0, end) }
}

export function endingOnAssistant(dialogue: Dialogue, { changed }: TrainerContext): Dialogue {
  if (dialogue.turns.at(-1)?.role !== "tool") return dialogue
  changed("last-result-dropped", "The last turn is a tool result, which teaches nothing, and is left out.")
  return { ...dialogue, turns: dialogue.turns.slice(0, -1) }
}

/** For trainers whose templates show media only where it is the model's input. */
export function requireMediaInInputs({ system = [], turns }: Dialogue, trainer: string): void {
  const inAssistant = shownIn({ turns: turns.filter((turn) => turn.role === "assistant") })
  if (inAssistant.length === 0 && !system.some(isShown)) return
  const place = inAssistant.length > 0 ? "an assistant turn" : "the system prompt"
  throw impossible(`The row has media in ${place}, where ${trainer} cannot show any. ms-swift can.`)
}
