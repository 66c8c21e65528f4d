import { Canvas, INK, MUTED, RULE, textWidth, WHITE } from "../drawing/canvas.ts"
import type { Random } from "../random/random.ts"
import { boxAround, COLOURS, HEIGHT, type Subject, WIDTH } from "./subject.ts"

const BRANDS = ["Fernway", "Brightloom", "Oakpost", "Tidewell", "Northpeak", "Quillby"]
const HEADLINES = ["Plan trips together", "Fresh bread, daily", "Learn any language", "Grow your garden"]
const ACTIONS = ["Get started", "Try it free", "Book a demo", "Join now"]
const FEATURES = ["Fast setup", "Fair prices", "Live help", "No adverts", "Gift cards", "Team plans"]
const LINKS = ["About", "Pricing", "Blog"]

export interface WebPage extends Subject {
  readonly html: string
}

/** With `players`, the page's source holds tags that look like media placeholders. */
export function webPage(random: Random, players = false): WebPage {
  const brand = random.pick(BRANDS)
  const headline = random.pick(HEADLINES)
  const action = random.pick(ACTIONS)
  const colour = random.pick(COLOURS)
  const features = random.shuffled(FEATURES).slice(0, 3)
  const tagline = `Loved by ${random.between(12, 980)},000 people`
  const buttonWidth = textWidth(action) + 36

  function draw(): Canvas {
    const canvas = new Canvas(WIDTH, HEIGHT)
    canvas.disc(38, 27, 10, colour.hex)
    canvas.text(58, 20, brand)
    for (const [n, link] of LINKS.entries()) canvas.centredText(390 + n * 100, 20, link, MUTED)
    canvas.rectangle(0, 54, WIDTH, 200, "#f1f5f9")
    canvas.text(30, 94, headline, INK, 3)
    canvas.text(30, 136, tagline, MUTED)
    canvas.roundedRectangle(30, 176, buttonWidth, 42, 8, colour.hex)
    canvas.text(48, 190, action, WHITE)
    if (players) {
      canvas.roundedRectangle(420, 84, 190, 112, 8, INK)
      for (let step = 0; step < 18; step++) canvas.rectangle(500 + 2 * step, 122 + step, 2, 36 - 2 * step, WHITE)
      canvas.roundedRectangle(420, 206, 190, 20, 10, "#cbd5e1")
    }
    for (const [n, feature] of features.entries()) {
      const x = 30 + n * 198
      canvas.roundedRectangle(x, 278, 184, 100, 8, RULE)
      canvas.roundedRectangle(x + 2, 280, 180, 96, 6, WHITE)
      canvas.disc(x + 30, 308, 12, colour.hex)
      canvas.text(x + 18, 340, feature)
    }
    return canvas
  }

  const html = [
    "<!doctype html>",
    `<nav><b>${brand}</b> ${LINKS.map((link) => `<a href="#">${link}</a>`).join(" ")}</nav>`,
    '<header style="background:#f1f5f9">',
    `  <h1>${headline}</h1>`,
    `  <p>${tagline}</p>`,
    `  <button style="background:${colour.hex};color:#fff">${action}</button>`,
    ...(players ? ['  <video><source src="tour.mp4"></video>', '  <audio><source src="tour.mp3"></audio>'] : []),
    ...(players ? ['  <svg width="20" height="20"><image href="logo.svg"/></svg>'] : []),
    "</header>",
    `<main>${features.map((feature) => `<section>${feature}</section>`).join("")}</main>`,
  ].join("\n")

  return {
    draw,
    html,
    question: "What does the main button on this page say?",
    answer: action,
    focus: {
      box: boxAround(0, 152, buttonWidth + 60, 90),
      name: `the ${colour.name} button`,
      finding: `The ${colour.name} button says “${action}”.`,
    },
    context: {
      box: boxAround(16, 264, 608, 128),
      name: "the row of cards",
      finding: `The three cards are ${features.join(" · ")}.`,
    },
  }
}
