# What each task needs. A stamp ties an entry to the task's text, and a new review may replace that entry.
# Remove the stamp to make an entry your own.
format: 1
tasks:
  T001: { needs: [], stamp: 3ba65ff39a72, after: [] }
  T002: { needs: [], stamp: 0602f5f40e34, after: [] }
  T003: { needs: [T001], stamp: b8d25c276d0f, after: [] }
  T004: { needs: [T002], stamp: ff02afafc1d0, after: [] }
  T005: { needs: [], stamp: b78e4c9cb312, after: [] }
  T006: { needs: [T001, T002, T005], stamp: 0101262f165a, after: [] }
  T007: { needs: [T004, T006, T008], stamp: 9635f89738e1, after: [] }
  T008: { needs: [T001, T002], stamp: 193a2317cc83, after: [] }
  T009: { needs: [T003, T004], stamp: a37fcba6a6a6, after: [], with: [T012] }
  T010: { needs: [T004, T006], stamp: 46803da07941, after: [] }
  T011: { needs: [T001, T004], stamp: b3a571e68255, after: [] }
  T012: { needs: [T007, T008, T009, T010, T011], stamp: ff20f3afdef8, after: [], not_needs: [T010, T011] }
  T013: { needs: [T001, T004], stamp: 89c43a61b741, after: [] }
  T014: { needs: [T001, T004], stamp: c02c194ac3b8, after: [] }
  T015: { needs: [T003, T004], stamp: e5ac07a1061e, after: [], with: [T017] }
  T016: { needs: [T004], stamp: 0e4d64111124, after: [] }
  T017: { needs: [T006, T007, T008, T015, T016], stamp: e389128094f5, after: [] }
  T018: { needs: [T001, T004], stamp: f10e245c39b5, after: [] }
  T019: { needs: [T003, T004], stamp: 3cd0eb87b661, after: [], with: [T021] }
  T020: { needs: [T004], stamp: 114c9d8f1960, after: [] }
  T021: { needs: [T007, T008, T010, T019, T020], stamp: cedf52233b84, after: [] }
  T022: { needs: [T012, T017, T021], stamp: ddf4681f4b15, after: [] }
  T023: { needs: [T013, T014, T018], stamp: 5c71281f694f, after: [] }
  T024: { needs: [], stamp: 8b69feebfdb0, after: [] }
  T025: { needs: [T022, T023], writes: [], effort: 15, stamp: 2a5861a2abd5, after: [] }
checks:
  - npm run typecheck
  - npm test
