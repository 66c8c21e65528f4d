# A DPO pair for each task: its best rollout against its worst.
sources: { rollouts: data/rollouts.jsonl }
media-root: { rollouts: invented-snapshots/openvistool } # where the images' paths start
transform:
  - pairs: { group: extra.task, by: extra.score }
exports:
  - out: out/dpo
    to: ms-swift
