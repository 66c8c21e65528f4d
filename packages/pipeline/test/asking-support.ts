import { chatServer } from "@trajmill/testkit/servers/chat"
import { onTestFinished } from "vitest"
import { chosen } from "./choosing-support.ts"
import { fresh } from "./inputs-support.ts"

export const VERDICT = { type: "object", properties: { right: { type: "boolean" } }, required: ["right"] }

export async function serve(react = () => '{"right": true}', milliseconds = 0) {
  const server = await chatServer(react, milliseconds)
  onTestFinished(() => server.close())
  return server
}

export const rollouts = (count, more = () => ({})) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    messages: [
      { role: "user", content: `Tide at ${id}?` },
      { role: "assistant", content: `Reply ${id}.` },
    ],
    ...more(id),
  }))

export const hole = (expression) => `\${${expression}}`

export const asking = ({ endpoint }, keys = {}) => ({
  ask: { as: "judge", model: "m", endpoint, prompt: `${hole("question")} ${hole("reply")}`, schema: VERDICT, ...keys },
})

/** Gives a function that converts, always with one store of answers. */
export function withOneStore(cacheDir = fresh("cache")) {
  return Object.assign((rows, options) => chosen(rows, options, { cacheDir }), { cacheDir })
}

export const extrasOf = ({ records }, key = "judge") => records.map(({ extra }) => JSON.parse(extra ?? "{}")[key])
