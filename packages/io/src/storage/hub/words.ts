import type { Reply } from "./client.ts"
import type { HubSettings } from "./settings.ts"

// What a server says when it refuses a request.

const MOST_CHARACTERS = 500
const SECONDS_IN: Readonly<Record<string, number>> = { second: 1, minute: 60, hour: 3600, day: 86_400 }

/** One line that is safe to show. A server's words may repeat the token, or a signed address. */
export function withoutSecrets(text: string, { token }: HubSettings): string {
  const hidden = token ? text.replaceAll(token.value, "…") : text
  return hidden
    .replace(/(https?:[^\s?]+)\?\S+/g, "$1")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, MOST_CHARACTERS)
    .replace(/\.$/, "")
}

function messageIn(body: string): string | undefined {
  // The storage behind the Hub answers in XML, and a gateway with a whole page.
  if (/^\s*</.test(body)) return /<Code>(\w+)<\/Code>/.exec(body)?.[1]
  try {
    const { error, message } = JSON.parse(body)
    return [error, message].find((text) => typeof text === "string")
  } catch {
    return body
  }
}

/** The reason that a reply gives, or "" if it gives none. */
export const wordsOf = (reply: Reply, body: string, settings: HubSettings): string =>
  withoutSecrets(messageIn(body) || (reply.header("x-error-message") ?? ""), settings)

const STATED_WAIT = /\b(?:retry|try again|wait)\b[^.]*?\b(\d+|an?|one) (second|minute|hour|day)/i

/** No header tells of the quota of commits. Its refusal ends with "You can retry this action in about 1 hour". */
export function secondsToWaitIn(words: string): number | undefined {
  const [, amount, unit = ""] = STATED_WAIT.exec(words) ?? []
  if (amount === undefined) return undefined
  return (/\d/.test(amount) ? Number(amount) : 1) * (SECONDS_IN[unit.toLowerCase()] as number)
}

/** As in "128 per hour", or "1000 api requests per 5 minutes". */
export const namesQuota = (words: string): boolean => /\d[a-z ]* (per|an) (\d+ minutes|hour)/i.test(words)

/** The Hub answers 403 both to a token that may not write and to an account whose storage is full. */
export const isAboutStorage = (words: string): boolean =>
  /\b(storage (limit|patterns|space)|quota|upgrade your plan)\b/i.test(words)
