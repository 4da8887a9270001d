# What each task needs. A stamp ties an entry to the task's text, and a new review may replace that entry.
# Remove the stamp to make an entry your own.
format: 1
tasks:
  T001: { needs: [], stamp: 21133decd7b3 }
  T002: { needs: [], stamp: ed9dffeb35f3 }
  T003: { needs: [T001], stamp: 089c0a874c87 }
  T004: { needs: [T002], stamp: f759428fa2a4 }
  T005: { needs: [], stamp: ef981cd0de4c }
  T006: { needs: [T001, T002, T005], stamp: 899e567e7ba9 }
  T007: { needs: [T004, T006, T008], stamp: 0794034d58da }
  T008: { needs: [T001, T002], stamp: d338f84cdf90 }
  T009: { needs: [T003, T004], stamp: 130822bc7726 }
  T010: { needs: [T004, T006], stamp: d9da25c5dc18 }
  T011: { needs: [T001, T004], stamp: 9ceb0792452c }
  T012: { needs: [T007, T008, T009, T010, T011], stamp: 50c790fa7f7d }
  T013: { needs: [T001, T004], stamp: 916a57975a15 }
  T014: { needs: [T001, T004], stamp: ad3ec3206ab9 }
  T015: { needs: [T003, T004], stamp: e31cfcc87c3e }
  T016: { needs: [T004], stamp: dba00d92c048 }
  T017: { needs: [T006, T007, T008, T015, T016], stamp: dad257b796bf }
  T018: { needs: [T001, T004], stamp: 922a12f99063 }
  T019: { needs: [T003, T004], stamp: 60e26975ab99 }
  T020: { needs: [T004], stamp: 3f3df6c21fd0 }
  T021: { needs: [T007, T008, T010, T019, T020], stamp: c0ce9e675ba7 }
  T022: { needs: [T012, T017, T021], stamp: c18d37e9acaf }
  T023: { needs: [T013, T014, T018], stamp: e79e43bdde3b }
  T024: { needs: [], stamp: d3460b6d2d7f }
  T025: { needs: [T022, T023], writes: [], effort: 15, stamp: e397b0e1062a }
