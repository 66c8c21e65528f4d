// The reward that the cards of RL tasks start a user with. The trainers' own are made for mathematics.

/** Python that defines `score(reply, answer)`. */
export const TEXT_SCORE = String.raw`import re
import unicodedata

# A Chinese or Japanese character, a number with its sign and decimals, or a word.
WORD = r"[\u3040-\u9fff]|(?:(?<!\w)-)?\d+(?:[.,]\d+)+|(?<!\w)-\d+|[^\W\u3040-\u9fff]+"

def final_words(text):
    text = (text or "").split("</think>")[-1].split("<think>")[0]
    text = (re.findall(r"<answer>(.*?)</answer>", text, re.S) or [text])[-1]
    text = " ".join(dict.fromkeys(re.findall(r"\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}", text))) or text
    text = unicodedata.normalize("NFKC", text).casefold()
    return re.findall(WORD, text) or text.split()

def score(reply, answer):
    said, wanted = final_words(reply), final_words(answer)
    found = wanted and any(said[at : at + len(wanted)] == wanted for at in range(len(said)))
    return len(wanted) / len(said) if found else 0.0
`.split("\n")

export const TEXT_SCORE_NOTE =
  "`score` reads what follows the reasoning, or the last `<answer>` tag there, or what is `\\boxed` in that, and ignores case and punctuation. " +
  "It gives 1 for the answer alone, less the more words surround it, and 0 without it. " +
  "It knows no paraphrase, so for answers that are sentences you must supply a judge of your own."
