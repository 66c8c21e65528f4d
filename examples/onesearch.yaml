# All of OneSearch-VL-RL-10K, for RL in verl.
sources: { onesearch: invented-snapshots/onesearch }
expect-rows: { onesearch: 16 } # the real dataset has 10059
exports:
  - out: out/onesearch
    to: verl
    frames: none # store each video as its MP4, without its frames
