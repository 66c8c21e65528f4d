import { hasRemedies } from "@trajmill/dialects/advice/remedies"
import { dialectNamed, takesMappings } from "@trajmill/dialects/registry/dialects"
import { groupBy } from "@trajmill/engine/collections"
import { unlessUnreadable } from "@trajmill/engine/errors"
import type { Storages } from "@trajmill/io/open/storages"
import type { PlacedProblem } from "../operations/findings.ts"
import { adviseOn, wantsScript } from "../sources/advice.ts"
import type { Troubled } from "../sources/sample.ts"
import type { SourcePlan } from "../sources/source-plan.ts"
import type { Catalog } from "./catalog.ts"

/** Reaching a record means parsing all before it, on one thread. A later finding has its remedy in its message. */
const FURTHEST_ROW = 5000
const ROWS_OF_A_CODE = 2

function troubledAmong(problems: ReadonlyArray<PlacedProblem>): Troubled[] {
  const near = problems.filter(({ place: { row } }) => row !== null && row <= FURTHEST_ROW)
  return [...groupBy(near, ({ problem }) => problem.code)].flatMap(([code, alike]) =>
    alike
      .slice(0, ROWS_OF_A_CODE)
      .map(({ place }) => ({ file: place.file, row: place.row as number, isRepeat: code === "id-repeated" })),
  )
}

async function adviceFor(storages: Storages, plan: SourcePlan, all: ReadonlyArray<PlacedProblem>) {
  const [source] = plan.sources
  const dialect = plan.files[0] && dialectNamed(plan.files[0].dialect)
  if (!source || !dialect || !takesMappings(dialect) || dialect.join || plan.reader?.script) return undefined
  const own = all.filter(
    ({ place, problem }) => place.source === source && (hasRemedies(problem) || wantsScript(problem)),
  )
  const troubled = troubledAmong(own)
  if (troubled.length === 0) return undefined
  const { files, hasMediaInOwnFolder, reader } = plan
  return adviseOn({
    storages,
    storage: await storages.open(plan.uri),
    name: source.name,
    media: source.media,
    hasMediaInOwnFolder,
    files,
    wholeFiles: files.some(({ whole }) => whole)
      ? files.map((file) => (file.whole ? { ...file, container: file.whole, facts: undefined } : file))
      : undefined,
    dialect,
    mapping: reader?.mapping,
    troubled,
  })
}

/** For each source whose rows had findings as they were read, a mapping or a script that was tried on them. */
export async function adviceOn(storages: Storages, { plans, problems }: Catalog): Promise<string[]> {
  const advice: string[] = []
  for (const plan of plans) {
    const text = await unlessUnreadable(() => adviceFor(storages, plan, problems))
    if (text) advice.push(text)
  }
  return advice
}
