import { traitsOf } from "@trajmill/dialects/conversation/traits"
import type { Draft } from "@trajmill/dialects/dialect"
import type { Trait } from "@trajmill/dialects/exporter"
import { Dictionary } from "@trajmill/engine/collections"
import { FileDigest } from "@trajmill/engine/files"
import { Bytes } from "@trajmill/engine/parcel"
import { ByteBuilder } from "@trajmill/io/byte-builder"
import type { MeasuredSink } from "@trajmill/io/storage/writing"
import { turnsOf } from "@trajmill/model/pairs"
import { Trajectory } from "@trajmill/model/trajectory"
import { callsOf, frameRateOf, modalityOf, videoFormOf } from "@trajmill/model/views"
import * as Schema from "effect/Schema"
import { RowEncoder } from "./codec.ts"
import { DIGEST_WORDS, digestsOf } from "./digests.ts"
import { findRoles, RoleRuns } from "./media-roles.ts"

// The little that every run needs to know of a valid row. The row itself waits in a fragment, and all else is measured
// only when an option asks for it.

const { kind, domain, modality, dialect, licence } = Trajectory.fields

/** The facts that many rows have in common. */
const Profile = Schema.Struct({
  kind,
  domain,
  modality,
  dialect,
  licence,
  /** The number of messages. */
  turns: Schema.Number,
  /** The names of the tools called, in order. */
  calls: Schema.Array(Schema.String),
  roleRuns: RoleRuns,
  videos: Schema.optional(Schema.Literal("files", "frames", "both")),
  frameRate: Schema.optional(Schema.Number),
  /** The rate that the video's file must have, with as many frames as the row lists. */
  videoFps: Schema.optional(Schema.Number),
  traits: Schema.optional(Schema.Array(Schema.String as Schema.Schema<Trait>)),
})
export type Profile = typeof Profile.Type

/** Where each of a row's own facts lies in its record, in 32-bit words. */
export const FACT = {
  digests: 0,
  offsetLow: DIGEST_WORDS,
  offsetHigh: DIGEST_WORDS + 1,
  length: DIGEST_WORDS + 2,
  weight: DIGEST_WORDS + 3,
  profile: DIGEST_WORDS + 4,
} as const
export const FACT_WORDS = DIGEST_WORDS + 5

/** The rows that one unit has kept. */
export const KeptRows = Schema.Struct({
  /** A record for each row. */
  facts: Bytes,
  profiles: Schema.Array(Profile),
  fragment: FileDigest,
  sharedAt: Schema.Number,
})
export type KeptRows = typeof KeptRows.Type

function profileOf(draft: Draft): Profile {
  const { kind, domain, dialect, licence, messages, media } = draft
  return {
    kind,
    domain,
    modality: modalityOf(messages),
    dialect,
    licence,
    turns: turnsOf(draft),
    calls: callsOf(messages).map((call) => call.name),
    roleRuns: findRoles(draft),
    videos: videoFormOf(media),
    frameRate: frameRateOf(media),
    traits: traitsOf(draft),
    videoFps: draft.framesMatchVideo ? (media.find((item) => item.kind === "frame")?.fps ?? undefined) : undefined,
  }
}

/** Printing a profile as JSON would take several times as long. Free text has its length before it. */
function keyOfProfile({
  kind,
  domain,
  modality,
  dialect,
  licence,
  turns,
  calls,
  roleRuns,
  videos,
  frameRate,
  videoFps,
  traits,
}: Profile) {
  let key = `${kind} ${modality} ${turns} ${videos} ${frameRate} ${videoFps} ${traits}`
  for (const [role, count] of roleRuns) key += ` ${role.kind} ${role.inQuery} ${count}`
  for (const text of [domain, dialect, licence, ...calls]) key += `,${text?.length} ${text}`
  return key
}

/** A quick test, which says no for any row with media. */
const haveSameProfile = (one: Profile, other: Profile): boolean =>
  one.turns === other.turns &&
  one.kind === other.kind &&
  one.domain === other.domain &&
  one.dialect === other.dialect &&
  one.licence === other.licence &&
  one.roleRuns.length + other.roleRuns.length === 0 &&
  one.traits?.join() === other.traits?.join() &&
  one.calls.length === other.calls.length &&
  one.calls.every((name, at) => name === other.calls[at])

/** Writes valid rows to a fragment, and gathers their facts. */
export class RowKeeper {
  private readonly encoder = new RowEncoder()
  private readonly encoded = new ByteBuilder()
  private readonly profiles = new Dictionary<Profile>()
  private lastProfile = 0
  private facts = Buffer.allocUnsafeSlow((4 * FACT_WORDS) << 8)
  private count = 0

  constructor(private readonly sink: MeasuredSink) {}

  /** Rows are numbered from 0, in the order in which they are kept. */
  async keep(drafts: ReadonlyArray<Draft>): Promise<void> {
    for (const draft of drafts) this.add(draft)
    await this.sink.write(this.encoded.take())
  }

  private add(draft: Draft): void {
    const start = this.encoded.length
    const offset = this.sink.bytes + start
    this.encoder.encode(draft, this.encoded)
    const { digests, bytes } = digestsOf(draft)
    const at = 4 * FACT_WORDS * this.count++
    if (at === this.facts.length) this.facts = Buffer.concat([this.facts], 2 * at)
    const { facts } = this
    facts.write(digests, at + 4 * FACT.digests, "hex")
    facts.writeUInt32LE(offset % 2 ** 32, at + 4 * FACT.offsetLow)
    facts.writeUInt32LE(Math.floor(offset / 2 ** 32), at + 4 * FACT.offsetHigh)
    facts.writeUInt32LE(this.encoded.length - start, at + 4 * FACT.length)
    facts.writeUInt32LE(bytes, at + 4 * FACT.weight)
    facts.writeUInt32LE(this.numberOf(profileOf(draft)), at + 4 * FACT.profile)
  }

  private numberOf(profile: Profile): number {
    const last = this.profiles.values[this.lastProfile]
    if (!(last && haveSameProfile(last, profile)))
      this.lastProfile = this.profiles.numberOf(profile, keyOfProfile(profile))
    return this.lastProfile
  }

  async finish(): Promise<KeptRows> {
    const { sink } = this
    const sharedAt = sink.bytes
    await sink.write(JSON.stringify(this.encoder.shared))
    await sink.finish()
    const facts = this.facts.subarray(0, 4 * FACT_WORDS * this.count)
    return { facts, profiles: this.profiles.values, fragment: sink.measure(), sharedAt }
  }
}
