import { memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject } from "@trajmill/io/json/values"
import type { SourceRecord } from "@trajmill/io/records/container"
import type { DataFile } from "./source-plan.ts"

/** A record with the keys that its folder gives it, such as the reward of its trial. */
export function withFacts(record: SourceRecord, { facts }: Pick<DataFile, "facts">): SourceRecord {
  if (facts === undefined || record.text === undefined || !isObject(record.value)) return record
  const text = objectText(new Map([...memberTexts(record.text), ...memberTexts(facts)]))
  return { ...record, value: { ...record.value, ...JSON.parse(facts) }, text }
}
