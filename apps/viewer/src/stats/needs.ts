import { counted } from "@trajmill/model/finding"
import { FAILED_RESULT, LOOP_REPEATS, type SourceNeeds } from "@trajmill/pipeline/needs/report"
import * as format from "../format.ts"
import type { Stats } from "../stats.ts"

const ENDINGS: Readonly<Record<string, readonly [label: string, step: string]>> = {
  tags: ["ends in answer tags", "answer"],
  text: ["ends in bare text", "answer"],
  call: ["ends on a call", "no step"],
  open: ["ends with no answer", "no step"],
}

function barsOf(needs: SourceNeeds) {
  const { rows, systemPrompts, withoutPrompt, toolTokens, tokens } = needs
  const bar = (label: string, count: number, step: string) => ({
    label,
    value: count / rows,
    shown: counted(count, "row"),
    note: step,
  })
  return [
    bar(counted(systemPrompts, "distinct system prompt"), rows - withoutPrompt, "system"),
    ...(withoutPrompt > 0 ? [bar("no system prompt", withoutPrompt, "system")] : []),
    ...Object.entries(needs.endings).map(([ending, count]) =>
      bar(ENDINGS[ending]?.[0] ?? ending, count, ENDINGS[ending]?.[1] ?? ""),
    ),
    bar(`trains on a failed call, ${FAILED_RESULT}`, needs.failedCalls, "mask-calls"),
    bar(`the same call and result ${LOOP_REPEATS} times in succession`, needs.loops, "drop-loops"),
    {
      label: "tool lists' share of the tokens",
      value: toolTokens / (tokens || 1),
      shown: format.percent(toolTokens, tokens),
      note: "tools",
    },
    ...Object.entries(needs.conventions).map(([convention, count]) =>
      bar(`coordinates: ${convention}`, count, "coordinates"),
    ),
  ]
}

/** A plot for each source. */
export const needsPlots = ({ sources, needs = [] }: Stats) =>
  sources.map(({ name }) => {
    const own = needs.find(({ source }) => source === name)
    return {
      title: `Steps that may help ${name}`,
      caption: own && "what the rows are like, and the step that would change it",
      bars: own ? barsOf(own) : [],
      empty: "Only its summary was read. For a canonical dataset, add --read-rows.",
    }
  })
