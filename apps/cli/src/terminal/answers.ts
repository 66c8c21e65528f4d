import { counted } from "@trajmill/model/finding"
import type { PlannedQuestions } from "@trajmill/pipeline/dry-run"
import type { Accounts } from "@trajmill/pipeline/report"
import { figure, oneLine } from "./text.ts"

// What the steps that wait for answers have cost, or would.

export const answerLines = ({ answers = [] }: Accounts): string[][] =>
  answers.map(({ step, requests, cached, tokens }) => {
    const spent = tokens ? `, ${figure(tokens.prompt)} prompt and ${figure(tokens.completion)} completion tokens` : ""
    return [oneLine(step), `${counted(requests, "request")}, ${counted(cached, "cached answer")}${spent}`]
  })

export const questionLines = (questions: ReadonlyArray<PlannedQuestions> = []): string[] =>
  questions.map(({ out, step, rows, isLeast, cached, candidates }) =>
    oneLine(
      rows === null
        ? `For ${out}, ${step} would be asked about what the steps before it leave of ${counted(candidates, "row")}.`
        : `For ${out}, ${step} would be asked about ${counted(rows, "row")}${isLeast ? " or more" : ""}. Another ${figure(cached)} need no new answer.`,
    ),
  )
