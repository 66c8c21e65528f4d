/** Groups of the numbers from 0, such as those of a run's media contents. */
export class DisjointSets {
  private readonly parents: Int32Array

  /** Each number is alone, or in the group that it has in `from`. */
  constructor(count: number, from?: DisjointSets) {
    this.parents = new Int32Array(count).map((_, member) => from?.parents[member] ?? member)
  }

  /** The same number for all members of one group. */
  rootOf(member: number): number {
    const { parents } = this
    let at = member
    while (parents[at] !== at) {
      parents[at] = parents[parents[at] as number] as number
      at = parents[at] as number
    }
    return at
  }

  join(a: number, b: number): void {
    this.parents[this.rootOf(b)] = this.rootOf(a)
  }
}
