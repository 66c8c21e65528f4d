import { counted, type FindingCode } from "@trajmill/model/finding"
import { FINDING_MEANINGS } from "@trajmill/model/finding-meanings"
import { type Condition, isBySourceAlone, printRange, printSequence, type RangeKey } from "../filter.ts"
import * as format from "../format.ts"
import type { Histogram } from "../histogram.ts"
import type { Share, Stats } from "../stats.ts"
import { needsPlots } from "./needs.ts"
import { howCounted, tokenPlots } from "./tokens.ts"

// What is shown of the statistics, and in what words. The terminal, the HTML report and the app all draw this.

export interface Bar {
  readonly label: string
  readonly value: number
  readonly shown: string
  readonly note?: string
  /** Plain words for a label that is a code. */
  readonly meaning?: string
  /** The rows that the bar counts. */
  readonly rows?: ReadonlyArray<Condition>
  /** The code of the findings that it counts. */
  readonly findings?: string
  readonly tone?: "error" | "warning" | "muted"
}

export interface Plot {
  readonly title: string
  readonly caption?: string
  readonly bars: ReadonlyArray<Bar>
  /** Set for a histogram: the label under each bar. */
  readonly ticks?: ReadonlyArray<string>
  /** Whether each bar covers several values, of which its tick is the first. */
  readonly spans?: boolean
  /** Said in place of the bars when there are none. */
  readonly empty: string
}

export interface Section {
  readonly title: string
  readonly plots: ReadonlyArray<Plot>
}

const MOST_BARS = 12
const NOT_READ = "Media was not read."

const TOKENS = { all: "Tokens", text: "Text tokens", "some media": "Tokens (some media)" }

const top = (bars: ReadonlyArray<Bar>) => ({
  bars: bars.slice(0, MOST_BARS),
  caption: bars.length > MOST_BARS ? `the top ${MOST_BARS} of ${format.count(bars.length)}` : undefined,
})

const tally = (label: string, value: number, whole: number) => ({
  label,
  value,
  shown: format.count(value),
  note: format.percent(value, whole),
})

/** For a bar that counts other things than the rows to which it leads. */
const inRows = (note: string, rows: number): string => `${note}, in ${counted(rows, "row")}`

function spread(title: string, key: RangeKey, histogram: Histogram | null): Plot {
  if (!histogram?.count) return { title, bars: [], empty: histogram ? "None." : NOT_READ }
  const { bins, count, median, p95, max } = histogram
  return {
    title,
    caption: `median ${format.count(median)}, 95% up to ${format.count(p95)}, max ${format.count(max)}`,
    bars: bins.map((bin) => ({
      ...tally(format.range(bin), bin.count, count),
      ...(bin.rows !== undefined && { note: inRows(format.percent(bin.count, count), bin.rows) }),
      rows: [[key, printRange(bin)]],
    })),
    ticks: bins.map(({ from, to }) => `${format.compact(from)}${to === null ? "+" : ""}`),
    spans: bins[0]?.from !== bins[0]?.to,
    empty: "",
  }
}

function mediaPlots({ media }: Stats): Plot[] {
  const amount = (label: string, value: number, items: number) => ({
    label,
    value,
    shown: format.bytes(value),
    note: `${format.count(items)} items`,
  })
  const saved = media ? media.referencedBytes - media.distinctBytes : 0
  return [
    {
      title: "Media bytes",
      caption: media?.references
        ? `deduplication saves ${format.bytes(saved)} (${format.percent(saved, media.referencedBytes)})`
        : undefined,
      bars: media?.references
        ? [
            { ...amount("as referenced", media.referencedBytes, media.references), tone: "muted" },
            amount("deduplicated", media.distinctBytes, media.distinct),
          ]
        : [],
      empty: media ? "No row has media." : NOT_READ,
    },
    {
      title: "Media shared between sources",
      ...top(
        (media?.overlap ?? []).map(({ sources, items, rows, bytes }) => ({
          label: sources.join(" + "),
          value: items,
          shown: format.count(items),
          note: inRows(format.bytes(bytes), rows),
          rows: sources.map((source) => ["shared", source]),
        })),
      ),
      empty: media ? "No two sources share any." : NOT_READ,
    },
  ]
}

/** `filter` is the one that the figures are of. */
export function sectionsOf(stats: Stats, filter: ReadonlyArray<Condition> = []): Section[] {
  const { histograms, rows } = stats
  const hasPairs = stats.kinds.some(({ name }) => name === "pair")
  const by = (key: Condition[0], shares: ReadonlyArray<Share>): Plot => ({
    title: `Rows by ${key}`,
    ...top(shares.map((share) => ({ ...tally(share.name, share.rows, rows), rows: [[key, share.name]] }))),
    empty: "No rows.",
  })
  const tools = stats.tools.map(
    ({ name, calls, rows }): Bar => ({
      ...tally(name, calls, histograms.calls.sum),
      note: inRows(format.percent(calls, histograms.calls.sum), rows),
      rows: [["tool", name]],
    }),
  )
  const sequences = stats.sequences.map((sequence): Bar => {
    const name = printSequence(sequence.calls)
    return { ...tally(name, sequence.rows, rows), rows: [["sequence", name]] }
  })
  const findings = stats.findings.map(({ code, severity, count }) => ({
    label: code,
    value: count,
    shown: format.count(count),
    note: severity,
    meaning: FINDING_MEANINGS[code as FindingCode],
    tone: severity,
    findings: code,
  }))
  return [
    {
      title: "Rows",
      plots: [
        by("source", stats.sources),
        by("domain", stats.domains),
        by("modality", stats.modalities),
        by("kind", stats.kinds),
        ...(stats.splits.length > 0 ? [by("split", stats.splits)] : []),
      ],
    },
    {
      title: "Tools",
      plots: [
        { title: "Calls by tool", ...top(tools), empty: "No row calls a tool." },
        {
          title: "Commonest sequences of calls",
          caption: hasPairs ? "without pairs" : undefined,
          bars: top(sequences).bars,
          empty: hasPairs ? "No trajectory calls a tool." : "No row calls a tool.",
        },
      ],
    },
    {
      title: "Length",
      plots: [
        spread("Turns per row", "turns", histograms.turns),
        spread("Calls per row", "calls", histograms.calls),
        spread("Images per row", "images", histograms.images),
        spread(`${TOKENS[stats.tokensCount]} per row, ${howCounted(stats)}`, "tokens", histograms.tokens),
        ...tokenPlots(stats),
      ],
    },
    {
      title: "Media",
      plots: [
        spread("Images and frames by longer side, in pixels", "size", histograms.imageSizes),
        ...mediaPlots(stats),
      ],
    },
    ...(stats.needs ? [{ title: "Steps", plots: needsPlots(stats) }] : []),
    {
      title: "Findings",
      plots: [
        {
          title: "Findings by code",
          bars: findings,
          ...(isBySourceAlone(filter)
            ? { empty: "No errors and no warnings." }
            : { caption: "without rejects, which only a filter by source alone can count", empty: "No warnings." }),
        },
      ],
    },
  ]
}

export function headlinesOf({ rows, rejected, sources, histograms, tools, tokensCount, media, tokens }: Stats) {
  return [
    {
      label: "Rows",
      value: format.count(rows),
      note: rejected ? `and ${format.count(rejected)} rejected` : `from ${counted(sources.length, "source")}`,
    },
    {
      label: "Tool calls",
      value: format.count(histograms.calls.sum),
      note: `(${counted(tools.length, "distinct tool")})`,
    },
    { label: "Images", value: format.count(histograms.images.sum), note: "(video frames not counted)" },
    {
      label: TOKENS[tokensCount],
      value: format.compact(histograms.tokens.sum),
      note: howCounted({ tokens }),
    },
    {
      label: "Media",
      value: media ? format.bytes(media.distinctBytes) : "–",
      note: media ? "deduplicated" : "not read",
    },
  ]
}
