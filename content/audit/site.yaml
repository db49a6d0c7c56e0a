title: Calibration audit
description: Whether a risk model's predictions still match what happens, by period and group.
nav:
  - {page: index.md, label: Verdict}
  - {page: groups.md, label: Groups}
  - {page: policies.md, label: Recalibration}
  - {page: methods.md, label: Data and methods}
footer: This report holds no patient's row or identifier, and small counts are suppressed.
