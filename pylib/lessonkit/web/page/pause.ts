export const pause = (milliseconds = 0) => new Promise((resolve) => setTimeout(resolve, milliseconds));
