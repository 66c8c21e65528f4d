/** Disjoint sets of a run's media contents. */
export class ContentGroups {
  private readonly parents: Int32Array

  /** Each content is alone, or in the group that it has in `from`. */
  constructor(count: number, from?: ContentGroups) {
    this.parents = new Int32Array(count).map((_, content) => from?.parents[content] ?? content)
  }

  /** The same number for all contents of one group. */
  rootOf(content: number): number {
    const { parents } = this
    let at = content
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
