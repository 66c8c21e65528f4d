# RL tasks in two sets, by how often the model's rollouts solved each task.
sources: { rollouts: data/rollouts.jsonl }
media-root: { rollouts: invented-snapshots/openvistool } # where the images' paths start
transform:
  - group-stats: { group: extra.task, of: extra.score, as: solved }
  - as-tasks: {} # the task's answer is the row's ground_truth, and not the rollout's reply
exports:
  - out: out/rl-easy
    to: verl
    where: extra.solved.mean >= 0.5 && extra.solved.mean < 1
    best-of: { group: extra.task, by: extra.score } # one row for each task
  - out: out/rl-hard
    to: verl
    where: extra.solved.mean > 0 && extra.solved.mean < 0.5
    best-of: { group: extra.task, by: extra.score }
