/** Secrets by their environment names, such as `OPENAI_API_KEY`. Only wiring and adapters see them. */
export type Secrets = Readonly<Record<string, string | undefined>>;
