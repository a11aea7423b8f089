export const RESULTS = `
  CREATE INDEX cap_slots_by_age ON $own.cap_slots (minute);
`;
