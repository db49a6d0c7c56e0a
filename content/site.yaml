title: Calibration drift in NHANES
description: A diabetes risk model, frozen in 2002 and followed for two decades. Every number leads to the code that computed it.
nav:
  - drift.md
  - subgroups.md
  - further.md
  - reproduction.md
bibliography: references.yaml
footer: An independent reproduction. Data from the National Center for Health Statistics, which does not endorse this analysis.
