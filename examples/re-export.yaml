# The recipe of workflows/re-export.yml. Save it as trajmill.yaml at the top of your repository.
sources:
  openvistool: /srv/trajmill/snapshots/OpenVisTool-42K
  vc-tooler: /srv/trajmill/snapshots/VC-Tooler-SFT
  onesearch: /srv/trajmill/snapshots/OneSearch-VL-RL-10K

# A partial download fails the run.
expect-rows:
  openvistool: 42048
  vc-tooler: 49164
  onesearch: 10059
max-rejects: 0.1%

exports:
  - out: /srv/trajmill/dataset
    split-by: [source, domain]
    # The Hub takes 100,000 files, and these sources have more images than that.
    media: pack
