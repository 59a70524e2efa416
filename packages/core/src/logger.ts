type Write = (fields: object, message: string) => void;

/** The part of pino that packages use, so that only the CLI decides where logs go. */
export interface Logger {
  debug: Write;
  info: Write;
  warn: Write;
  error: Write;
}
