import { RE2JS } from "re2js"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import { compile } from "../src/expressions/expression.ts"
import { toJson } from "../src/expressions/json-values.ts"
import { chats, chosen } from "./choosing-support.ts"
import { fresh } from "./inputs-support.ts"

const EXTRA = { n: 4, a: 3, b: 4, half: 0.5, list: [1, 2, 3], empty: "", pattern: "(?i)^tide", ahead: "a(?=b)" }
const ROW = {
  turns: 7,
  images: 2,
  calls: ["crop"],
  question: () => "Tide 😀 潮汐?\n",
  extra: () => JSON.stringify(EXTRA).replace("{", '{"whole":4.0,"long":9007199254740993,'),
  joined: () => '{"score":1}',
}

const compiled = (text) => compile(text, "--where", { tables: ["judge"] })
/** As JSON, in which a double has a point. */
const resultOf = async (text) => toJson((await compiled(text)).valueFor(ROW))

describe("matches", () => {
  test.each([
    String.raw`question.matches(r"\p{Han}") && !"Tide".matches(r"\p{Han}")`,
    String.raw`matches(question, r"\p{Han}") && !matches("p{Han}", r"\p{Han}")`,
    String.raw`question.matches("(?i)^tide . ") && question.matches(r"\A[[:alpha:]]+ \x{1F600}")`,
    String.raw`!question.matches(r"\?$") && question.matches(r"(?m)\?$")`,
    "question.matches(extra.pattern) && tools.all(name, name.matches('(?P<word>^cr)'))",
    `!"${"a".repeat(64)}!".matches("^(a+)+$")`,
  ])("%s", async (text) => expect(await resultOf(text)).toBe("true"))

  test.each([
    ['question.matches("a(?=b)")', /^--where: "a\(\?=b\)" is not an RE2 pattern .* no lookahead/],
    ['false && matches(question, "(?<!" + "a)b")', /no lookahead or lookbehind/],
    [String.raw`tools.exists(name, name.matches(r"(a)\1"))`, /no back-references/],
    ['question.matches("(?P<a>.)(?P=a)")', /no back-references/],
    [String.raw`question.matches(r"[\u4e00-\u9fff]")`, /as \\x\{4e00\}/],
    ['question.matches("(")', /missing closing \)/],
  ])("%s is refused without a row", async (text, message) => {
    await expect(compiled(text)).rejects.toMatchObject({ _tag: "UsageError", message: expect.stringMatching(message) })
  })

  test("a pattern is compiled once", async () => {
    const compiling = vi.spyOn(RE2JS, "compile")
    onTestFinished(() => compiling.mockRestore())
    for (const text of ["question.matches('on+ce')", "matches(question, 'on+ce')"]) await resultOf(text)
    expect(compiling).toHaveBeenCalledOnce()
  })

  test("a step's where uses RE2 too, and a refusal comes before the source is looked for", async () => {
    const rows = chats(["a", "b"], (id) => ({ topic: id === "a" ? "潮汐" : "tide" }))
    const transform = [{ system: "Hi.", where: String.raw`extra.topic.matches(r"\p{Han}")` }]
    const { records } = await chosen(rows, { transform })
    expect(records.map(({ messages }) => messages[0].role)).toEqual(["system", "user"])
    expect((await chosen([fresh("absent")], { where: "id.matches('(?=a)')" })).refusal).toMatch(/no lookahead/)
  })
})

describe("division", () => {
  test.each([
    ["extra.n % 3", "1"],
    ["extra.n + judge.score", "5"],
    ["extra.list", "[1,2,3]"],
    ["extra.list[extra.n - 3]", "2"],
    ["type(extra.n) == int && extra.n in [4] && extra.list == [1, 2, 3]", "true"],
    ["question.substring(0, extra.n) + string(extra.long - 1)", '"Tide9007199254740992"'],
  ])("%s is the same beside one", async (text, result) => {
    expect(await resultOf(text)).toBe(result)
    expect(await resultOf(`extra.a / extra.b > 0.5 ? dyn(${text}) : null`)).toBe(result)
  })

  test.each([
    ["extra.a / extra.b", "0.75"],
    ["extra.n / 2", "2.0"],
    ["judge.score / turns * 7", "1.0"],
    ["turns / extra.n", "1.75"],
    ["(extra.a + turns) / 4", "2.5"],
    ["extra.n % 3 / 2", "0.5"],
    ["extra.?absent.orValue(1) / 2", "0.5"],
    ["extra.list.map(x, x / 2)", "[0.5,1.0,1.5]"],
    ["cel.bind(x, extra.a, x / 2)", "1.5"],
    ["extra.whole % 2 == 0 && extra.n / 2 % 2 == 0", "true"],
    ["turns / images", "3"],
    ["dyn(turns) / images", "3"],
    ["size(extra.list) / 2 + int(extra.a) / 2", "2"],
    ["[1, 3].map(x, x / 2)", "[0,1]"],
  ])("%s is %s", async (text, result) => expect(await resultOf(text)).toBe(result))
})

describe("functions give what CEL defines", () => {
  test.each([
    'size("a😀") == 2',
    '"ÜBER K".lowerAscii() == "Über k" && "straße é".upperAscii() == "STRAßE é"',
    'question.indexOf("潮") == 7 && question.lastIndexOf("汐") == 8 && question.indexOf("x") == -1',
    '"😀a😀a".indexOf("a", 2) == 3 && "😀a😀a".lastIndexOf("a", 2) == 1',
    'question.substring(5, 6) == "😀" && "😀😀a".substring(2) == "a" && "😀".substring(1) == ""',
    '"a😀".split("") == ["a", "😀"] && "a,b,c".split(",", 2) == ["a", "b,c"]',
    String.raw`"\u0085 a\ufeff".trim() == "a\ufeff"`,
    '"😀" > "！" && dyn("！") <= dyn("😀") && extra.half < extra.a',
    'int("-007") == -7 && int(-2.9) == -2 && double("1e3") == 1000.0 && double(".5") == 0.5',
    'timestamp("2025-01-31T12:00:00.500000+01:00") == timestamp("2025-01-31T11:00:00.5Z")',
  ])("%s", async (text) => expect(await resultOf(text)).toBe("true"))

  test("the machine's time zone has no say", async () => {
    vi.stubEnv("TZ", "Europe/Berlin")
    onTestFinished(() => vi.unstubAllEnvs())
    expect(await resultOf('timestamp("2025-07-01T12:00:00Z").getDayOfYear()')).toBe("181")
    const hours = '["UTC", "Asia/Tokyo", "-02:30"].map(zone, timestamp("2025-03-30T02:30:00Z").getHours(zone))'
    expect(await resultOf(hours)).toBe("[2,11,0]")
  })

  test.each([
    ["int(extra.empty)", /"" cannot be converted to an int/],
    ['int("0b11")', /cannot be converted/],
    ["int(1e19)", /cannot be converted/],
    ["uint(-0.5)", /cannot be converted/],
    ['double("0x10")', /cannot be converted/],
    ['duration("s") > duration("1s")', /cannot be converted/],
    ['timestamp("2025-02-30T00:00:00Z").getDate()', /cannot be converted/],
    ['timestamp("2025-01-31T12:00:00.123456").getDate()', /is written as/],
    [String.raw`string(b"\xff")`, /not UTF-8/],
    ['"😀".substring(2)', /out of range/],
    ["question.matches(extra.ahead)", /no lookahead/],
    ["extra.n.lowerAscii()", /overload for 'int.lowerAscii\(\)'/],
    ['"prototype" in {"prototype": 1}', /cannot have the key "prototype"/],
  ])("%s fails", (text, message) => expect(resultOf(text)).rejects.toThrow(message))
})
