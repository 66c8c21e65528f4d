import { isError, type Problem } from "@trajmill/model/finding"

// What a script raises or returns can hold a path of this machine, or a key. A dataset's own files must not.

const QUOTED = /"(?:[^"\\]|\\.)*"/g
const WORD_WITH_SLASH = /[^\s"]*[/\\][^\s"]*/g

const withoutPaths = (text: string) =>
  text.replace(QUOTED, (quoted) => (/[/\\]/.test(quoted) ? '"…"' : quoted)).replace(WORD_WITH_SLASH, "…")

/**
 * A problem of a row that the user's code made or changed, as a dataset may tell it. A rejected row is in no shard, so
 * nothing is quoted from it. A warning's row is there for all to read, and only its paths and URLs are withheld.
 */
export function asPublished(problem: Problem): Problem {
  const { message, published, field } = problem
  return {
    ...problem,
    message: published ?? withoutPaths(isError(problem) ? message.replace(QUOTED, '"…"') : message),
    field: field && withoutPaths(field),
  }
}
