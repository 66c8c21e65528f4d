import { isObject, printJson } from "@trajmill/io/json/values"
import {
  entriesUnder,
  holdsRollouts,
  type Leaf,
  leafFor,
  leavesOf,
  mediaAmong,
  questionAmong,
  roleNamed,
} from "../advice/keys.ts"
import { listed as keyList } from "../advice/wording.ts"
import { indented, literal, Owner } from "./python.ts"

// The statements that make `messages` of a record, for each shape of record that a script is written for.

/** `record` is the variable for one of the records that have these leaves. */
interface Shape {
  readonly record: Owner
  readonly leaves: ReadonlyArray<Leaf>
}

export interface Body {
  readonly lines: ReadonlyArray<string>
  /** Lines for the top of the script. */
  readonly constants?: ReadonlyArray<string>
  /** What the user must decide. */
  readonly note?: string
}

const NONE = "[]"
const MOST_SPEAKERS = 6
/** A script that passed over such a key of a turn would lose calls, reasoning or a mask. */
const CHANGES_TRAINING = /call|function|tool|thought|reasoning|thinking|loss|weight|mask|train/i
const CALL_AND_RESULT =
  /<\/([a-z_][\w-]{1,30})>\s*<(information|results?|observations?|interpreter|output|documents?|\w+_(?:results?|output|response))>/i
const CLOSING_TAG = /<\/([a-z_][\w-]{1,30})>\s*$/i
const NO_CALL = /^(?:think|thinking|reasoning|answer|final_answer|response|solution|html|body|div|p|table|svg)$/i

/** The pattern for calls in a source's own tags. `answered` are the replies after which another turn comes. */
function stepPattern(replies: ReadonlyArray<unknown>, answered: ReadonlyArray<unknown>): string | undefined {
  const inline = replies.flatMap((text) => [...String(text).matchAll(new RegExp(CALL_AND_RESULT, "gi"))])
  const calls = [...inline.map(([, call]) => call), ...answered.map((text) => CLOSING_TAG.exec(String(text))?.[1])]
  const names = [...new Set(calls)].filter((name) => name && !NO_CALL.test(name) && !name.startsWith("tool_"))
  if (names.length === 0) return undefined
  const results = [...new Set(inline.map(([, , result]) => result))].join("|") || "result"
  const pattern = String.raw`<(${names.join("|")})>(.*?)</\1>\s*(?:<(?:${results})>(.*?)</(?:${results})>)?`
  return `STEP = re.compile(${literal(pattern)}, re.S)`
}

function mediaOf({ record, leaves }: Shape): string {
  const [video] = mediaAmong(leaves, "videos")
  // Keys such as image_1 and image_2 are shown together, and any others are likelier to be versions of one image.
  const [first, ...others] = mediaAmong(leaves, "images")
  const images = first ? [first, ...others.filter(({ name }) => /\d$/.test(name) && /\d$/.test(first.name))] : []
  const lists = [...(video ? [record.media(video, "video")] : []), ...images.map((leaf) => record.media(leaf, "image"))]
  return lists.join(" + ") || NONE
}

const LEFT_OVER = ["if media:", '    return "media-without-tag"']

function opening({ record, leaves }: Shape): string[] {
  const system = leafFor("system", leaves)
  const prompt = system && `messages.append({"role": "system", "content": ${record.text(system)}})`
  return ["messages = []", ...(prompt ? record.ifPresent(system, prompt) : [])]
}

/** A list of turns, each with a speaker and a text. */
function turnsBody(shape: Shape, list: Leaf): Body | undefined {
  const entries = entriesUnder(list)
  const leaves = leavesOf(entries)
  const speaker = leafFor("speaker", leaves)
  const speech = leafFor("speech", leaves)
  const names = [...new Set(speaker?.values as string[])]
  const thought = leafFor("thought", leaves)
  const wouldLose = leaves.some((leaf) => leaf !== thought && CHANGES_TRAINING.test(leaf.path))
  if (!speaker || !speech || wouldLose || names.length < 2 || names.length > MOST_SPEAKERS) return undefined

  const free = ["user", "assistant"].filter((role) => !names.some((name) => roleNamed(name) === role))
  // An environment's turn is a result only after a call, which the script looks for.
  const roleOf = (name: string): string | undefined => roleNamed(name)?.replace(/^tool$/, "user")
  const roles = new Map(names.map((name) => [name, roleOf(name) ?? free.shift() ?? "user"]))
  const roleAt = (at: number): string | undefined => roles.get(speaker.values[at] as string)
  const replies = speech.values.filter((_, at) => roleAt(at) === "assistant")
  const lasts = new Set(list.values.map((turns) => (turns as unknown[]).at(-1)))
  const step = stepPattern(
    replies,
    speech.values.filter((_, at) => roleAt(at) === "assistant" && !lasts.has(entries[at] as object)),
  )
  const turn = new Owner("turn", entries.length)
  const own = mediaOf({ record: turn, leaves })
  const hasTags = speech.values.some((text) => /<image>|<video>/.test(String(text)))
  const listed = mediaOf(shape)
  const media = own !== NONE ? own : hasTags ? 'media if "<image>" in text or "<video>" in text else []' : "media"
  const hasMedia = listed !== NONE || hasTags || step !== undefined
  const isSure = names.every(roleNamed)
  return {
    constants: [
      `ROLES = {${Array.from(roles, ([name, role]) => `${literal(name)}: "${role}"`).join(", ")}}`,
      ...(step ? [step] : []),
    ],
    lines: [
      ...(hasMedia ? [`media = ${listed}`] : []),
      ...opening(shape),
      ...(step ? ["is_called = False"] : []),
      `for turn in ${shape.record.at(list)}:`,
      ...indented([
        `role, text = ROLES[${turn.at(speaker)}], ${turn.at(speech)}${turn.lacks(speech) ? ' or ""' : ""}`,
        ...(step ? ['if role == "user" and is_called:', '    role = "tool"'] : []),
        'if role == "assistant":',
        ...(thought
          ? indented(turn.ifPresent(thought, `text = "<think>" + ${turn.at(thought)} + "</think>" + text`))
          : []),
        step ? "    messages += with_calls(text, media)" : '    messages.append({"role": role, "content": said(text)})',
        'elif role == "system":',
        '    messages.append({"role": role, "content": text})',
        "else:",
        `    messages.append({"role": role, "content": ${hasMedia || own !== NONE ? `shown(text, ${media})` : "text"}})`,
        ...(step ? ['is_called = role == "assistant" and messages[-1]["content"][-1]["type"] == "tool_call"'] : []),
      ]),
      ...(listed === NONE ? [] : LEFT_OVER),
    ],
    note: isSure ? undefined : "The speakers' names do not say who is the assistant, so check ROLES.",
  }
}

/** The keys of a step that its environment or its logger wrote. */
const BOOKKEEPING = /^(?:\w+_)?(?:step|id|idx|index|number|reward|score|done|success|status|width|height|size)$|time/
const LONGEST_ARGUMENT = 500

/** The keys that together say what a step did, such as `action`, `x` and `y`. */
function actionKeysOf(leaves: ReadonlyArray<Leaf>, hasScreen: boolean): string[] {
  const named = leafFor("action", leaves)
  if (!named && (!hasScreen || leafFor("question", leaves) || leafFor("answer", leaves))) return []
  const others = [
    ...mediaAmong(leaves, "images"),
    ...mediaAmong(leaves, "videos"),
    leafFor("thought", leaves),
    leafFor("observation", leaves),
  ]
  const isArgument = (leaf: Leaf): boolean =>
    !others.includes(leaf) &&
    !BOOKKEEPING.test(leaf.name) &&
    leaf.values.every((value) => printJson(value).length <= LONGEST_ARGUMENT)
  return [...new Set(leaves.filter(isArgument).map(({ steps }) => steps[0] as string))]
}

/** The expression for what a step did. One key has it all, unless that holds only a word such as "click". */
function actionOf(
  step: Owner,
  leaves: ReadonlyArray<Leaf>,
  hasScreen: boolean,
): Pick<Body, "note"> & { text?: string } {
  const named = leafFor("action", leaves)
  const keys = actionKeysOf(leaves, hasScreen)
  const isWhole = named?.values.some((value) => typeof value !== "string" || !/^[\w-]+$/.test(value))
  if (named && (isWhole || keys.length < 2)) return { text: step.text(named) }
  if (keys.length === 0) return {}
  const members = `{key: step[key] for key in [${keys.map(literal).join(", ")}] if step.get(key) is not None}`
  return {
    text: `json.dumps(${members}, ensure_ascii=False)`,
    note: `Each reply is made of the keys ${keyList(keys)}. Check that the model is to write them all.`,
  }
}

/** A goal, and a list of steps that each have an action, and what the agent saw before or after it. */
function stepsBody(shape: Shape, list: Leaf): Body | undefined {
  const entries = entriesUnder(list)
  const leaves = leavesOf(entries)
  const goal = questionAmong(shape.leaves)
  const step = new Owner("step", entries.length)
  const screen = mediaOf({ record: step, leaves })
  const action = actionOf(step, leaves, screen !== NONE)
  if (!goal || !action.text) return undefined
  const listed = mediaOf(shape)
  const thought = leafFor("thought", leaves)
  // Beside a screenshot, an "observation" is the model's own account of it.
  const seen = screen === NONE ? leafFor("observation", leaves) : undefined
  const see = seen ? step.ifPresent(seen, `seen.append({"type": "text", "text": ${step.at(seen)}})`) : []
  const isSeenFirst = seen !== undefined && leaves.indexOf(seen) < leaves.indexOf(leafFor("action", leaves) as Leaf)
  return {
    lines: [
      ...opening(shape),
      `seen = ${listed === NONE ? "" : `${listed} + `}[{"type": "text", "text": ${shape.record.at(goal)}}]`,
      `for step in ${shape.record.at(list)}:`,
      ...indented([
        ...(screen === NONE ? [] : [`seen = ${screen} + seen`]),
        ...(isSeenFirst ? see : []),
        `reply = [{"type": "text", "text": ${action.text}}]`,
        ...(thought
          ? step.ifPresent(thought, `reply.insert(0, {"type": "reasoning", "text": ${step.at(thought)}})`)
          : []),
        'messages += [{"role": "user", "content": seen}, {"role": "assistant", "content": reply}]',
        "seen = []",
        ...(isSeenFirst ? [] : see),
      ]),
    ],
    note: action.note,
  }
}

function choicesOf({ record, leaves }: Shape): string[] {
  const listed = leafFor("choices", leaves)
  const lettered = leaves.filter(({ path }) => /^[A-J]$/.test(path))
  const lines = (pairs: string, condition = ""): string =>
    `question += "".join(f"\\n{letter}. {choice}" for letter, choice in ${pairs}${condition})`
  if (listed?.values.every(Array.isArray))
    return record.ifPresent(listed, lines(`zip(ascii_uppercase, ${record.at(listed)})`))
  if (listed) return record.ifPresent(listed, `question += "\\n" + ${record.text(listed)}`)
  if (lettered.length > 1) {
    const letters = literal(lettered.map(({ path }) => path).join(""))
    return [lines(`zip(${letters}, map(record.get, ${letters}))`, " if choice is not None")]
  }
  // ARC keeps its choices as parallel lists.
  const [labels, texts] = ["label", "text"].map((key) => leaves.find(({ path }) => path === `choices.${key}`))
  return labels && texts ? [lines(`zip(${record.at(labels)}, ${record.at(texts)})`)] : []
}

/** A question with what belongs to it, and a response or an answer. */
function flatBody(shape: Shape): Body | undefined {
  const { record, leaves } = shape
  const question = questionAmong(leaves)
  const media = mediaOf(shape)
  const response = leafFor("response", leaves) ?? (question ? undefined : leafFor("caption", leaves))
  if (!question && (media === NONE || !(response ?? leafFor("answer", leaves)))) return undefined
  const passage = leafFor("passage", leaves)
  const joined = passage?.values.every(Array.isArray)
    ? `"\\n".join(${record.at(passage)})`
    : passage && record.text(passage)
  const step = response && stepPattern(response.values, [])
  const hasMedia = media !== NONE || step !== undefined
  const isNumbered = question?.values.some((text) => /<image[ _]?\d+>/.test(String(text)))
  const reply = step
    ? `messages += with_calls(${record.at(response)}, media)`
    : response && `messages.append({"role": "assistant", "content": said(${record.at(response)})})`
  return {
    constants: [...(question ? [] : ['QUESTION = "What does this show?"']), ...(step ? [step] : [])],
    lines: [
      ...(hasMedia ? [`media = ${media}`] : []),
      ...opening(shape),
      `question = ${question ? record.at(question) : "QUESTION"}`,
      ...(passage ? record.ifPresent(passage, `question = ${joined} + "\\n\\n" + question`) : []),
      ...choicesOf(shape),
      `messages.append({"role": "user", "content": ${hasMedia ? `${isNumbered ? "numbered" : "shown"}(question, media)` : "question"}})`,
      ...(reply ? [reply] : []),
      ...(media === NONE || isNumbered ? [] : LEFT_OVER),
    ],
    note: question ? undefined : "The records have no question, so write yours as QUESTION.",
  }
}

export function bodyFor(records: ReadonlyArray<unknown>): Body | undefined {
  const shape = { record: new Owner("record", records.length), leaves: leavesOf(records.filter(isObject)) }
  const lists = shape.leaves.filter((leaf) => entriesUnder(leaf).length > 0)
  for (const list of lists) {
    const body = turnsBody(shape, list) ?? stepsBody(shape, list)
    if (body) return body
  }
  if (shape.leaves.some(holdsRollouts)) return undefined
  const isAnswered = leafFor("response", shape.leaves) ?? leafFor("answer", shape.leaves)
  // Without an answer of its own, what matters in the record is in a list that was not understood.
  return isAnswered || lists.length === 0 ? flatBody(shape) : undefined
}
