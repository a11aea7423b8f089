export const EXIT = {
  /** `--fail-under` did not pass. */
  gateFailed: 1,
  /** Bad usage, bad input, or work that could not be done. */
  trouble: 2,
  interrupted: 130,
} as const;
