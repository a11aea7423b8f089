// The types of "#dashboard", which scripts/bundle.mjs builds from the dashboard folder.

export const script: string;
export const styles: string;
export const icon: string;
/** Changes whenever any of the above does. */
export const hash: string;
