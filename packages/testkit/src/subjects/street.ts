import { Canvas, INK, WHITE } from "../drawing/canvas.ts"
import type { Random } from "../random/random.ts"
import { boxAround, COLOURS, HEIGHT, type Subject, WIDTH } from "./subject.ts"

const OWNERS = ["Maple", "Harbour", "Corner", "Sunny", "Willow", "Market", "River"]
const TRADES = ["Books", "Bakery", "Cycles", "Flowers", "Records", "Coffee"]
const WALLS = ["#c2785c", "#e0b97d", "#9db4c0", "#d8a7a0"]
const GLASS = "#dbeafe"

export interface Street extends Subject {
  readonly carColour: string
  /** The street when the car has made this part of its way across, from 0 to 1. */
  readonly drawAt: (progress: number) => Canvas
}

export function street(random: Random): Street {
  const shop = `${random.pick(OWNERS)} ${random.pick(TRADES)}`
  const shopX = random.between(130, 300)
  const sunX = random.between(30, 610)
  const wall = random.pick(WALLS)
  const car = random.pick(COLOURS)
  const parkedAt = random.between(10, 90) / 100
  const skyline = Array.from({ length: 10 }, () => random.between(60, 170))
  const carX = (progress: number) => Math.round(10 + progress * 480)

  function drawAt(progress: number): Canvas {
    const canvas = new Canvas(WIDTH, HEIGHT, "#bae6fd")
    canvas.disc(sunX, 46, 24, "#fde68a")
    for (const [n, height] of skyline.entries()) canvas.rectangle(n * 64, 280 - height, 60, height, "#a5c4dc")
    canvas.rectangle(0, 280, WIDTH, 24, "#d1d5db")
    canvas.rectangle(0, 304, WIDTH, 96, "#4b5563")
    for (let x = 10; x < WIDTH; x += 80) canvas.rectangle(x, 376, 44, 5, WHITE)
    canvas.rectangle(shopX, 90, 220, 190, wall)
    canvas.rectangle(shopX - 8, 80, 236, 12, INK)
    for (let n = 0; n < 4; n++) canvas.rectangle(shopX + 16 + n * 51, 108, 35, 42, GLASS)
    canvas.rectangle(shopX + 10, 166, 200, 34, INK)
    canvas.centredText(shopX + 110, 176, shop, WHITE)
    canvas.rectangle(shopX + 16, 212, 124, 52, GLASS)
    canvas.rectangle(shopX + 158, 212, 44, 68, "#5b3a29")
    for (const treeX of [shopX - 70, shopX + 285]) {
      canvas.rectangle(treeX - 6, 220, 12, 66, "#6b4423")
      canvas.disc(treeX, 196, 38, "#3f9d5a")
    }
    const x = carX(progress)
    canvas.roundedRectangle(x + 26, 296, 80, 40, 14, car.hex)
    canvas.roundedRectangle(x, 320, 140, 32, 10, car.hex)
    for (const pane of [36, 68]) canvas.roundedRectangle(x + pane, 303, 28, 17, 4, GLASS)
    for (const wheel of [32, 108]) {
      canvas.disc(x + wheel, 352, 14, INK)
      canvas.disc(x + wheel, 352, 6, "#d1d5db")
    }
    return canvas
  }

  return {
    draw: () => drawAt(parkedAt),
    drawAt,
    carColour: car.name,
    question: `What is the name of the shop on the street with the ${car.name} car?`,
    answer: shop,
    focus: { box: boxAround(shopX - 10, 140, 240, 90), name: "the shop sign", finding: `The sign reads “${shop}”.` },
    context: {
      box: boxAround(carX(parkedAt) - 20, 276, 180, 110),
      name: "the car",
      finding: `The car is ${car.name}.`,
    },
  }
}
