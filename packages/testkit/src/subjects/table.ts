import { Canvas, INK, RULE, textWidth, WHITE } from "../drawing/canvas.ts"
import { itemAt, type Random } from "../random/random.ts"
import { boxAround, COLOURS, HEIGHT, type Subject, WIDTH } from "./subject.ts"

const PRODUCTS = ["Kettles", "Lamps", "Desks", "Chairs", "Rugs", "Clocks", "Mirrors", "Shelves", "Vases"]
const QUARTERS = ["Q1", "Q2", "Q3", "Q4"]
const TOP = 64
const ROW = 44

export function table(random: Random): Subject {
  const year = random.between(2015, 2025)
  const colour = random.pick(COLOURS).hex
  const rows = random
    .shuffled(PRODUCTS)
    .slice(0, 6)
    .map((product) => ({ product, sales: QUARTERS.map(() => random.between(80, 2400)) }))
  const askedRow = random.between(0, rows.length - 1)
  const askedColumn = random.between(0, QUARTERS.length - 1)
  const { product, sales } = itemAt(rows, askedRow)
  const quarter = itemAt(QUARTERS, askedColumn)

  function draw(): Canvas {
    const canvas = new Canvas(WIDTH, HEIGHT)
    const line = (n: number, label: string, cells: readonly (string | number)[], ink: string) => {
      const y = TOP + n * ROW + 15
      canvas.text(46, y, label, ink)
      for (const [column, cell] of cells.entries())
        canvas.text(290 + column * 100 - textWidth(`${cell}`), y, `${cell}`, ink)
      canvas.rectangle(30, TOP + (n + 1) * ROW - 1, 580, 1, RULE)
    }
    canvas.text(30, 22, `Units sold, ${year}`, INK, 3)
    canvas.rectangle(30, TOP, 580, ROW, colour)
    line(0, "Product", QUARTERS, WHITE)
    for (const [n, row] of rows.entries()) {
      if (n % 2) canvas.rectangle(30, TOP + (n + 1) * ROW, 580, ROW, "#f3f4f6")
      line(n + 1, row.product, row.sales, INK)
    }
    return canvas
  }

  return {
    draw,
    question: `How many ${product.toLowerCase()} were sold in ${quarter} ${year}?`,
    answer: `${itemAt(sales, askedColumn)} units`,
    focus: {
      box: boxAround(20, TOP + (askedRow + 1) * ROW - 10, 600, ROW + 20),
      name: `the ${product} row`,
      finding: `The ${product} row reads ${sales.join(", ")}, so ${quarter} is ${itemAt(sales, askedColumn)}.`,
    },
    context: { box: boxAround(20, 10, 600, 104), name: "the header", finding: "The columns run Q1 → Q4." },
  }
}
