import { remembering } from "@trajmill/io/remembering"

// What the name of a row's key says that it holds, in any of the spellings that sources use.

const REPLY = "(?:response|answer|output|completion|reply|messages|conversation|text)s?"
const LOSER = "(?:rejected|reject|dispreferred|nonpreferred|losing|loser)"

/** Each is matched against a name in small letters, without `_`, `-` or spaces. */
const NAMES = {
  system: /^(?:system|(?:system|sys|developer)(?:prompt|message|msg|instruction|content|text)s?|metainstruction)$/,
  history:
    /^(?:(?:chat|conversation|dialog|dialogue|messages?)?history|(?:previous|prior|past|history)(?:messages|turns))$/,
  tools:
    /^(?:available|candidate|provided)?(?:tool|function|api)s?(?:def|definition|schema|spec|list|desc|description|declaration|json|info|set)?s?$/,
  rejected: new RegExp(
    `^(?:${LOSER}(?:${REPLY}|images|videos|audios)?|${REPLY}${LOSER}|negative(?:response|completion|output|reply))$`,
  ),
  clip: /^(?:video(?:start|end)(?:time|frame)?|clip(?:start|end))$/,
}

export type KeyMeaning = keyof typeof NAMES

// A file's rows mostly have the same few keys.
export const meaningOfKey = remembering((key): KeyMeaning | null => {
  const name = key.toLowerCase().replace(/[_ -]/g, "")
  return (Object.keys(NAMES) as KeyMeaning[]).find((one) => NAMES[one].test(name)) ?? null
})

const NONE: ReadonlyArray<string> = []

const isEmpty = (value: unknown): boolean =>
  value === null || value === undefined || value === "" || (Array.isArray(value) && value.length === 0)

/** The keys of a record that have this meaning, and that hold something. */
export function keysMeaning(values: Readonly<Record<string, unknown>>, meaning: KeyMeaning): ReadonlyArray<string> {
  let keys = NONE
  for (const key in values) if (meaningOfKey(key) === meaning && !isEmpty(values[key])) keys = [...keys, key]
  return keys
}
