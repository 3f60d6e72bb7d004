/** Why a reply cannot be used, worded to follow "unusable because": the model reads it in the repair request. */
export class Unusable extends Error {}
