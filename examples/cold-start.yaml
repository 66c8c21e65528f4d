# One SFT set from two sources, with one prompt, one list of tools and one form of answer.
sources:
  openvistool: invented-snapshots/openvistool
  vc-tooler: invented-snapshots/vc-tooler
transform:
  - drop-loops: { repeats: 3 } # leave out rows that keep repeating a call
  - mask-calls: { result: "^Error" } # do not train on calls that failed
  - system: You answer questions about images. Zoom in when a detail is too small to read.
  - rename-tool:
      from: [crop, "*zoom*", focus_view, enlarge_patch] # trajmill stats lists the names that the rows use
      to: image_zoom_in_tool
      arguments: { crop: bbox_2d, region: bbox_2d }
      drop: [image_path]
  - tools: { schemas: cold-start-tools.yaml } # a row that calls any other tool is left out
  - answer: "<answer>{answer}</answer>"
  - coordinates: { to: model } # the scale that the vision-model below uses
exports:
  - out: out/cold-start
    to: ms-swift
    vision-model: qwen3-vl
    max-tokens: 8192
    dedup-rows: true
    holdout: { test: 10% }
    mix: { openvistool: 1, vc-tooler: 1 } # equally many train rows from each source
    shuffle: true
    split-by: none # one folder of shards, so that the sources are interleaved
