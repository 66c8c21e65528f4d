import type { Storages } from "@trajmill/io/open/storages"
import type { TokenizerFile } from "../units/unit.ts"
import { type BenchmarkPlan, planBenchmark } from "./benchmarks.ts"
import { findTokenizer } from "./length.ts"
import type { Selection } from "./plan.ts"

/** What an export reads besides its sources. */
export interface SelectionFiles {
  readonly tokenizer?: TokenizerFile
  readonly benchmarks: ReadonlyArray<BenchmarkPlan>
}

export async function findSelectionFiles(
  storages: Storages,
  { tokenizer, decontaminate = [] }: Selection,
): Promise<SelectionFiles> {
  return {
    tokenizer: tokenizer === undefined ? undefined : await findTokenizer(storages, tokenizer),
    benchmarks: await Promise.all(decontaminate.map((typed) => planBenchmark(storages, typed))),
  }
}
