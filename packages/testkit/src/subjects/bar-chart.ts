import { Canvas, INK, MUTED, RULE, textWidth } from "../drawing/canvas.ts"
import { itemAt, type Random } from "../random/random.ts"
import { boxAround, COLOURS, HEIGHT, type Subject, WIDTH } from "./subject.ts"

const MEASURES = ["Rainy days", "Bike stations", "New schools", "Public concerts", "Solar roofs", "Marathon teams"]
const CITIES = ["Oslo", "Lima", "Kyoto", "Accra", "Porto", "Quito", "Perth", "Hanoi", "Turin", "Leeds"]
const BARS = 6
const LEFT = 70
const BASELINE = 350
const SLOT = 90
const PIXELS_PER_UNIT = 2.7

export function barChart(random: Random): Subject {
  const measure = random.pick(MEASURES)
  const year = random.between(2012, 2025)
  const title = `${measure} by city, ${year}`
  const colour = random.pick(COLOURS).hex
  const tallest = random.between(0, BARS - 1)
  const bars = random
    .shuffled(CITIES)
    .slice(0, BARS)
    .map((city, n) => ({ city, value: n === tallest ? random.between(84, 96) : random.between(18, 82) }))
  const { city, value } = itemAt(bars, tallest)

  function draw(): Canvas {
    const canvas = new Canvas(WIDTH, HEIGHT)
    canvas.centredText(WIDTH / 2, 20, title, INK, 3)
    for (let tick = 0; tick <= 100; tick += 25) {
      const y = Math.round(BASELINE - tick * PIXELS_PER_UNIT)
      canvas.rectangle(LEFT, y, BARS * SLOT, tick ? 1 : 2, tick ? RULE : MUTED)
      canvas.text(LEFT - 10 - textWidth(`${tick}`), y - 6, `${tick}`, MUTED)
    }
    for (const [n, bar] of bars.entries()) {
      const middle = LEFT + (n + 0.5) * SLOT
      const height = Math.round(bar.value * PIXELS_PER_UNIT)
      canvas.rectangle(middle - 28, BASELINE - height, 56, height, colour)
      canvas.centredText(middle, BASELINE - height - 20, `${bar.value}`)
      canvas.centredText(middle, BASELINE + 14, bar.city)
    }
    return canvas
  }

  return {
    draw,
    question: `Which city had the most ${measure.toLowerCase()} in ${year}, and how many?`,
    answer: `${city}, with ${value}`,
    focus: {
      box: boxAround(LEFT + (tallest - 1) * SLOT, 56, 3 * SLOT, 334),
      name: "the tallest bar",
      finding: `The tallest bar belongs to ${city}, and its label reads ${value}.`,
    },
    context: { box: boxAround(20, 0, 600, 64), name: "the title", finding: `The title is “${title}”.` },
  }
}
