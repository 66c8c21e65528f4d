import type { ReadHidden } from "./hidden-members.ts"

/** Gives the name of what has changed, if anything has. It is told whether a file was read since the last check. */
export type CheckVariables = (hasReadAFile: boolean) => string | undefined

/**
 * Notices that something which a script's function can reach is no longer as it is now. `sources` are the texts of
 * the user's modules. A script's thread runs this function from its text, so it must use nothing outside itself.
 */
export function watchVariables(root: object, sources: ReadonlyArray<string>, readHidden: ReadHidden): CheckVariables {
  // A check runs for every unit, so these bound it to milliseconds. Of a larger container, only the size is compared.
  const MOST_OBJECTS = 10_000
  const MOST_ITEMS_IN_ONE = 50_000
  let itemsLeft = 300_000
  let inspectionsLeft = 64

  type Named = readonly [name: string, value: unknown]
  const checks: CheckVariables[] = []
  const visited = new Set<unknown>()

  const isObject = (value: unknown): value is object => Object(value) === value
  const isFunction = (value: unknown) => typeof value === "function"
  function isOwnFunction(value: unknown): boolean {
    const text = isFunction(value) ? Function.prototype.toString.call(value) : undefined
    return text !== undefined && sources.some((source) => source.includes(text))
  }
  const isOwnInstance = (value: object) => isOwnFunction(Object.getPrototypeOf(value)?.constructor)
  const isPlain = (value: object) => [Object.prototype, null].includes(Object.getPrototypeOf(value))
  const isEnumerable = (owner: object, name: string) => Object.prototype.propertyIsEnumerable.call(owner, name)
  const isContainer = (value: object) => Array.isArray(value) || value instanceof Map || value instanceof Set

  /** Anything else is a library's object, such as a model or a client, whose insides are its own affair. */
  const isData = (value: unknown) => !isObject(value) || isContainer(value) || isPlain(value) || isOwnInstance(value)

  /** It calls no getter. */
  function propertiesOf(value: object): Map<string, unknown> {
    const properties = new Map<string, unknown>()
    for (const name of Object.getOwnPropertyNames(value))
      properties.set(name, Object.getOwnPropertyDescriptor(value, name)?.value)
    return properties
  }

  function watchItems(name: string, sizeNow: () => number, itemsNow: () => ArrayLike<unknown>): ArrayLike<unknown> {
    const size = sizeNow()
    const isSmall = size <= Math.min(MOST_ITEMS_IN_ONE, itemsLeft)
    if (isSmall) itemsLeft -= size
    const before = isSmall ? Array.from(itemsNow()) : []
    checks.push(() => {
      if (sizeNow() !== size) return name
      const now = isSmall ? itemsNow() : []
      return before.every((item, at) => Object.is(item, now[at])) ? undefined : name
    })
    return before
  }

  function watchNames(owner: string, read: () => Map<string, unknown>): Named[] {
    const before = read()
    const label = (name: string) => (owner === "" ? name : `${owner}.${name}`)
    checks.push((hasReadAFile) => {
      for (const [name, value] of read()) {
        const was = before.get(name)
        if (Object.is(value, was)) continue
        // What is set once, to a library's object or from a file, was only loaded late.
        if ((was !== undefined && was !== null) || (isData(value) && !hasReadAFile)) return label(name)
        before.set(name, value)
        watch(label(name), value)
      }
      return undefined
    })
    return Array.from(before, ([name, value]) => [label(name), value])
  }

  function watchContents(name: string, value: object): ArrayLike<unknown> {
    if (value instanceof Map || value instanceof Set) {
      const items = () => (value instanceof Map ? [...value.keys(), ...value.values()] : [...value])
      return watchItems(name, () => value.size, items)
    }
    if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) {
      const list = value as ArrayLike<unknown>
      return watchItems(
        name,
        () => list.length,
        () => list,
      )
    }
    // Even to count an object's keys takes as long as to compare them.
    if (!isPlain(value) || Object.keys(value).length > Math.min(MOST_ITEMS_IN_ONE, itemsLeft)) return []
    const members = () => [...propertiesOf(value).values()]
    // An object with a library's functions in it is that library's exports.
    if (members().some((member) => isFunction(member) && !isOwnFunction(member))) return []
    return watchItems(name, () => Object.keys(value).length, members)
  }

  /** Adds the checks for one object, and gives the values that it holds. */
  function visit(name: string, value: object): Named[] {
    const held = Array.from(watchContents(name, value), (item): Named => [name, item])
    if (!isOwnFunction(value) && !isOwnInstance(value)) return held
    if (!isContainer(value)) held.push(...watchNames(name, () => propertiesOf(value)))
    if (inspectionsLeft-- > 0) held.push(...watchNames(isFunction(value) ? "" : name, () => readHidden(value)))
    held.push([name, Object.getPrototypeOf(value)])
    return held
  }

  function watch(rootName: string, value: unknown) {
    // What has few siblings comes first, so that the rows of a large table do not use up the limits.
    const byCrowd: { crowd: number; name: string; value: unknown }[][] = [[{ crowd: 1, name: rootName, value }]]
    const last = visited.size + MOST_OBJECTS
    for (const waiting of byCrowd) {
      for (const { crowd, name, value } of waiting ?? []) {
        if (!isObject(value) || visited.has(value) || value === Object.prototype || visited.size >= last) continue
        visited.add(value)
        const members = visit(name, value).filter(([, member]) => isObject(member))
        const level = Math.ceil(Math.log2(crowd * members.length))
        for (const [label, member] of members) {
          byCrowd[level] ??= []
          byCrowd[level].push({ crowd: crowd * members.length, name: label, value: member })
        }
      }
    }
  }

  watch("", root)
  const globals = () => new Map([...propertiesOf(globalThis)].filter(([name]) => isEnumerable(globalThis, name)))
  for (const [name, value] of watchNames("globalThis", globals)) watch(name, value)
  return (hasReadAFile) => {
    for (const check of checks) {
      const changed = check(hasReadAFile)
      if (changed !== undefined) return changed
    }
    return undefined
  }
}
