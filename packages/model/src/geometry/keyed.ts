import { type Meaning, meaningOfWords, wordsIn } from "./argument-names.ts"

// Finds the shapes whose numbers each have a name, as `x1` to `y2` or `crop_x` to `crop_height` do.

/** The sets of keys that spell one shape. With `hasSides`, the last two are its width and height. */
const KEY_SETS: ReadonlyArray<{ readonly keys: ReadonlyArray<string>; readonly hasSides?: true }> = [
  { keys: ["x0", "y0", "x1", "y1"] },
  { keys: ["x1", "y1", "x2", "y2"] },
  { keys: ["xmin", "ymin", "xmax", "ymax"] },
  { keys: ["minx", "miny", "maxx", "maxy"] },
  { keys: ["left", "top", "right", "bottom"] },
  { keys: ["left", "upper", "right", "lower"] },
  { keys: ["startx", "starty", "endx", "endy"] },
  { keys: ["xstart", "ystart", "xend", "yend"] },
  { keys: ["fromx", "fromy", "tox", "toy"] },
  { keys: ["topleftx", "toplefty", "bottomrightx", "bottomrighty"] },
  { keys: ["x", "y", "width", "height"], hasSides: true },
  { keys: ["x", "y", "w", "h"], hasSides: true },
  { keys: ["left", "top", "width", "height"], hasSides: true },
  { keys: ["x", "y"] },
  { keys: ["cx", "cy"] },
  { keys: ["centerx", "centery"] },
]
const KEYS = new Set(KEY_SETS.flatMap(({ keys }) => keys))
const MOST_WORDS = 6

export interface KeyedGroup {
  readonly names: ReadonlyArray<string>
  readonly hasSides?: true
  /** What the words that the names share say, as `crop` or `padding` does. */
  readonly meaning: Meaning
}

/** For each choice of words before and after a key, the names that have them, by that key. */
function namesByAffix(names: ReadonlyArray<string>): Map<string, Map<string, string>> {
  const byAffix = new Map<string, Map<string, string>>()
  for (const name of names) {
    const words = wordsIn(name)
    if (words.length > MOST_WORDS) continue
    for (let start = 0; start < words.length; start++) {
      for (let end = start + 1; end <= words.length; end++) {
        const key = words.slice(start, end).join("")
        if (!KEYS.has(key)) continue
        const affix = `${words.slice(0, start).join("_")}*${words.slice(end).join("_")}`
        byAffix.set(affix, (byAffix.get(affix) ?? new Map()).set(key, name))
      }
    }
  }
  return byAffix
}

/** The groups of these names that each spell a shape. */
export function keyedGroups(names: ReadonlyArray<string>): KeyedGroup[] {
  if (names.length < 2) return []
  const byAffix = namesByAffix(names)
  const taken = new Set<string>()
  const groups: KeyedGroup[] = []
  for (const { keys, hasSides } of KEY_SETS) {
    for (const [affix, byKey] of byAffix) {
      const group = keys.map((key) => byKey.get(key))
      if (!group.every((name): name is string => name !== undefined && !taken.has(name))) continue
      for (const name of group) taken.add(name)
      groups.push({ names: group, hasSides, meaning: meaningOfWords(wordsIn(affix)) })
    }
  }
  return groups
}
