// What submitters and workers agree on. Tickets and answers are small JSON values that this package does not read.

export const WORKFLOW = "trajmillUnit"

/** Workers take units only from their own version's queue, so two versions never mix in one output. */
export const queueOf = (version: string): string => `trajmill-${version}`

/** Workers of every version poll this queue, which gets no tasks, so that a submitter can see who is there. */
export const ROLL_CALL = "trajmill-workers"

export interface Member {
  readonly version: string
  readonly threads: number
  /** PID@HOST. */
  readonly name: string
}

export const identityOf = ({ version, threads, name }: Member): string => `trajmill ${version} ${threads} ${name}`

export function memberOf(identity: string): Member | undefined {
  const [, version, threads, name] = /^trajmill (\S+) (\d+) (.+)$/.exec(identity) ?? []
  return version && name ? { version, threads: Number(threads), name } : undefined
}

export interface Activities {
  runUnit(ticket: unknown): Promise<unknown>
}
