import { memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject } from "@trajmill/io/json/values"
import type { SourceRecord } from "@trajmill/io/records/container"
import type { DataFile } from "./source-plan.ts"

/** A record with the keys that its folder or its wrapper gives it, such as the reward of its trial. Its own keys win. */
export function withFacts(record: SourceRecord, { facts }: Pick<DataFile, "facts">): SourceRecord {
  if (facts === undefined || record.text === undefined || !isObject(record.value)) return record
  const text = objectText(new Map([...memberTexts(facts), ...memberTexts(record.text)]))
  return { ...record, value: { ...JSON.parse(facts), ...record.value }, text }
}
