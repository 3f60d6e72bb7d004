/** How long the market monitor may go without a clean pass before people are told. */
export const SILENT_MINUTES = 10;

export const SILENT_MONITOR = `The monitor has made no clean pass for ${SILENT_MINUTES} minutes. Resting stops still hold, but targets, trailing stops, paper stops and price triggers do not work.`;
