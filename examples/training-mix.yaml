# An SFT mix, an RL set, and a test split that shares no query image with either.
sources:
  openvistool: invented-snapshots/openvistool
  vc-tooler: invented-snapshots/vc-tooler
  onesearch: invented-snapshots/onesearch

exports:
  - out: out/sft
    to: ms-swift
    holdout: &holdout { test: 10% }
    only-split: train
    source: [openvistool, vc-tooler]
    dedup-rows: true
    max-tokens: 8192
    max-pixels: 1280*32*32
    mix: { openvistool: 2, vc-tooler: 1 }
    mix-by: tokens
    shuffle: true
    split-by: none

  - out: out/rl
    to: verl
    holdout: *holdout
    only-split: train
    source: onesearch

  - out: out/test
    holdout: *holdout
    only-split: test
