// plugin/errors.ts
var GuardError = class extends Error {
  remedy;
  constructor(cause, remedy) {
    super(cause);
    this.remedy = remedy;
  }
};
function describeError(error) {
  if (error instanceof GuardError) return `${error.message} ${error.remedy}`;
  return error instanceof Error ? error.message : String(error);
}
function printable(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, "\uFFFD");
}

export {
  GuardError,
  describeError,
  printable
};
