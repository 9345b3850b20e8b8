import { Command, type Option, type ParseOptionsResult } from "commander";

/**
 * Reads its arguments as Python's argparse does, which upstream's scripts use: a long flag may be cut short,
 * a repeated flag starts its list afresh, and a negative number or text with a space in it is a value.
 */
export class ArgparseCommand extends Command {
  /** Short flags of several letters, which commander does not allow, and the long flags that they stand for. */
  readonly synonyms = new Map<string, string>();

  override parseOptions(args: string[]): ParseOptionsResult {
    const given = new Map<Option, string[]>();
    const others: string[] = [];
    let current: Option | undefined;
    for (const pending = [...args]; pending.length > 0; ) {
      const arg = pending.shift()!;
      const [option, attached] = this.split(arg);
      if (option) {
        const takesValues = option.required || option.optional;
        const earlier = option.variadic ? [] : (given.get(option) ?? []);
        given.set(option, takesValues && attached !== undefined ? [...earlier, attached] : earlier);
        current = takesValues && attached === undefined ? option : undefined;
        if (!takesValues && attached) pending.unshift(arg.startsWith("--") ? attached : `-${attached}`);
      } else if (current && !/^-(?!\d*\.?\d+$)\S+$/.test(arg)) {
        given.get(current)!.push(arg);
        if (!current.variadic) current = undefined;
      } else {
        others.push(arg);
      }
    }
    const spelt = [...given].flatMap(([{ long, flags, required }, values]) => {
      if (required && values.length === 0) this.error(`error: option '${flags}' argument missing`);
      return values.length > 0 ? values.map((value) => `${long}=${value}`) : [long!];
    });
    const parsed = super.parseOptions([...others, ...spelt]);
    // Commander gives `true` for a list that was left empty.
    for (const [option, values] of given)
      if (option.variadic && values.length === 0) this.setOptionValue(option.attributeName(), []);
    return parsed;
  }

  /** The option that an argument names, and the text that is attached to it. */
  private split(arg: string): [Option?, (string | undefined)?] {
    const [, word = "", value] = /^(-[^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const flag = this.synonyms.get(word) ?? word;
    const exact = this.options.find(({ short, long }) => flag === short || flag === long);
    if (exact) return [exact, value];
    if (!flag.startsWith("--")) {
      const option = this.options.find(({ short }) => short && arg.startsWith(short));
      return option ? [option, arg.slice(2)] : [];
    }
    const meant = this.options.filter(({ long }) => long!.startsWith(flag));
    // A flag may be cut short although a longer one starts with all of it.
    if (meant.some(({ long }) => !long!.startsWith(meant[0]!.long!)))
      this.error(`error: '${flag}' could be ${meant.map(({ long }) => long).join(" or ")}`);
    return meant[0] ? [meant[0], value] : [];
  }
}
