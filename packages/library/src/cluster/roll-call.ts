import { sumOf } from "@trajmill/engine/collections"
import { counted } from "@trajmill/model/finding"
import type { Member } from "@trajmill/temporal/protocol"

export const threadsOf = (members: ReadonlyArray<Member>, build: string): number =>
  sumOf(members, ({ version, threads }) => (version === build ? threads : 0))

/** What to tell the user about who is there. */
export function describeMembers(members: ReadonlyArray<Member>, build: string, address: string): string {
  const fit = members.filter(({ version }) => version === build)
  const others = members.filter(({ version }) => version !== build).toSorted((a, b) => (a.name < b.name ? -1 : 1))
  const lines = [
    fit.length > 0
      ? `${counted(fit.length, "worker")} with ${counted(threadsOf(fit, build), "thread")} reported in the last minute.`
      : `Waiting for workers, since this process runs no units itself. Start one with: trajmill worker --cluster ${address}`,
  ]
  const [other] = others
  if (other) {
    const who = others.length === 1 ? "1 worker refuses" : `${others.length} workers refuse`
    lines.push(`${who} the job: ${other.name} runs trajmill ${other.version}, and the job needs version ${build}.`)
  }
  return lines.join("\n")
}
