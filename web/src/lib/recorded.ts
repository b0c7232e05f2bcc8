/** The real model behind the name of a recording, or nothing for a live one. */
export const recordedModel = (name = "") => /^recording\/(.+)/.exec(name)?.[1];
