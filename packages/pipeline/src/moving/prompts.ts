import type { Convention } from "@trajmill/model/geometry/convention"
import { sentencesIn } from "@trajmill/model/geometry/prose"
import {
  orderIn,
  rephrased,
  SIGN_OF_A_CONVENTION,
  scaleIn,
  statedScaleOf,
  withOrder,
} from "@trajmill/model/geometry/wording"
import type { PlainMessage } from "@trajmill/model/plain"
import { textIn } from "@trajmill/model/plain-calls"

// A prompt that asks for one convention must not stand above coordinates in another.

/** "The width of the box in pixels" is about something else. */
const ABOUT_COORDINATES =
  /coord|\bbox\b.{0,40}normali[sz]ed|normali[sz]ed.{0,40}\bbox|bbox|bounding box|\bposition|\bpoints?\b|\bclick|1000 ?[x×] ?1000/i

const IN_FRACTIONS = /(box|coordinates)\b.{0,60}(as fractions|as percentages|between zero and one)/i

const mayStateConvention = (text: string): boolean => SIGN_OF_A_CONVENTION.test(text) || IN_FRACTIONS.test(text)

/** The scale or the order that a sentence asks for, if it is not that of `to`. */
function otherConventionIn(sentence: string, to: Convention): string | undefined {
  if (!mayStateConvention(sentence)) return undefined
  if (to.scale !== "0-1" && IN_FRACTIONS.test(sentence)) return "fractions"
  const order = orderIn(sentence)
  if (order === undefined && !ABOUT_COORDINATES.test(sentence)) return undefined
  const scale = scaleIn(sentence)
  if (scale !== undefined && scale !== statedScaleOf(to)) return scale
  return order === to.order ? undefined : order
}

function inConvention(sentence: string, to: Convention): string {
  // In JSON, what looks like a phrase may be a value.
  if (otherConventionIn(sentence, to) === undefined || /"\s*:/.test(sentence)) return sentence
  const scale = statedScaleOf(to)
  const scaled = [undefined, scale].includes(scaleIn(sentence)) ? sentence : (rephrased(sentence, scale) ?? sentence)
  return withOrder(scaled, to.order, false)
}

/** A prompt that calls its screen 1000 by 1000 goes on to call those units pixels. */
const isOnThousand = (message: PlainMessage, to: Convention): boolean =>
  to.scale === "0-1000" && to.order === "xyxy" && /1000 ?[x×] ?1000/.test(textIn(message))

/** The other convention that the message speaks of, if any. */
export function findOtherConvention(message: PlainMessage, to: Convention): string | undefined {
  if (isOnThousand(message, to)) return undefined
  return message.content
    .flatMap((part) => ("text" in part && mayStateConvention(part.text) ? sentencesIn(part.text) : []))
    .map((sentence) => otherConventionIn(sentence, to))
    .find(Boolean)
}

/** Rewords each sentence in which one phrase names the convention. The others stay. */
export function rewordPrompt(message: PlainMessage, to: Convention): void {
  if (isOnThousand(message, to)) return
  for (const part of message.content) {
    if (part.type !== "text" || !mayStateConvention(part.text)) continue
    part.text = sentencesIn(part.text)
      .map((sentence) => inConvention(sentence, to))
      .join("")
  }
}
