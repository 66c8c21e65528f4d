import type { Size } from "../vision.ts"

// Compares the image that a tool returned with a box of the image that it was given.

/** A picture in grey, which may have been shrunk from `original`. */
export interface Grey extends Size {
  readonly levels: Uint8Array
  readonly original: Size
}

/** Left, top, right and bottom, in the pixels of the original. */
export type Box = readonly [number, number, number, number]

const MOST_CELLS = 32
// In pixels. Smaller cells would feel how a tool rounds its box.
const LEAST_CELL = 4
const FEWEST_CELLS = 24
/** The largest difference at which a crop can match. Real crops that were saved as JPEG come to 0.05. */
const MATCH = 0.12
/** Up to this, the box may be off by its rounding only. */
const NEAR_MATCH = 0.4
/** In grey levels. */
const LEAST_SPREAD = 4
/** A picture that differs less than this from itself, moved by a tenth, is stripes, and fits many boxes. */
const LEAST_DETAIL = 0.02
/** Some tools add context around the box, as a share of its sides. */
const MARGINS = [0.05, 0.1, 0.15, 0.2, 0.25, 0.5]
/** In grey levels: how uneven compression leaves a border of one colour. */
const BORDER_RANGE = 12

interface Grid {
  readonly columns: number
  readonly rows: number
}

const sidesOf = ([left, top, right, bottom]: Box): Size => ({ width: right - left, height: bottom - top })

const areaOf = (box: Box) => sidesOf(box).width * sidesOf(box).height

/** Within what rounding can do. */
function haveOneShape(a: Size, b: Size) {
  const slack = 0.02 + 2 / Math.min(a.width, a.height, b.width, b.height)
  return Math.abs(Math.log((a.width * b.height) / (a.height * b.width))) <= slack
}

/** A box of the source, compared with a part of the crop. */
interface Attempt {
  readonly cut: Box
  readonly view: Box
  readonly difference: number
}

export interface Match {
  readonly difference: number
  /** The box was neither stretched nor widened, so the match had little freedom to arise by chance. */
  readonly isExact: boolean
  /** How many cells the box has to compare. */
  readonly cells: number
  /** The crop has the box's size in pixels. */
  readonly hasItsSize: boolean
}

/** Gives the mean brightness of any rectangle at once, from a table of sums. */
export class Picture {
  readonly whole: Box
  private readonly sums: Uint32Array

  constructor(readonly grey: Grey) {
    const { width, height, levels, original } = grey
    this.whole = [0, 0, original.width, original.height]
    this.sums = new Uint32Array((width + 1) * (height + 1))
    for (let y = 0, at = width + 2; y < height; y++, at++) {
      for (let x = 0, line = 0; x < width; x++, at++) {
        line += levels[y * width + x] as number
        this.sums[at] = (this.sums[at - width - 1] as number) + line
      }
    }
  }

  /** The sum of all above and to the left of a place, which may lie between pixels. */
  private sumTo(x: number, y: number) {
    const { sums, grey } = this
    const column = Math.max(0, Math.min(grey.width - 1, x | 0))
    const row = Math.max(0, Math.min(grey.height - 1, y | 0))
    const upper = row * (grey.width + 1) + column
    const lower = upper + grey.width + 1
    const left = (sums[upper] as number) * (row + 1 - y) + (sums[lower] as number) * (y - row)
    const right = (sums[upper + 1] as number) * (row + 1 - y) + (sums[lower + 1] as number) * (y - row)
    return left * (column + 1 - x) + right * (x - column)
  }

  clamped([left, top, right, bottom]: Box): Box {
    const { width, height } = this.grey.original
    return [Math.max(0, left), Math.max(0, top), Math.min(width, right), Math.min(height, bottom)]
  }

  /** The finest grid that this box can fill. */
  gridOf(box: Box): Grid {
    const { width, height } = sidesOf(box)
    const shrink = this.grey.width / this.grey.original.width
    const cells = (length: number) => Math.min(MOST_CELLS, Math.floor((length * shrink) / LEAST_CELL))
    return { columns: Math.max(0, cells(width)), rows: Math.max(0, cells(height)) }
  }

  cells(box: Box, { columns, rows }: Grid): Float64Array {
    const { width, height, original } = this.grey
    const across = width / original.width
    const down = height / original.height
    const sides = sidesOf(box)
    const cellWidth = (sides.width * across) / columns
    const cellHeight = (sides.height * down) / rows
    const cells = new Float64Array(columns * rows)
    const above = new Float64Array(columns)
    for (let row = 0; row <= rows; row++) {
      const y = box[1] * down + row * cellHeight
      for (let column = 0, left = this.sumTo(box[0] * across, y); column < columns; column++) {
        const right = this.sumTo(box[0] * across + (column + 1) * cellWidth, y)
        if (row > 0)
          cells[(row - 1) * columns + column] = (right - left - (above[column] as number)) / (cellWidth * cellHeight)
        above[column] = right - left
        left = right
      }
    }
    return cells
  }

  /** What lies inside a border that has the colour of a corner. */
  insideBorder(corner: number): Box {
    const { width, height, levels, original } = this.grey
    const colour = levels.at(corner) as number
    let left = width
    let top = height
    let right = 0
    let bottom = 0
    for (let at = 0; at < levels.length; at++) {
      if (Math.abs((levels[at] as number) - colour) <= 3 * BORDER_RANGE) continue
      const x = at % width
      if (x < left) left = x
      if (x >= right) right = x + 1
      bottom = (at - x) / width + 1
      if (bottom <= top) top = bottom - 1
    }
    const across = original.width / width
    const down = original.height / height
    return [left * across, top * down, right * across, bottom * down]
  }
}

function varianceOf(cells: Float64Array) {
  let sum = 0
  let squares = 0
  for (let at = 0; at < cells.length; at++) {
    sum += cells[at] as number
    squares += (cells[at] as number) ** 2
  }
  return squares / cells.length - (sum / cells.length) ** 2
}

/** 0 for equal pictures, and about 1 for unrelated ones. Unlike a correlation, it tells the parts of a gradient apart. */
function differenceOf(a: Float64Array, b: Float64Array) {
  let squares = 0
  for (let at = 0; at < a.length; at++) squares += ((a[at] as number) - (b[at] as number)) ** 2
  return squares / a.length / (varianceOf(a) + varianceOf(b) + 1)
}

const grown = ([left, top, right, bottom]: Box, x: number, y: number): Box => [left - x, top - y, right + x, bottom + y]
const holds = (outer: Box, inner: Box) =>
  outer.every((side, at) => (at < 2 ? side <= (inner[at] as number) : side >= (inner[at] as number)))
const cellCount = ({ columns, rows }: Grid) => columns * rows
const isEnough = (grid: Grid) => cellCount(grid) >= FEWEST_CELLS

function isFlat(picture: Picture, box: Box): boolean {
  const grid = picture.gridOf(box)
  return !isEnough(grid) || varianceOf(picture.cells(box, grid)) < LEAST_SPREAD ** 2
}

function isStriped(picture: Picture, box: Box): boolean {
  const [left, top, right, bottom] = box
  const grid = picture.gridOf(box)
  const x = (right - left) / 10
  const y = (bottom - top) / 10
  const cells = picture.cells([left, top, right - x, bottom - y], grid)
  const moved: Box[] = [
    [left + x, top, right, bottom - y],
    [left, top + y, right - x, bottom],
  ]
  return moved.some((other) => differenceOf(cells, picture.cells(other, grid)) < LEAST_DETAIL)
}

/** Whether a box may have been cut out, and yet is too small to compare. */
export function isTooSmall(source: Picture, given: Box): boolean {
  const box = source.clamped(given)
  return Math.min(...Object.values(sidesOf(box))) >= 2 && !isEnough(source.gridOf(box))
}

/** An image that a tool returned. */
export class Crop {
  /** It tells nothing. */
  readonly isFlat: boolean
  /** It can rule a box out, but it fits many. */
  readonly isVague: boolean
  private readonly inside: ReadonlyArray<Box>
  private readonly viewCells = new Map<string, Float64Array>()

  constructor(private readonly picture: Picture) {
    const inside = [0, -1].map((corner) => picture.insideBorder(corner))
    this.inside = inside.filter((box, at) => box.join() !== (at === 0 ? picture.whole : inside[0])?.join())
    this.isFlat = isFlat(picture, picture.whole)
    const views = [picture.whole, ...this.inside].filter((box) => isEnough(picture.gridOf(box)))
    const [innermost] = views.sort((a, b) => areaOf(a) - areaOf(b))
    this.isVague = !innermost || isFlat(picture, innermost) || isStriped(picture, innermost)
  }

  /** Where a box of this shape may lie in it: all of it, or inside padding, enlarged or not. */
  private viewsFor(box: Box): Box[] {
    const { width, height } = sidesOf(box)
    const own = sidesOf(this.picture.whole)
    const fitted = Math.min(own.width / width, own.height / height)
    const placed = (fitted > 1 ? [fitted, 1] : [fitted]).flatMap((zoom): Box[] => {
      const x = own.width - width * zoom
      const y = own.height - height * zoom
      return x + y < 2 ? [] : [grown(this.picture.whole, -x / 2, -y / 2), [0, 0, width * zoom, height * zoom]]
    })
    // Compression blurs the edge of the padding.
    const hasPaddingAround = (view: Box) =>
      this.inside.some((content) => holds(grown(view, own.width / 40, own.height / 40), content))
    return [this.picture.whole, ...this.inside, ...placed.filter(hasPaddingAround)]
  }

  private compare(source: Picture, box: Box, view: Box): number {
    const own = this.picture.gridOf(view)
    const other = source.gridOf(box)
    const grid = { columns: Math.min(own.columns, other.columns), rows: Math.min(own.rows, other.rows) }
    if (!isEnough(grid)) return Number.POSITIVE_INFINITY
    const key = `${view} ${grid.columns} ${grid.rows}`
    const cells = this.viewCells.get(key) ?? this.picture.cells(view, grid)
    this.viewCells.set(key, cells)
    return varianceOf(cells) < LEAST_SPREAD ** 2
      ? Number.POSITIVE_INFINITY
      : differenceOf(cells, source.cells(box, grid))
  }

  /** Whether it shows all of the source, as the result of a tool that draws or filters does. */
  showsAllOf(source: Picture): boolean {
    return this.compare(source, source.whole, this.picture.whole) <= 2 * MATCH
  }

  /** Moves each side by a pixel where that helps, since both the model and the tool have rounded it. */
  private unrounded(source: Picture, start: Attempt): Attempt {
    let best = start
    for (const side of [0, 1, 2, 3]) {
      for (const step of [-1, 1]) {
        const cut = source.clamped(best.cut.with(side, (start.cut[side] as number) + step) as unknown as Box)
        const difference = this.compare(source, cut, best.view)
        if (difference < best.difference) best = { ...best, cut, difference }
      }
    }
    return best
  }

  /** Undefined if it does not show this box of the source. */
  match(source: Picture, given: Box): Match | undefined {
    const box = source.clamped(given)
    const { width, height } = sidesOf(box)
    const own = sidesOf(this.picture.whole)
    if (width <= 0 || height <= 0) return undefined
    const margin = Math.max(own.width - width, own.height - height) / 2
    const widened = [
      ...MARGINS.map((share) => grown(box, share * width, share * height)),
      ...(margin >= 2 ? [grown(box, margin, margin)] : []),
    ]
    const tries = [
      ...this.viewsFor(box).map((view) => ({ cut: box, view })),
      ...widened.map((cut) => ({ cut: source.clamped(cut), view: this.picture.whole })),
    ].map((one) => ({ ...one, difference: this.compare(source, one.cut, one.view) }))
    const best = tries.reduce((least, one) => (one.difference < least.difference ? one : least))
    if (best.difference > NEAR_MATCH) return undefined
    const { view } = best
    const { cut, difference } = this.unrounded(source, best)
    if (difference > MATCH) return undefined
    // In a smooth picture, a box that is only near the right one differs little. Its neighbours then do better.
    const x = Math.max(3, width / 25)
    const y = Math.max(3, height / 25)
    const nudges = [-1, 1].flatMap((sign): Box[] => [
      [cut[0] + sign * x, cut[1], cut[2] + sign * x, cut[3]],
      [cut[0], cut[1] + sign * y, cut[2], cut[3] + sign * y],
      grown(cut, sign * x, 0),
      grown(cut, 0, sign * y),
    ])
    if (nudges.some((near) => isClearlyLess(this.compare(source, source.clamped(near), view), difference, 1.25)))
      return undefined
    return {
      difference,
      isExact: best.cut === box && haveOneShape(sidesOf(given), sidesOf(view)),
      cells: cellCount(source.gridOf(box)),
      hasItsSize: Math.max(Math.abs(own.width - width), Math.abs(own.height - height)) < 2,
    }
  }
}

const NOISE = 0.001
export const isClearlyLess = (a: number, b: number, factor: number): boolean => a * factor + NOISE < b
