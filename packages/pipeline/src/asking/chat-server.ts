import type { AnswerCount } from "@trajmill/engine/counts"
import { attempt, type RunError } from "@trajmill/engine/errors"
import { Notice } from "@trajmill/engine/services"
import { type FileError, fileError } from "@trajmill/io/errors"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Random from "effect/Random"
import type { StoredAnswer } from "../steps/stored-answer.ts"
import type { ChatClient, ChatReply, ChatRequest, Fault } from "./chat-client.ts"
import { Health } from "./health.ts"
import { AdaptiveLimit } from "./limit.ts"
import type { ReplyCheck } from "./reply-check.ts"

// docs/asking.md states these figures.

/** Faults that may be a row's own, and how often it is tried before it is rejected. */
const TRIES: Partial<Record<Fault["kind"], number>> = { failing: 6, broken: 3, refused: 1, "too-long": 1 }
/** Faults that are likely the server's, and for how many seconds without any answer a row is tried. */
const PATIENCE: Partial<Record<Fault["kind"], number>> = { busy: 30, down: 30, limited: 90, lasting: 0 }
/** A server that has never answered is more likely absent than restarting. */
const PATIENCE_FOR_FIRST_CONTACT = 4
const FIRST_PAUSE_SECONDS = 0.25
const LONGEST_PAUSE_SECONDS = 8
const LONGEST_POSTPONEMENT_SECONDS = 600
const DETAIL_CHARACTERS = 400

const isPushback = ({ kind }: Fault): boolean => kind === "busy" || kind === "limited"

const now = Effect.map(Clock.currentTimeMillis, (milliseconds) => milliseconds / 1000)

/** One row's attempts so far. */
interface Attempts {
  readonly byKind: Map<Fault["kind"], number>
  firstFailureAt?: number
  count: number
}

/** Gets an answer for each request, through whatever faults can be outlasted. */
export class ChatServer {
  readonly health: Health
  private readonly limit: AdaptiveLimit
  private requests = 0
  private readonly tokens = { prompt: 0, completion: 0 }
  /** When the server last gave a row a reply, even a broken one. */
  private lastReplyAt: number | undefined
  private lastFailure = ""
  private toldOfPauseUntil = 0

  constructor(
    private readonly client: Pick<ChatClient, "name" | "send" | "withoutKey">,
    concurrency: number,
    private readonly check: ReplyCheck,
  ) {
    this.health = new Health(concurrency)
    this.limit = new AdaptiveLimit(concurrency)
  }

  get spent(): Pick<AnswerCount, "requests" | "tokens"> {
    return { requests: this.requests, tokens: { ...this.tokens } }
  }

  /** Fails if the server has failed most requests. */
  readonly review: Effect.Effect<void, RunError> = Effect.suspend(() =>
    this.health.hasMostlyFailed ? this.stopForFailures() : Effect.void,
  )

  /** The answer is a failure if this row is at fault. If the server is, the run stops. */
  ask(rowId: string, request: ChatRequest): Effect.Effect<StoredAnswer, RunError> {
    return Effect.gen(this, function* () {
      const attempts: Attempts = { byKind: new Map(), count: 0 }
      while (true) {
        const sent = yield* Effect.either(this.send(request))
        if (Either.isRight(sent)) this.lastReplyAt = yield* now
        const fault = Either.isLeft(sent) ? sent.left : yield* attempt(() => this.faultIn(sent.right))
        if (!fault) {
          this.health.noteAnswer()
          return { text: Either.getOrThrow(sent).text }
        }
        attempts.firstFailureAt ??= yield* now
        const times = (attempts.byKind.get(fault.kind) ?? 0) + 1
        attempts.byKind.set(fault.kind, times)
        // Only two of each row count, so that a few bad rows do not outweigh the others.
        if (fault.kind === "failing" && times <= 2) this.health.noteFailure()
        const isSpent = times === TRIES[fault.kind] || (yield* this.hasLostPatience(fault, attempts.firstFailureAt))
        if (isSpent) return yield* this.giveUp(rowId, request, fault)
        yield* this.pause(fault, attempts.count++)
      }
    })
  }

  private send(request: ChatRequest): Effect.Effect<ChatReply, Fault> {
    const counted = Effect.gen(this, function* () {
      this.requests++
      const reply = yield* this.client.send(request)
      this.tokens.prompt += reply.promptTokens
      this.tokens.completion += reply.completionTokens
      return reply
    })
    return this.limit.run(counted, isPushback)
  }

  private faultIn({ text, cutBy }: ChatReply): Fault | undefined {
    const advice = cutBy === "length" ? ". Raise max_tokens in its options" : ""
    if (cutBy) return { kind: "broken", summary: `the reply was cut short (${cutBy})${advice}` }
    if (text.trim() === "") return { kind: "broken", summary: "the reply is empty" }
    const found = this.check(text)
    return found && { kind: "broken", summary: found.flaw, detail: found.detail }
  }

  private hasLostPatience(fault: Fault, firstFailureAt: number): Effect.Effect<boolean> {
    const isAbsent = fault.kind === "down" && this.lastReplyAt === undefined
    const patience = isAbsent ? PATIENCE_FOR_FIRST_CONTACT : (PATIENCE[fault.kind] ?? Number.POSITIVE_INFINITY)
    const isPutOff = (fault.retryAfterSeconds ?? 0) > LONGEST_POSTPONEMENT_SECONDS
    return Effect.map(now, (time) => isPutOff || time - Math.max(firstFailureAt, this.lastReplyAt ?? 0) >= patience)
  }

  /** The jitter keeps requests that failed together from coming back together. */
  private pause({ retryAfterSeconds: asked = 0 }: Fault, earlierPauses: number): Effect.Effect<void> {
    return Effect.gen(this, function* () {
      const time = yield* now
      if (asked > LONGEST_PAUSE_SECONDS && time >= this.toldOfPauseUntil) {
        this.toldOfPauseUntil = time + asked
        ;(yield* Notice)(`${this.client.name} is busy. Waiting ${asked} s, as it asks.`)
      }
      const backOff = Math.min(LONGEST_PAUSE_SECONDS, FIRST_PAUSE_SECONDS * 2 ** earlierPauses)
      yield* Effect.sleep(1000 * (asked + backOff * (yield* Random.nextRange(0.5, 1))))
    })
  }

  private giveUp(rowId: string, request: ChatRequest, fault: Fault): Effect.Effect<StoredAnswer, RunError> {
    return Effect.gen(this, function* () {
      const mayBeEithers = fault.kind === "failing" || fault.kind === "down"
      const isTheRows = mayBeEithers ? yield* this.answersOthers(request) : fault.kind in TRIES
      if (!isTheRows) return yield* this.stop(this.describe(fault))
      if (fault.kind !== "too-long") {
        this.lastFailure = `For ${rowId}, ${this.describe(fault)}`
        this.health.noteGivenUp(fault.kind)
        if (this.health.isSurelyFailing) return yield* this.stopForFailures()
      }
      return { failure: `ask: ${this.describe(fault)}`, published: `ask: ${fault.summary}.` }
    })
  }

  /** The least of requests shows whether an error is the row's, or the server has broken down. */
  private answersOthers({ model }: ChatRequest): Effect.Effect<boolean> {
    const probe = this.send({ model, messages: [{ role: "user", content: "Say OK." }], max_tokens: 1 })
    return Effect.match(probe, { onSuccess: () => true, onFailure: ({ kind }) => kind === "refused" })
  }

  private describe({ summary, detail }: Fault): string {
    const said = this.client
      .withoutKey(detail ?? "")
      .replace(/\s+/g, " ")
      .trim()
      .slice(0, DETAIL_CHARACTERS)
    return `${summary}${said && ` (${said})`}.`
  }

  private stopForFailures(): Effect.Effect<never, FileError> {
    return this.stop(`most requests fail. ${this.lastFailure} Mend that, or leave such rows out with a keep step.`)
  }

  private stop(problem: string): Effect.Effect<never, FileError> {
    const outlook = "The answers so far are stored, and the same command goes on from them."
    return Effect.fail(fileError(this.client.name, `${problem} ${outlook}`))
  }
}
