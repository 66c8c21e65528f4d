import { readFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { sha256 } from "@trajmill/engine/digest"
import { Random } from "@trajmill/testkit/random/random"
import sharp from "sharp"
import { describe, expect, it } from "vitest"
import { parse } from "yaml"
import { asLines, linesOf, put, run, snapshot } from "./inputs-support.ts"
import {
  argumentsIn,
  call,
  cut,
  image,
  photo,
  result,
  row,
  says,
  text,
  transformed,
  user,
  zoomed,
} from "./steps-support.ts"

const BOX = [180, 100, 630, 400]
const SHARES = [200, 200, 700, 800]
const to = (convention, from) => ({ coordinates: { to: convention, from } })
const firstBoxes = ({ rows }) => rows.map((one) => Object.values(argumentsIn(one)[0])[0])
const tapped = async (id, given, more = []) =>
  row(id, [user(image(await photo(id))), says(...more, call("tap", given)), result(text("ok"))])
const checked = ({ manifest }) =>
  manifest.selection.crops.map(({ tool, convention, compared, matching }) => [tool, convention, compared, matching])

describe("proof by crops", () => {
  it("tells four conventions apart, whatever the schema says and the tool is renamed to", async () => {
    const written = { rel: SHARES, px: BOX, wh: [180, 100, 450, 300], yx: [0.2, 0.2, 0.8, 0.7] }
    const rows = await Promise.all(Object.entries(written).map(([tool, area]) => zoomed(tool, tool, { area }, BOX)))
    for (const one of rows) one.tools = [{ name: one.id, description: "In pixel coordinates." }]
    const done = await transformed(rows, [
      { "rename-tool": { from: "*", to: "zoom", arguments: { area: "box" } } },
      to("0-1000"),
    ])
    expect(firstBoxes(done)).toEqual([SHARES, SHARES, SHARES, SHARES])
  })

  it.each([
    ["enlarged", (crop) => crop.resize(1100)],
    ["padded to a square", (crop) => crop.resize(512, 512, { fit: "contain" })],
    ["with a border", (crop) => crop.extend({ top: 30, left: 10, right: 10, bottom: 5, background: "white" })],
    ["stretched", (crop) => crop.resize(448, 448, { fit: "fill" })],
  ])("allows for crops that are %s", async (_, finish) => {
    const rows = await Promise.all(["a", "b"].map((id) => zoomed(id, "zoom", { box: BOX }, BOX, { finish })))
    expect(firstBoxes(await transformed(rows, [to("0-1000")]))).toEqual([SHARES, SHARES])
  })

  it("proves nothing from flat crops, or from a drawing on the whole image", async () => {
    const flat = await zoomed("flat", "a", { box: BOX }, BOX, { finish: (crop) => crop.linear(0, 128) })
    const whole = await zoomed("whole", "b", { box: [0, 0, 1000, 1000] }, [0, 0, 900, 500])
    const { rows, reasons } = await transformed([flat, whole], [to("0-1000")])
    expect([rows, new Set(Object.values(reasons))]).toEqual([[], new Set(["convention-unknown"])])
  })

  it("lets each row prove itself where a tool has two conventions", async () => {
    const rows = [await zoomed("px", "c", { box: BOX }, BOX), await zoomed("rel", "c", { box: SHARES }, BOX)]
    expect(firstBoxes(await transformed(rows, [to("0-1000")]))).toEqual([SHARES, SHARES])
  })

  it.each([
    ["as they were cut", (crop) => crop, 13],
    ["enlarged", (crop) => crop.resize(700), 13],
    // One stretched crop is enough to doubt a convention, and too little to prove another.
    ["stretched", (crop) => crop.resize(448, 448, { fit: "fill" }), 12],
  ])("never overrules a row's own crop, with crops %s", async (_, finish, kept) => {
    // The sample is the 12 rows whose ids have the lowest hashes.
    const ids = Array.from({ length: 14 }, (_, at) => `r${at}`).sort((a, b) => (sha256(a) < sha256(b) ? -1 : 1))
    const usual = await zoomed("usual", "zoom", { box: BOX }, BOX, { finish })
    const rows = [
      ...ids.slice(0, 12).map((id) => ({ ...usual, id })),
      await zoomed(ids[12], "zoom", { box: SHARES }, BOX, { finish }),
      await zoomed(ids[13], "zoom", { box: BOX.map((value) => value / 2) }, BOX, { finish }),
    ]
    const done = await transformed(rows, [to("0-1000")])
    expect(firstBoxes(done)).toEqual(Array(kept).fill(SHARES))
    expect(done.reasons).toEqual(Object.fromEntries(ids.slice(kept).map((id) => [id, "crop-mismatch"])))
  })

  it("samples the whole source, whatever is selected, and leaves that media out of the output", async () => {
    const rows = [await tapped("a", { box: BOX }), await zoomed("b", "tap", { box: BOX }, BOX)]
    const done = await transformed(rows, [to("0-1000")], { limit: 1 })
    expect([firstBoxes(done), done.manifest.media.distinct]).toEqual([[SHARES], 1])
  })

  it("learns which image a tool means", async () => {
    const input = await photo("nested")
    const outer = await cut(input, BOX).png().toBuffer()
    const rowOf = async (id, source, box) => {
      const inner = await cut(source, box).png().toBuffer()
      const zoom = (at, crop) => [says(call(id, { box: at })), result(image(crop))]
      return row(id, [user(image(input)), ...zoom(SHARES, outer), ...zoom([0, 500, 400, 1000], inner)])
    }
    const rows = [await rowOf("first", input, [0, 250, 360, 500]), await rowOf("latest", outer, [0, 150, 180, 300])]
    expect((await transformed(rows, [to("pixels")])).rows.map((one) => argumentsIn(one)[1].box)).toEqual([
      [0, 250, 360, 500],
      [0, 150, 180, 300],
    ])
  })

  it("does not hold for numbers that a script has changed", async () => {
    const halve = (one) => {
      one.messages[1].content[0].arguments.box = BOX.map((value) => value / 2)
      return one
    }
    expect((await transformed([await zoomed("a", "zoom", { box: BOX }, BOX)], [halve, to("0-1000")])).reasons).toEqual({
      a: "convention-unknown",
    })
  })
})

describe("coordinates", () => {
  it("leaves out a point with no evidence, and names the line that settles it", async () => {
    const rows = [await tapped("a", { coordinate: [450, 100] })]
    const { reasons, notes } = await transformed(rows, [to("0-1000")])
    expect([reasons, notes]).toEqual([
      { a: "convention-unknown" },
      [expect.stringContaining('from: { "tap.coordinate": ')],
    ])
    expect(firstBoxes(await transformed(rows, [to("0-1000", { "*.*": "0-1", "tap.coordinate": "pixels" })]))).toEqual([
      [500, 200],
    ])
    expect(firstBoxes(await transformed(rows, [to("0-1000", { "t*.coordinate": "none" })]))).toEqual([[450, 100]])
  })

  it("leaves out a row whose image is in doubt, if its size matters", async () => {
    const rows = [
      row("a", [
        user(image(await photo(1)), image(await photo(2, 300, 300))),
        says(call("tap", { x: 5, y: 5 })),
        result(text("ok")),
      ]),
    ]
    const from = { "tap.x": "0-1000" }
    expect((await transformed(rows, [to("pixels", from)])).reasons).toEqual({ a: "image-unknown" })
    expect((await transformed(rows, [to("0-1 yxyx", from)])).rows.map(argumentsIn)).toEqual([[{ x: 0.005, y: 0.005 }]])
  })

  it("converts once, in one run or in two, through a canonical dataset or plain rows", async () => {
    const [rows, step] = [[await tapped("a", { box: BOX })], to("0-1000", { "tap.box": "pixels" })]
    expect(firstBoxes(await transformed(rows, [step, step]))).toEqual([SHARES])
    const canonical = await transformed(rows, [step], { to: "canonical" })
    const plain = await transformed(canonical.out, [step])
    expect(plain.rows[0].messages[1].content[0]).toMatchObject({
      arguments: { box: SHARES },
      coordinates: { box: "0-1000" },
    })
    expect(firstBoxes(await transformed(plain.out, [to("pixels")]))).toEqual([BOX])
  })

  it.each([
    ["ms-swift", [350, 350, 1050, 700]],
    ["llama-factory", [357, 350, 1071, 700]],
  ])("gives the pixels that the model sees in %s", async (target, expected) => {
    const rows = [
      row("a", [
        user(image(await photo(1, 2000, 1000))),
        says(call("tap", { box: [250, 500, 750, 1000] })),
        result(text("ok")),
      ]),
    ]
    const options = { to: target, format: "jsonl", visionModel: "qwen2.5-vl", maxPixels: 1_003_520 }
    const { out, manifest } = await transformed(rows, [to("model", { "tap.box": "0-1000" })], options)
    expect(readFileSync(join(out, manifest.shards[0].path), "utf8")).toContain(JSON.stringify(expected))
    expect(manifest.selection.warnings).toBeUndefined()
  })

  it("trusts OpenVisTool's scale only while a schema does not say otherwise", async () => {
    const root = await snapshot("openvistool")
    const [first] = linesOf(join(root, "data/gui_grounding.jsonl"))
    const edited = { ...first, id: "edited", tools: first.tools.replaceAll(/0-1000/g, "0-1") }
    put(join(root, "data/gui_grounding.jsonl"), asLines([first, edited]))
    const { reasons } = await transformed(root, [to("pixels")])
    expect(reasons).toEqual({ edited: "convention-unknown" })
  })
})

describe("resize", () => {
  const sizesIn = ({ messages }) =>
    messages.flatMap(({ content }) => content.flatMap(({ width, height }) => (width ? [[width, height]] : [])))

  it("leaves boxes that still give their crops", async () => {
    const random = new Random("resize")
    const rowOf = (id) => {
      const size = [random.between(700, 1400), random.between(500, 1000)]
      const [x, y] = size.map((side) => random.between(0, Math.floor(side / 3)))
      const box = [x, y, x + random.between(200, 450), y + random.between(150, 330)]
      const written = {
        px: box,
        wh: [x, y, box[2] - x, box[3] - y],
        rel: box.map((value, at) => Math.round((value * 1000) / size[at % 2])),
      }
      const tool = Object.keys(written)[id % 3]
      return zoomed(`r${id}`, tool, { box: written[tool] }, box, { size })
    }
    const rows = await Promise.all(Array.from({ length: 12 }, (_, id) => rowOf(id)))
    const done = await transformed(rows, [{ resize: { "max-pixels": 100_000 } }], { checkCrops: true })
    expect(done.rows.flatMap(sizesIn).filter(([width, height]) => width * height > 100_000)).toEqual([])
    expect([checked(done), done.warnings]).toEqual([
      [
        ["px", "pixels", 4, 4],
        ["wh", "pixels xywh", 4, 4],
        ["rel", "0-1000", 4, 4],
      ],
      [],
    ])
  })

  it("keeps each format, turns a photo upright, and leaves a smaller image's bytes", async () => {
    const [large, small] = [await photo(1), await photo(2, 60, 40)]
    const formats = await Promise.all(
      ["png", "webp", "gif", "tiff"].map((format) => sharp(large).toFormat(format).toBuffer()),
    )
    const sideways = await sharp(large).withMetadata({ orientation: 6 }).toBuffer()
    const { out, rows, warnings } = await transformed(
      [row("a", [user(...[...formats, sideways, small].map(image))])],
      [{ resize: { "max-pixels": 4500 } }],
    )
    const files = rows[0].messages[0].content.map(({ path }) => path)
    expect(files.map((path) => path.split(".")[1])).toEqual(["png", "webp", "gif", "tiff", "jpg", "jpg"])
    expect(sizesIn(rows[0])).toEqual([...Array(4).fill([90, 50]), [50, 90], [60, 40]])
    expect([readFileSync(join(out, files[5])).equals(small), warnings]).toEqual([true, []])
  })

  it("leaves out a row whose box it cannot follow, and only if its image shrinks", async () => {
    const rows = [await tapped("a", { box: BOX })]
    expect((await transformed(rows, [{ resize: { "max-pixels": 4500 } }])).reasons).toEqual({ a: "convention-unknown" })
    expect(firstBoxes(await transformed(rows, [{ resize: { "max-pixels": 450_000 } }]))).toEqual([BOX])
    expect(
      firstBoxes(await transformed(rows, [{ resize: { "max-pixels": 4500, from: { "tap.box": "pixels" } } }])),
    ).toEqual([[18, 10, 63, 40]])
  })
})

describe("--check-crops", () => {
  it("lets no side of a pair crop an image that only the other has seen", async () => {
    const sound = await Promise.all(["a", "b", "c"].map((id) => zoomed(id, "look", { box: SHARES }, BOX)))
    const [question, ...chosen] = sound[0].messages
    const ofChosensCrop = await cut(Buffer.from(chosen[1].content[0].bytes, "base64"), [0, 0, 225, 150])
      .jpeg()
      .toBuffer()
    const rejected = [says(call("look", { box: [0, 0, 500, 500] })), result(image(ofChosensCrop)), says(text("No."))]
    const pair = { plain: 1, id: "pair", kind: "pair", messages: [question], chosen, rejected }
    const done = await transformed([...sound, pair], [], { checkCrops: true })
    expect(done.warnings).toMatchObject([
      { id: "set/pair", code: "crop-mismatch", message: expect.stringContaining("call 2") },
    ])
  })

  it("warns of the rows whose boxes are wrong, which a filter can then leave out", async () => {
    const sound = await Promise.all(["a", "b", "c", "d"].map((id) => zoomed(id, "look", { box: SHARES }, BOX)))
    const others = [
      await zoomed("elsewhere", "look", { box: [0, 0, 400, 500] }, BOX),
      await zoomed("pixels", "look", { box: BOX }, BOX),
      ...(await Promise.all(
        Object.entries({ inverted: [700, 200, 200, 800], empty: [5, 5, 5, 9], outside: [0, 0, 1200, 500] }).map(
          async ([id, box]) =>
            row(id, [user(image(await photo(id))), says(call("look", { box })), result(text("Error"))]),
        ),
      )),
    ]
    const done = await transformed([...sound, ...others], [], { checkCrops: true })
    expect(done.warnings.map(({ id, code, message }) => `${id} ${code} ${message}`)).toEqual(
      [
        /elsewhere crop-mismatch/,
        /pixels crop-mismatch.*It does as pixels/,
        /inverted call-box-invalid.*inverted/,
        /empty call-box-invalid.*empty/,
        /outside call-box-invalid.*outside/,
      ].map((pattern) => expect.stringMatching(pattern)),
    )
    expect([checked(done), done.rows.length]).toEqual([[["look", "0-1000", 6, 4]], 9])
    const filtered = await transformed([...sound, ...others], [], {
      checkCrops: true,
      exclude: { finding: ["crop-mismatch"] },
    })
    expect(Object.keys(filtered.reasons)).toEqual(["elsewhere", "pixels"])
  })
})

describe("the model's profile", () => {
  it("warns when a known convention is not the model's", async () => {
    const warningsOf = async (source, options) =>
      (await run(source, { to: "ms-swift", ...options })).manifest.selection?.warnings
    const root = await snapshot("openvistool")
    expect(await warningsOf(root, { visionModel: "qwen2.5-vl" })).toEqual([
      expect.stringMatching(/as 0-1000 in \d+ rows.*to: model/),
    ])
    expect(await warningsOf(root, { visionModel: "qwen3-vl" })).toBeUndefined()
    const { out } = await run(root, { transform: [to("pixels")] })
    expect(await warningsOf(out)).toEqual([
      expect.stringMatching(/qwen3-vl takes coordinates as 0-1000, and calls have them as pixels/),
    ])
  })

  it.each([
    ["ms-swift", ["MAX_PIXELS=1003520 swift sft", "--max_length 20000"]],
    ["llama-factory", ["image_max_pixels: 1003520", "cutoff_len: 20000", "template: qwen2_vl"]],
    ["trl", ['"longest_edge": 1003520', "processing_class=processor"]],
    ["verl", ["limits on pixels are in the record", "data.max_length=20000"]],
  ])("is what the card for %s trains", async (target, lines) => {
    const options = { to: target, visionModel: "qwen2.5-vl", maxPixels: 1_003_520, maxTokens: 16_000 }
    const { out, manifest } = await transformed([await tapped("a", {})], [], options)
    const card = readFileSync(join(out, "README.md"), "utf8")
    for (const line of [...lines, "Qwen/Qwen2.5-VL"]) expect(card).toContain(line)
    expect([card.includes("Qwen3"), JSON.stringify(manifest.tables).includes("max_pixels")]).toEqual([
      false,
      target === "verl",
    ])
  })
})

it("the cold-start example gives each model one prompt, one list of tools, and boxes that give their crops", async () => {
  const example = (name) => fileURLToPath(new URL(`../../../examples/${name}`, import.meta.url))
  const tools = "cold-start-tools.yaml"
  const { transform } = parse(
    readFileSync(example("cold-start.yaml"), "utf8").replace(tools, JSON.stringify(example(tools))),
  )
  const sources = [await snapshot("openvistool"), await snapshot("vc-tooler")]
  for (const visionModel of ["qwen3-vl", "qwen2.5-vl"]) {
    const { out, manifest, warnings } = await run(sources, {
      format: "jsonl",
      transform,
      visionModel,
      checkCrops: true,
    })
    const rows = manifest.shards.flatMap(({ path }) => linesOf(join(out, path)))
    const distinct = (describe) => new Set(rows.map(describe)).size
    expect([distinct(({ source }) => source), distinct(({ messages }) => messages[0].parts[0].text)]).toEqual([2, 1])
    expect(distinct(({ tools }) => JSON.stringify(JSON.parse(tools).map((tool) => tool.function ?? tool)))).toBe(1)
    const crops = manifest.selection.crops.filter(({ tool }) => tool === "image_zoom_in_tool")
    expect(crops.map(({ compared, matching }) => compared > 0 && matching === compared)).toEqual([true, true])
    expect([warnings.filter(({ code }) => /crop|box/.test(code)), manifest.selection.warnings]).toEqual([[], undefined])
  }
})
