import { getOrAdd } from "@trajmill/engine/collections"
import type { Functions } from "./syntax.ts"

// The library finds these through the machine's own time zone, and is a day or an hour off where that has summer time.

const DAY_MILLISECONDS = 86_400_000

const FIELDS: Readonly<Record<string, (time: Date) => number>> = {
  getFullYear: (time) => time.getUTCFullYear(),
  getMonth: (time) => time.getUTCMonth(),
  getDate: (time) => time.getUTCDate(),
  getDayOfMonth: (time) => time.getUTCDate() - 1,
  getDayOfWeek: (time) => time.getUTCDay(),
  getDayOfYear: dayOfYear,
  getHours: (time) => time.getUTCHours(),
  getMinutes: (time) => time.getUTCMinutes(),
  getSeconds: (time) => time.getUTCSeconds(),
}

function dayOfYear(time: Date): number {
  const newYear = new Date(time).setUTCMonth(0, 1)
  return (time.getTime() - newYear) / DAY_MILLISECONDS
}

const OFFSET = /(?:^|GMT)([+-]?)(\d\d):(\d\d)(?::(\d\d))?$/
const formats = new Map<string, Intl.DateTimeFormat>()

const formatFor = (timeZone: string): Intl.DateTimeFormat =>
  getOrAdd(formats, timeZone, () => new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" }))

/** The time at which a clock in UTC shows what the zone's shows at this one. A zone is a name or an offset. */
function inZone(time: Date, zone: string): Date {
  const offset = OFFSET.exec(zone) ?? OFFSET.exec(formatFor(zone).format(time))
  const [, sign, hours = 0, minutes = 0, seconds = 0] = offset ?? []
  const milliseconds = 1000 * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds))
  return new Date(time.getTime() + (sign === "-" ? -milliseconds : milliseconds))
}

export const CALENDAR_FUNCTIONS: Functions = {
  "google.protobuf.Timestamp.getDayOfYear(): int": (time: Date) => BigInt(dayOfYear(time)),
  ...Object.fromEntries(
    Object.entries(FIELDS).map(([name, read]) => [
      `google.protobuf.Timestamp.${name}(string): int`,
      (time: Date, zone: string) => BigInt(read(inZone(time, zone))),
    ]),
  ),
}
