/** All that is kept of a variable's value. */
export type ValueType = "empty" | "switch" | "path" | "address" | "text" | "credential";

const anyOf = (patterns: readonly RegExp[], flags = "") =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags);

const CREDENTIAL_VALUE = anyOf(
  [
    // The prefixes of Hugging Face, GitHub, GitLab, OpenAI, Slack and AWS.
    /\b(?:hf_[A-Za-z\d]{30}|gh[pousr]_[A-Za-z\d]{30}|github_pat_\w{20}|glpat-[\w-]{20})[\w-]*/,
    /\b(?:sk-[\w-]{32}|xox[abprs]-[\w-]{10}|A[KS]IA[A-Z\d]{16})[\w-]*/,
    /(?<=hooks\.slack\.com\/services\/)[\w/]+/,
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/,
    // The password in an address.
    /(?<=:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/,
  ],
  "g",
);

const SECRET_NAME = anyOf([
  /(?:TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|JWT)(?:_|\d*$)/,
  /(?:API|ACCESS|PRIVATE|SECRET|LICENSE|MASTER|ACCOUNT|ENCRYPTION|SIGNING|AUTH|WANDB|OPENAI)_?KEYS?(?:_|\d*$)/,
]);

/** In a shell these end the name of a credential. In a program's settings and flags they seldom do. */
const SECRET_ENDING = /[A-Z\d]_(?:KEY|PASS|PWD|PAT|AUTH|CONNECTION_STRING)\d*$/;

const HARMLESS_NAME = anyOf([
  // It says where a credential is, or of what sort.
  /_(?:FILE|PATH|DIR|URL|URI|ENDPOINT|HOST|SOCK|SOCKET|NAME|IDS?|TYPE|MODE|METHOD|HEADER|HELPER|PROVIDER)$/,
  /_(?:LENGTH|LEN|SIZE|LIMIT|BUDGET|COUNT|TTL|TIMEOUT|EXPIRY|EXPIRATION)$/,
  // The tokens of a language model.
  /(?:^|_)(?:BOS|EOS|PAD|UNK|SEP|CLS|MASK|STOP|START|END|IMAGE|VIDEO|PER|FIRST|NEXT)_TOKEN/,
  /TOKEN_(?:DISPATCHER|DROP|MERGING|POOL)/,
  /(?:^|_)(?:PUBLIC|GPG|CACHE|SORT|PRIMARY|PARTITION)_KEY$|_(?:FORWARD|BACKWARD|COMPILER|FUSION)_PASS$/,
  // A launcher or a shell makes these up for one job or session.
  /^(?:PMI_SHARED_SECRET|STARSHIP_SESSION_KEY|OLD_PWD)$/,
]);

export function valueType(value: string): ValueType {
  if (/^(|none|null|\*+|<?redacted>?)$/i.test(value.trim())) return "empty";
  if (value.search(CREDENTIAL_VALUE) >= 0) return "credential";
  if (/^(true|false|yes|no|on|off|auto|-?\d{1,5})$/i.test(value)) return "switch";
  if (/^(~|\.{1,2})?\/[\w.@/:-]*$/.test(value)) return "path";
  return /^[a-z][a-z+]*:\/\/[^?]*$/.test(value) ? "address" : "text";
}

/** `HF_TOKEN`, `hfToken` and `--hf-token` are one name. */
function isCredentialName(name: string): boolean {
  const words = name
    .slice(-100)
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[-.]/g, "_")
    .toUpperCase();
  return (SECRET_NAME.test(words) || SECRET_ENDING.test(name.slice(-100))) && !HARMLESS_NAME.test(words);
}

export function looksLikeCredential(name: string, type: string | undefined): boolean {
  return type === "credential" || (type === "text" && isCredentialName(name));
}

/** Each `NAME=value`, `--flag=value` and `--flag value` among the words of a command. `index` is the value's word. */
export function assignmentsIn(words: readonly string[]): { name: string; value: string; index: number }[] {
  return words.flatMap((word, index) => {
    const flag = words[index - 1] ?? "";
    const [name = "", value] = word.split(/=(.*)/s);
    if (/^--[\w-]+$/.test(flag) && !word.startsWith("--") && (value === undefined || isCredentialName(flag)))
      return { name: flag, value: word, index };
    return value === undefined ? [] : { name, value, index };
  });
}

function masked(words: readonly string[]): string {
  const shown = [...words];
  for (const { name, value, index } of assignmentsIn(words))
    if (looksLikeCredential(name, valueType(value)))
      shown[index] = `${words[index]!.slice(0, -value.length)}***`;
  return shown.join(" ");
}

/**
 * A command line with `***` for what looks like a credential in it. An argument with spaces may be one value,
 * or a command of its own as after `sh -c`, so it is looked at both whole and word by word.
 */
export function withoutCredentials(args: readonly string[]): string {
  const whole = masked(args.map((arg) => arg.replace(CREDENTIAL_VALUE, "***")));
  return masked(whole.split(" "));
}
