/** All that is kept of a variable's value. */
export type ValueType = "empty" | "switch" | "path" | "address" | "text" | "credential";

/** Tokens whose issuers give them a prefix, private keys, and addresses with a password. */
const CREDENTIAL_VALUE =
  /\b(?:hf_[A-Za-z0-9]{30}|gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{20}|glpat-[\w-]{20}|sk-[\w-]{32}|xox[abprs]-[\w-]{10}|A[KS]IA[A-Z0-9]{16})[\w-]*|-----BEGIN [A-Z ]{0,20}PRIVATE KEY|(?<=:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g;

const SECRET_WORD =
  /(?:^|_)(?:[A-Z]*(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|APIKEY)|SECRETS|CREDENTIALS?|JWT|(?:API|ACCESS|PRIVATE|SECRET|LICENSE|MASTER|ACCOUNT|ENCRYPTION|SIGNING|AUTH|APP|CLIENT)_?KEYS?)(?:_|\d*$)|_(?:KEY|PASS|PWD|PAT|AUTH|CONNECTION_STRING)\d*$/;

/** The name is about a credential, or its `token` is a language model's. */
const HARMLESS_NAME =
  /_(?:FILE|PATH|DIR|URL|URI|ENDPOINT|HOST|SOCK|SOCKET|NAME|ID|IDS|TYPE|MODE|METHOD|HEADER|HELPER|PROVIDER|LENGTH|LEN|SIZE|LIMIT|COUNT|TTL|TIMEOUT|EXPIRY|EXPIRATION)$|(?:^|_)(?:BOS|EOS|PAD|UNK|SEP|CLS|MASK|STOP|START|END|IMAGE|PER|FIRST|NEXT)_TOKEN|(?:^|_)(?:PUBLIC|GPG|CACHE|SORT|PRIMARY|PARTITION|INPUT|OUTPUT|LABEL|TEXT|PROMPT|METRIC|DISPATCH|PM)_KEY$|(?:^|_)(?:FORWARD|BACKWARD|COMPILER|FUSION|GRAD|FIRST|LAST)_PASS$|(?:^|_)OLD_?PWD$/;

export function valueType(value: string): ValueType {
  if (/^\s*(|none|null|\*+|<?redacted>?)\s*$/i.test(value)) return "empty";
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
  return SECRET_WORD.test(words) && !HARMLESS_NAME.test(words);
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

/** A command line with `***` for what looks like a credential in it. */
export function withoutCredentials(command: string): string {
  const words = command.replace(CREDENTIAL_VALUE, "***").split(" ");
  for (const { name, value, index } of assignmentsIn(words))
    if (looksLikeCredential(name, valueType(value)))
      words[index] = `${words[index]!.slice(0, -value.length)}***`;
  return words.join(" ");
}
