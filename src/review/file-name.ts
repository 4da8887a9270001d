/** Apart from the rest, so that finding a feature loads no parser. */
export const REVIEW_FILE = 'schedule.deps.yml';
