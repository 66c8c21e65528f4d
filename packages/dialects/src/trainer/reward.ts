import reward from "./reward.py" with { type: "text" }

// The reward that the cards of RL tasks start a user with. The trainers' own are made for mathematics.

/** Python that defines `score(reply, answer)`. */
export const TEXT_SCORE: ReadonlyArray<string> = [...reward.split("\n"), ""]

export const TEXT_SCORE_NOTE =
  "`score` skips the reasoning. If the rest of the reply has `<answer>` tags or `\\boxed`, `score` reads only what they hold. It ignores case and punctuation. " +
  "The score is the answer's share of those words, or 0 if the answer is absent. Of a list of texts, any one is right. " +
  "It knows no paraphrase, so for answers that are sentences you must supply a judge of your own."
