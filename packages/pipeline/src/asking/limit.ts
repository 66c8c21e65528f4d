import * as Effect from "effect/Effect"

/** The share of its requests that is left when a server pushes back. */
const CUT = 0.75

/** How many requests may be in flight. It falls when the server pushes back, and rises by one for each good round. */
export class AdaptiveLimit {
  private readonly places: Effect.Semaphore
  private size: number
  private cuts = 0
  private answersSinceChange = 0

  constructor(private readonly most: number) {
    this.size = most
    this.places = Effect.unsafeMakeSemaphore(most)
  }

  run<A, E>(request: Effect.Effect<A, E>, isPushback: (fault: E) => boolean): Effect.Effect<A, E> {
    return Effect.suspend(() => {
      // The requests of one round meet the same crowd, and must cut the limit only once.
      const cutsAtStart = this.cuts
      return Effect.tapBoth(request, {
        onFailure: (fault) => (isPushback(fault) && cutsAtStart === this.cuts ? this.cut() : Effect.void),
        onSuccess: () => (++this.answersSinceChange >= this.size ? this.resize(this.size + 1) : Effect.void),
      })
    }).pipe(this.places.withPermits(1))
  }

  private cut(): Effect.Effect<void> {
    this.cuts++
    return this.resize(Math.floor(this.size * CUT))
  }

  private resize(size: number): Effect.Effect<void> {
    this.size = Math.max(1, Math.min(this.most, size))
    this.answersSinceChange = 0
    return this.places.resize(this.size)
  }
}
