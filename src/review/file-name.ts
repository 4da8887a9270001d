/** Apart from the rest, so that finding a feature loads no parser. */
export const REVIEW_FILE = 'schedule.deps.yml';
/** What the documents leave open between the parts: free text beside tasks.md, which every lane is shown. */
export const INTERFACES_FILE = 'schedule.interfaces.md';
